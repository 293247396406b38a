//! Holds each access to the variable that it is meant for, and to the live blocks of the heap.

use std::ops::Range;

use simulator_isa::instruction::Access;
use simulator_isa::semantics::lanes;
use simulator_machine::{Registers, Space};

use crate::blocks::{Block, Blocks, Owner};
use crate::diagnosis::{Cause, Diagnosis, Kind, Object};
use crate::notes::{Slot, Touch};
use crate::request::Request;
use crate::runs::Run;
use crate::variable::{Home, Variable};
use crate::wave::WaveChecker;

/// The runtime rounds each block on a team's stack up to the next multiple of this.
const SHARED_ALIGN: u64 = 16;

/// The first byte of an access that is outside `object`. Compilers widen loads and atomic updates, so those need
/// only have a byte inside.
#[inline]
fn strays(access: Access, addresses: &Range<u64>, object: &Range<u64>) -> Option<u64> {
    let overlaps = addresses.start < object.end && object.start < addresses.end;
    if !overlaps || access == Access::Write && addresses.start < object.start {
        return Some(addresses.start);
    }
    (access == Access::Write && addresses.end > object.end).then_some(object.end)
}

fn all_within(runs: &[Run], object: &Range<u64>) -> bool {
    runs.iter().all(|(_, run)| object.start <= run.start && run.end <= object.end)
}

impl Block {
    /// Describes it for a report about `address`.
    pub fn object(&self, address: u64) -> Object {
        let what = if self.owner == Owner::Variable { "a local variable" } else { "a heap block" };
        let offset = address.wrapping_sub(self.start) as i64;
        let made = (self.owner != Owner::Variable).then(|| self.made.site());
        Object { made, ..Object::new(what, self.bytes, self.shape.as_deref(), Some(offset)) }
    }
}

impl Variable {
    fn object(&self, offset: Option<i64>) -> Object {
        let what = match self.home {
            Home::Global(_) => "a device global",
            Home::Lds => "a variable in LDS",
            Home::Stack | Home::Block => "a local variable",
        };
        Object::new(what, self.bytes, Some(&self.shape), offset)
    }
}

impl<'a> WaveChecker<'_, 'a> {
    /// The variable that the instruction is meant for.
    #[inline]
    pub fn touched(&self) -> Option<(Touch, &'a Variable)> {
        let touch = self.facts?.touches?;
        Some((touch, self.notes.variables.get(&touch.variable)?))
    }

    pub fn address_of(&self, slot: Slot, registers: &Registers) -> u64 {
        let base = slot.base.map_or(0, |base| self.stack_offset(base, registers));
        base.wrapping_add_signed(slot.offset).into()
    }

    /// Where a variable of the stack starts, in the nearest frame first. A recursion has several.
    pub fn instances(&self, touch: Touch, registers: &Registers) -> impl Iterator<Item = u64> {
        let own = touch.slot.map(|slot| self.address_of(slot, registers));
        own.into_iter().chain(self.wave.stack.lent(touch.variable))
    }

    #[inline]
    pub fn check_bounds(&mut self, request: &Request, runs: &[Run], registers: &Registers) {
        if let Some((touch, variable)) = self.touched().filter(|it| it.0.is_indexed) {
            self.check_variable(touch, variable, request, runs, registers);
        }
        match request.space {
            Space::Global if !self.shared.heap_areas.is_empty() => self.check_heap(request, runs),
            Space::Lds if !self.team.blocks.0.is_empty() => self.check_shared_stack(request),
            _ => {}
        }
    }

    fn check_variable(
        &mut self,
        touch: Touch,
        variable: &Variable,
        request: &Request,
        runs: &[Run],
        registers: &Registers,
    ) {
        let first = match (variable.home, request.space) {
            (Home::Global(address), Space::Global) => Some(address),
            (Home::Lds, Space::Lds) => self.shared.lds_offset(variable),
            (Home::Stack, Space::Stack) => self.instances(touch, registers).next(),
            (Home::Stack, Space::Lds) => return self.check_promoted(touch, variable, request),
            _ => None,
        };
        let extent = |start: u64| start..start.saturating_add(variable.bytes);
        let Some(first) = first.filter(|&first| !all_within(runs, &extent(first))) else { return };
        let access = request.action.access();
        let stray = lanes(request.active).find_map(|lane| {
            let addresses = request.addresses(lane);
            let fits = |start| strays(access, &addresses, &extent(start)).is_none();
            let address = strays(access, &addresses, &extent(first))?;
            (!self.instances(touch, registers).any(fits)).then_some((lane, address))
        });
        if let Some((lane, address)) = stray {
            let distance = address.wrapping_sub(first);
            // The other spaces' addresses have 32 bits.
            let offset = if request.space == Space::Global {
                distance as i64
            } else {
                (distance as i32).into()
            };
            self.out_of_bounds(request, lane, address, || variable.object(Some(offset)));
        }
    }

    /// The code generator may move a local array to LDS, as an array with a copy for each thread, and does not say
    /// where that is. But all the accesses, taken back to the first thread's copy, must fit in one.
    fn check_promoted(&mut self, touch: Touch, variable: &Variable, request: &Request) {
        let (Ok(bytes), [_, 1, 1]) =
            (i32::try_from(variable.bytes), self.shared.launch.packet.workgroup_size)
        else {
            return;
        };
        let (bytes, access) = (i64::from(bytes), request.action.access());
        for lane in lanes(request.active) {
            let address = request.addresses(lane).start;
            let start = i64::from(address as i32) - bytes * i64::from(self.thread(lane));
            let end = start + if access == Access::Write { request.bytes.into() } else { 1 };
            let seen = self.shared.promoted.entry(touch.variable).or_insert(start..end);
            let both = seen.start.min(start)..seen.end.max(end);
            if both.end - both.start <= bytes {
                *seen = both;
                continue;
            }
            let is_known = seen.end - seen.start
                > bytes - variable.shape.element_bytes.max(1).min(variable.bytes) as i64;
            let offset = is_known.then(|| {
                if start < seen.start { start - seen.start } else { bytes.max(start - seen.start) }
            });
            return self.out_of_bounds(request, lane, address, || variable.object(offset));
        }
    }

    fn check_heap(&mut self, request: &Request, runs: &[Run]) {
        let areas = &self.shared.heap_areas;
        let is_heap = |address: u64| areas.iter().any(|area| area.contains(&address));
        let active = request.active & !self.wave.allocating.inside;
        let Some(records) = self
            .shared
            .records
            .filter(|_| active != 0 && runs.iter().any(|it| is_heap(it.1.start)))
        else {
            return;
        };
        let (heap, access) = (records.heap(), request.action.access());
        let live = |blocks: &Blocks, address| {
            blocks.before(address).filter(|it| it.freed.is_none()).map(Block::addresses)
        };
        let mut latest = 0..0;
        let stray = lanes(active).find_map(|lane| {
            let addresses = Some(request.addresses(lane)).filter(|it| is_heap(it.start))?;
            if !latest.contains(&addresses.start) {
                latest = live(&heap.blocks, addresses.start).unwrap_or(0..0);
            }
            Some((lane, strays(access, &addresses, &latest)?))
        });
        let Some((lane, address)) = stray else { return };
        let Some(block) = heap.blocks.nearest(address) else { return };
        match &block.freed {
            Some(freed) if block.addresses().contains(&address) => {
                self.report(Kind::Lifetime, lane, |_| {
                    let object = block.object(address);
                    Diagnosis::new(Cause::UseAfterFree { access, object, freed: freed.site() })
                        .at(Space::Global, address)
                })
            }
            _ => self.out_of_bounds(request, lane, address, || block.object(address)),
        }
    }

    fn check_shared_stack(&mut self, request: &Request) {
        let stray = lanes(request.active).find_map(|lane| {
            let addresses = request.addresses(lane);
            let block = self.team.blocks.before(addresses.start)?;
            let room = (block.bytes / SHARED_ALIGN).saturating_add(1).saturating_mul(SHARED_ALIGN);
            let address = strays(request.action.access(), &addresses, &block.addresses())?;
            (address - block.start < room).then(|| (lane, address, block.clone()))
        });
        if let Some((lane, address, block)) = stray {
            self.out_of_bounds(request, lane, address, || block.object(address));
        }
    }

    #[cold]
    fn out_of_bounds(
        &mut self,
        request: &Request,
        lane: usize,
        address: u64,
        object: impl FnOnce() -> Object,
    ) {
        let access = request.action.access();
        self.report(Kind::Bounds, lane, |_| {
            Diagnosis::new(Cause::OutOfBounds { access, object: object() })
                .at(request.space, address)
        });
    }
}
