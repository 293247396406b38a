//! Loads that look plain, but that the code around them shows to be meant to race.

use rustc_hash::FxHashMap;
use simulator_isa::Opcode;
use simulator_isa::instruction::{
    Access, Address, Condition, Control, Instruction, MemoryOp, Operation,
};
use simulator_machine::{Code, Launch, Registers};

use crate::Scope;
use crate::model::Atomicity;
use crate::operands::{self, Register};

/// How far the code after a load is followed.
const MAX_BLOCKS: usize = 6;
/// How many instructions may work out a polled address anew on each round.
const MAX_STEPS: u32 = 3;

#[derive(Clone, Copy)]
enum Idiom {
    /// A loop reads the same place until it changes. A compiler would have moved a plain load out of that loop.
    Poll,
    /// It is the first guess of a compare-and-swap loop, which LLVM makes with a plain load.
    Guess,
}

pub(crate) struct Idioms<'a> {
    launch: &'a Launch<'a>,
    known: FxHashMap<u64, Option<Idiom>>,
}

impl<'a> Idioms<'a> {
    pub fn new(launch: &'a Launch<'a>) -> Self {
        Self { launch, known: FxHashMap::default() }
    }

    /// How atomic `load` is, given how atomic it looks by itself, and whether the source is known to have it plain.
    pub fn atomicity(
        &mut self,
        load: &Instruction,
        looks: Atomicity,
        is_plain: bool,
        registers: &Registers,
    ) -> Atomicity {
        let idiom = self.known.entry(load.address).or_insert_with(|| {
            let code = self.launch.image_at(load.address).code();
            Search { code, load, registers, path: Vec::new() }.follow(load.address)
        });
        match idiom {
            Some(Idiom::Poll) if looks.reach > Scope::Wave && !is_plain => {
                Atomicity::surely(looks.reach)
            }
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
            let round: Vec<_> = self.path[start..].iter().copied().flatten().collect();
            return (0..round.len()).any(|at| self.polls(&round, at)).then_some(Idiom::Poll);
        }
        let block = self.code.block(address).filter(|_| self.path.len() < MAX_BLOCKS)?;
        let changes = |instruction: &&Instruction| {
            shared(instruction).is_some_and(|op| op.first.action.access() != Access::Read)
        };
        if let Some(change) = block.instructions.iter().find(changes) {
            return change.opcode.is_some_and(Opcode::compares_and_swaps).then_some(Idiom::Guess);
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
    /// every `round`.
    fn polls(&self, round: &[&Instruction], at: usize) -> bool {
        let (Some(ours), Some(op)) = (shared(self.load), shared(round[at])) else { return false };
        round[at].opcode == self.load.opcode
            && op.first.offset == ours.first.offset
            && operands::of_address(&op.address)
                .all(|part| self.is_steady(part, round, at, MAX_STEPS))
    }

    /// Whether the instruction `at` finds the same value in `register` on every `round`.
    fn is_steady(&self, register: Register, round: &[&Instruction], at: usize, steps: u32) -> bool {
        for at in (at..round.len()).chain(0..at).rev() {
            let (operation, mut writes, mut sources) = (&round[at].operation, false, Vec::new());
            operands::visit(operation, self.registers, |operand, written| match written {
                true => writes |= operand == register,
                false => sources.push(operand),
            });
            if writes {
                return matches!(
                    operation,
                    Operation::Scalar(_) | Operation::Vector(_) | Operation::Dual(_)
                ) && steps > 0
                    && sources.iter().all(|&source| self.is_steady(source, round, at, steps - 1));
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
