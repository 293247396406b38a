//! Loads that look plain, but that the code around them shows to be meant to race.

use std::collections::HashMap;

use super::Scope;
use super::model::Atomicity;
use super::operands::{self, Register};
use crate::Access;
use crate::decode::Code;
use crate::execute::Registers;
use crate::instruction::{Address, Condition, Control, Instruction, MemoryOp, Operation};

/// How far the code after a load is followed.
const MAX_BLOCKS: usize = 6;
/// How many instructions may work out a polled address anew on each turn.
const MAX_STEPS: u32 = 3;

#[derive(Clone, Copy)]
enum Idiom {
    /// A loop reads the same place until it changes. A compiler would have moved a plain load out of that loop.
    Poll,
    /// It is the first guess of a compare-and-swap loop, which LLVM makes with a plain load.
    Guess,
}

pub(super) struct Idioms<'a> {
    code: &'a Code,
    known: HashMap<u64, Option<Idiom>>,
}

impl<'a> Idioms<'a> {
    pub fn new(code: &'a Code) -> Self {
        Self { code, known: HashMap::new() }
    }

    /// How atomic `load` is, given how atomic it looks by itself.
    pub fn atomicity(
        &mut self,
        load: &Instruction,
        looks: Atomicity,
        registers: &Registers,
    ) -> Atomicity {
        let idiom = self.known.entry(load.address).or_insert_with(|| {
            Search { code: self.code, load, registers, path: Vec::new() }.follow(load.address)
        });
        match idiom {
            Some(Idiom::Poll) if looks.reach > Scope::Wave => Atomicity::surely(looks.reach),
            Some(Idiom::Guess) => Atomicity::perhaps(Scope::Device),
            _ => looks,
        }
    }
}

/// Follows the paths from a load, for as long as they change nothing that other waves see.
struct Search<'a> {
    code: &'a Code,
    load: &'a Instruction,
    registers: &'a Registers,
    path: Vec<&'a [Instruction]>,
}

impl Search<'_> {
    fn follow(&mut self, address: u64) -> Option<Idiom> {
        if let Some(start) = self.path.iter().position(|block| block[0].address == address) {
            let turn: Vec<_> = self.path[start..].iter().copied().flatten().collect();
            return (0..turn.len()).any(|at| self.polls(&turn, at)).then_some(Idiom::Poll);
        }
        let block = self.code.block(address).filter(|_| self.path.len() < MAX_BLOCKS)?;
        let changes = |instruction: &&Instruction| {
            shared(instruction).is_some_and(|op| op.first.action.access() != Access::Read)
        };
        if let Some(change) = block.instructions.iter().find(changes) {
            return change.mnemonic.contains("_cmps").then_some(Idiom::Guess);
        }
        let next = match block.instructions.last()?.operation {
            Operation::Control(Control::Branch(Condition::Always, target)) => [Some(target), None],
            Operation::Control(Control::Branch(_, target)) => [Some(target), Some(block.end)],
            Operation::Control(Control::Sleep) => [Some(block.end), None],
            _ => return None,
        };
        self.path.push(&block.instructions);
        let idiom = next.into_iter().flatten().find_map(|next| self.follow(next));
        self.path.pop();
        idiom
    }

    /// Whether the instruction `at` is the load in question, or its copy in a rotated loop, and reads one place on
    /// every `turn`.
    fn polls(&self, turn: &[&Instruction], at: usize) -> bool {
        let (Some(ours), Some(op)) = (shared(self.load), shared(turn[at])) else { return false };
        turn[at].mnemonic == self.load.mnemonic
            && op.first.offset == ours.first.offset
            && operands::of_address(&op.address)
                .all(|part| self.is_steady(part, turn, at, MAX_STEPS))
    }

    /// Whether the instruction `at` finds the same value in `register` on every `turn`.
    fn is_steady(&self, register: Register, turn: &[&Instruction], at: usize, steps: u32) -> bool {
        for at in (at..turn.len()).chain(0..at).rev() {
            let (operation, mut writes, mut sources) = (&turn[at].operation, false, Vec::new());
            operands::visit(operation, self.registers, |operand, written| match written {
                true => writes |= operand == register,
                false => sources.push(operand),
            });
            if writes {
                return matches!(
                    operation,
                    Operation::Scalar(_) | Operation::Vector(_) | Operation::Dual(_)
                ) && steps > 0
                    && sources.iter().all(|&source| self.is_steady(source, turn, at, steps - 1));
            }
        }
        true
    }
}

/// The instruction's vector memory operation, unless it is for the stack.
fn shared(instruction: &Instruction) -> Option<&MemoryOp> {
    let Operation::Memory(op) = &instruction.operation else { return None };
    (!matches!(op.address, Address::Scratch(..) | Address::Buffer { .. })).then_some(op)
}
