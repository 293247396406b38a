//! The stretches of instructions that one host thread has met, each with its counts and all that can be known in advance.

use rustc_hash::FxHashMap;
use simulator_isa::instruction::{Control, Instruction, Operation};
use simulator_isa::{Opcode, Unit};

use crate::class::{Cycles, Flops, works_on_lanes};
use crate::{Card, Traffic};

/// An instruction after a stretch's first that the wave's clock must stop at.
pub(crate) struct Halt {
    /// The cycles for which the wave has issued since the one before.
    pub after: u32,
    pub address: u64,
    /// Without one, it moves values between lanes by way of LDS.
    pub control: Option<Control>,
}

#[derive(Default)]
pub(crate) struct Stretch {
    pub addresses: std::ops::Range<u64>,
    /// The one that came after it last time, which saves most searches.
    next: usize,
    pub executions: u64,
    /// The active lanes, summed over those.
    pub lanes: u64,
    /// What its first instruction has moved.
    pub traffic: Traffic,
    /// With a card: the cycles to issue its first instruction, its halts, and the cycles after the last of them.
    pub first: u32,
    pub halts: Vec<Halt>,
    pub rest: u32,
    /// As [`Cycles::busy`].
    pub busy: [u32; 3],
    members: Vec<Member>,
}

struct Member {
    address: u64,
    flops: Flops,
    works_on_lanes: bool,
    issue: u32,
}

pub(crate) struct Stretches {
    card: Option<&'static Card>,
    lanes: u32,
    /// The first is empty.
    all: Vec<Stretch>,
    /// One address starts stretches of several lengths if a branch leads into a basic block.
    places: FxHashMap<(u64, u64), usize>,
    last: usize,
}

impl Stretches {
    pub fn new(card: Option<&'static Card>, lanes: u32) -> Self {
        Self { card, lanes, all: vec![Stretch::default()], places: FxHashMap::default(), last: 0 }
    }

    #[inline(always)]
    pub fn get(&mut self, instructions: &[Instruction]) -> &mut Stretch {
        let (addresses, guess) = (
            instructions[0].address..instructions[instructions.len() - 1].end(),
            self.all[self.last].next,
        );
        self.last =
            if self.all[guess].addresses == addresses { guess } else { self.search(instructions) };
        &mut self.all[self.last]
    }

    #[inline(never)]
    fn search(&mut self, instructions: &[Instruction]) -> usize {
        let key = (instructions[0].address, instructions[instructions.len() - 1].end());
        let place = *self.places.entry(key).or_insert_with(|| {
            let mut stretch = Stretch { addresses: key.0..key.1, ..Stretch::default() };
            for instruction in instructions {
                let cycles = self.card.map(|it| Cycles::of(instruction, &it.alu, self.lanes));
                stretch.push(instruction, cycles.unwrap_or_default());
            }
            self.all.push(stretch);
            self.all.len() - 1
        });
        self.all[self.last].next = place;
        place
    }

    /// Each instruction's address, its counts, and the cycles that waves took to issue it. One may come several times.
    pub fn instructions(&self) -> Vec<(u64, Traffic, u64)> {
        let mut all = Vec::new();
        for &Stretch { executions, lanes, mut traffic, ref members, .. } in &self.all {
            for member in members {
                let mut traffic = std::mem::take(&mut traffic);
                member.flops.add_to(&mut traffic, executions, lanes);
                if member.works_on_lanes {
                    (traffic.active_lanes, traffic.issued_lanes) =
                        (lanes, executions * u64::from(self.lanes));
                }
                all.push((member.address, traffic, executions * u64::from(member.issue)));
            }
        }
        all
    }
}

impl Stretch {
    fn push(&mut self, instruction: &Instruction, Cycles { issue, busy }: Cycles) {
        let address = instruction.address;
        *if self.members.is_empty() { &mut self.first } else { &mut self.rest } += issue;
        self.busy.iter_mut().zip(busy).for_each(|(sum, more)| *sum += more);
        self.members.push(Member {
            address,
            flops: Flops::of(instruction),
            works_on_lanes: works_on_lanes(instruction),
            issue,
        });
        let control = match instruction.operation {
            Operation::Control(
                control @ (Control::Wait(_)
                | Control::End
                | Control::Barrier { .. }
                | Control::Cache(..)),
            ) => Some(control),
            Operation::Lanes(_) if instruction.opcode.map(Opcode::unit) == Some(Unit::Lds) => None,
            _ => return,
        };
        self.halts.push(Halt { after: std::mem::take(&mut self.rest), address, control });
    }
}
