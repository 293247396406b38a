//! A wave's registers as they were, to compare with later. A vector register or the stack is copied only
//! when it is about to be written, so a loop that waits costs little however large its kernel is.

use simulator_isa::instruction::{Access, Address, Control, Instruction, Operation};
use simulator_isa::semantics::{Scalars, Vgpr};

use super::Registers;

/// What a basic block may write, besides scalar registers.
#[derive(Default)]
pub(crate) struct Writes {
    vgprs: Vec<u16>,
    /// M0 may choose others, or the size of the wave.
    indexed: bool,
    stack: bool,
}

impl Writes {
    pub fn of(instructions: &[Instruction]) -> Self {
        let mut writes = Self::default();
        for Instruction { operation, .. } in instructions {
            operation
                .visit_vgprs(&mut |vgprs, written| writes.vgprs.extend(vgprs.filter(|_| written)));
            match operation {
                Operation::Vector(op) => writes.indexed |= op.relative != 0,
                Operation::Control(Control::Indexing { .. }) | Operation::Matrix(_) => {
                    writes.indexed = true
                }
                Operation::Memory(op) if op.first.action.access() != Access::Read => {
                    writes.stack |= !matches!(
                        op.address,
                        Address::Global(_) | Address::Based(..) | Address::Lds(_)
                    );
                }
                _ => {}
            }
        }
        writes.vgprs.sort_unstable();
        writes.vgprs.dedup();
        writes
    }
}

pub(super) struct Snapshot {
    scalars: Scalars,
    modes: (u32, u8),
    /// Those that may have changed, by rising number.
    vgprs: Vec<(u16, Box<Vgpr>)>,
    stack: Option<Vec<Vgpr>>,
}

impl Snapshot {
    pub fn new(registers: &Registers) -> Self {
        let modes = (registers.mode, registers.indexing);
        Self { scalars: registers.scalars, modes, vgprs: Vec::new(), stack: None }
    }

    /// Keeps what is about to be written.
    pub fn preserve(&mut self, writes: &Writes, registers: &Registers) {
        let all = if writes.indexed || registers.indexing != 0 { registers.vgprs.len() } else { 0 };
        for number in writes.vgprs.iter().copied().chain(0..all as u16) {
            if let Err(place) = self.vgprs.binary_search_by_key(&number, |kept| kept.0) {
                self.vgprs.insert(place, (number, Box::new(registers.vgpr(number).clone())));
            }
        }
        if writes.stack {
            self.stack.get_or_insert_with(|| registers.stack.clone());
        }
    }

    /// Whether the registers are as they were.
    pub fn matches(&self, registers: &Registers) -> bool {
        self.scalars == registers.scalars
            && self.modes == (registers.mode, registers.indexing)
            && self.vgprs.iter().all(|(number, kept)| **kept == *registers.vgpr(*number))
            && self.stack.as_ref().is_none_or(|stack| *stack == registers.stack)
    }
}
