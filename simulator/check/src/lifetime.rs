//! Follows a wave's lanes through the runtime's allocators.

use std::sync::Arc;

use simulator_isa::semantics::lanes;
use simulator_machine::{Issue, Space};

use crate::blocks::{Block, Caller, Heap, Owner, Visit};
use crate::diagnosis::{Cause, Diagnosis, Kind};
use crate::notes::{Action, Allocation, Operand};
use crate::wave::WaveChecker;

/// What a lane has asked of the outermost allocator that it is in.
#[derive(Clone, Default)]
struct Call {
    depth: u32,
    bytes: u64,
    owner: Owner,
    /// The block that it resizes, which counts as freed meanwhile.
    old: Option<Block>,
    /// What the allocator gave, once it has returned.
    given: u64,
}

#[derive(Default)]
pub(crate) struct Allocating {
    /// The lanes that are in an allocator.
    pub inside: u64,
    calls: Vec<Call>,
}

impl WaveChecker<'_, '_> {
    pub fn allocator(&mut self, action: Action, issue: &Issue) {
        let registers = &issue.wave.registers;
        let (records, mut caller) = (self.shared.records, None);
        let Some(mut heap) = records.map(|it| it.heap()) else { return };
        self.wave.allocating.calls.resize(64, Call::default());
        // A block passes from lane to lane through the allocator.
        self.wave.lanes.synchronise(registers.exec(), self.wave.counters.issued);
        for lane in lanes(registers.exec()) {
            let Allocating { inside, calls } = &mut self.wave.allocating;
            let (before, leaves) =
                (calls[lane].depth, matches!(action, Action::Allocated(_) | Action::Freed));
            let depth = if leaves { before.saturating_sub(1) } else { before.saturating_add(1) };
            calls[lane].depth = depth;
            *inside = *inside & !(1 << lane) | u64::from(depth > 0) << lane;
            if before + depth != 1 {
                continue;
            }
            let read = |operand: Operand| operand.read(registers, lane);
            let mut visit = |this: &Self, heap: &mut Heap| Visit {
                caller: Arc::clone(caller.get_or_insert_with(|| this.caller(heap))),
                team: issue.workgroup.id,
                thread: issue.wave.thread(Some(lane)),
            };
            match action {
                Action::Allocating { bytes: [low, high], owner } => {
                    calls[lane] = Call {
                        depth,
                        bytes: read(high) << 32 | u64::from(read(low) as u32),
                        owner: Owner::from_number(read(owner)),
                        old: None,
                        given: 0,
                    };
                }
                Action::Resizing { block, bytes } => {
                    let visit = visit(self, &mut heap);
                    let old = self.free(read(block), visit, lane, &mut heap);
                    self.wave.allocating.calls[lane] =
                        Call { depth, bytes: read(bytes), owner: Owner::Program, old, given: 0 };
                }
                Action::Allocated(block) => {
                    let Call { bytes, owner, old, .. } = std::mem::take(&mut calls[lane]);
                    calls[lane].given = read(block);
                    let block = match read(block) {
                        0 => old.filter(|_| bytes != 0),
                        start => {
                            let made = visit(self, &mut heap);
                            let shape =
                                made.caller.shape.clone().filter(|_| owner == Owner::Program);
                            Some(Block { start, bytes, owner, shape, made, freed: None })
                        }
                    };
                    block.into_iter().for_each(|block| self.add(block, &mut heap));
                }
                Action::Freeing(block) => {
                    let visit = visit(self, &mut heap);
                    self.free(read(block), visit, lane, &mut heap);
                }
                Action::Freed | Action::Holds(_) | Action::Barrier(_) => {}
            }
        }
    }

    /// Names the blocks that the `active` lanes were last given.
    pub fn name_blocks(&mut self, variable: u32, active: u64) {
        let Some((records, variable)) =
            self.shared.records.zip(self.notes.variables.get(&variable))
        else {
            return;
        };
        let mut heap = records.heap();
        for &Call { given, .. } in
            lanes(active).filter_map(|lane| self.wave.allocating.calls.get(lane))
        {
            let space = Space::of_flat(given);
            let blocks = if space == Space::Lds { &mut self.team.blocks } else { &mut heap.blocks };
            if let Some(block) = blocks.0.get_mut(&(given & space.mask())) {
                block.shape = Some(variable.shape.clone());
            }
        }
    }

    fn caller(&self, heap: &mut Heap) -> Arc<Caller> {
        let caller = heap.callers.entry(self.trace()).or_insert_with_key(|trace| {
            let site = trace.site(self.shared.launch, 0, 0);
            let mut lines = site.locations.iter().filter_map(|location| location.line.as_ref());
            let shape = lines.find_map(|at| {
                let is_here = |it: &&Allocation| {
                    it.line == at.line && at.file.rsplit('/').next() == Some(&it.file)
                };
                let mut shapes = self.notes.allocations.iter().filter(is_here).map(|it| &it.shape);
                let first = shapes.next()?;
                shapes.all(|other| other == first).then(|| Arc::new(first.clone()))
            });
            Arc::new(Caller { shape, site })
        });
        caller.clone()
    }

    fn add(&mut self, block: Block, heap: &mut Heap) {
        let (start, launch) = (block.start, self.shared.launch);
        match Space::of_flat(start) {
            Space::Lds => {
                self.team.blocks.insert(Block { start: start & Space::Lds.mask(), ..block })
            }
            Space::Stack => {}
            Space::Global => {
                if !heap.areas.iter().any(|area| area.contains(&start)) {
                    // ROCr loads an image into memory like any other.
                    let image = launch.image_at(start);
                    heap.areas.extend(match image.addresses().contains(&start) {
                        true => image
                            .variable_at(start)
                            .map(|it| it.address..it.address.saturating_add(it.bytes)),
                        false => launch.gpu.memory.find(start).map(|it| it.address..it.end()),
                    });
                    self.shared.heap_areas.clone_from(&heap.areas);
                }
                heap.blocks.insert(block);
            }
        }
    }

    /// Returns the block as it was, if it was live.
    fn free(&mut self, address: u64, visit: Visit, lane: usize, heap: &mut Heap) -> Option<Block> {
        if Space::of_flat(address) == Space::Lds {
            return self.team.blocks.0.remove(&(address & Space::Lds.mask()));
        }
        if let Some(block) = heap.blocks.0.get_mut(&address).filter(|block| block.freed.is_none()) {
            let live = block.clone();
            block.freed = Some(visit);
            return Some(live);
        }
        self.report(Kind::Lifetime, lane, |_| {
            let block = heap.blocks.0.get(&address).or_else(|| heap.blocks.holding(address));
            let object = block.map(|block| block.object(address));
            let cause = match (
                object,
                block.filter(|it| it.start == address).and_then(|it| it.freed.as_ref()),
            ) {
                (Some(object), Some(first)) => Cause::DoubleFree { object, first: first.site() },
                (within, _) => Cause::InvalidFree { pointer: address, within },
            };
            Diagnosis::new(cause).at(Space::of_flat(address), address)
        });
        None
    }
}
