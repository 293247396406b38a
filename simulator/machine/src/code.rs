//! An image's machine code. It is decoded one basic block at a time, when a wave first gets there.

use std::sync::OnceLock;

use gcnrt_abi::processor::Processor;
use simulator_isa::Decoder;
use simulator_isa::instruction::{Access, Control, Instruction, Operation, StagedOp};

use crate::execute::{Run, Writes, find_runs, find_stretches};

/// What waves executed. Each figure counts once per wave that executes it, whatever the number of
/// active lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Instructions of every kind.
    pub instructions: u64,
    /// Loads, stores and atomics, scalar and vector, on any memory.
    pub memory_operations: u64,
    /// Atomic read-modify-write operations.
    pub atomics: u64,
    /// Arrivals at a barrier.
    pub barriers: u64,
}

impl std::ops::AddAssign for Counts {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.memory_operations += other.memory_operations;
        self.atomics += other.atomics;
        self.barriers += other.barriers;
    }
}

impl Counts {
    fn of(operation: &Operation) -> Self {
        let access = match operation {
            Operation::Memory(memory) | Operation::Staged(StagedOp { memory, .. }) => {
                Some(memory.first.action.access())
            }
            Operation::ScalarLoad(_) => Some(Access::Read),
            _ => None,
        };
        let arrives =
            matches!(operation, Operation::Control(Control::Barrier { arrive: true, .. }));
        Self {
            instructions: 1,
            memory_operations: access.is_some().into(),
            atomics: (access == Some(Access::Atomic)).into(),
            barriers: arrives.into(),
        }
    }
}

/// Instructions that run one after the other. Only the last may branch or make the wave wait.
pub struct BasicBlock {
    /// There is at least one.
    pub instructions: Vec<Instruction>,
    /// The address of the first.
    pub start: u64,
    /// The address after the last.
    pub end: u64,
    /// What one run through it counts.
    pub counts: Counts,
    pub(crate) runs: Vec<Run>,
    /// For each instruction, the length of the [stretch](crate::Listener::stretch) that it starts, or 0.
    pub(crate) stretches: Vec<u32>,
    /// The vector registers that a wave needs to run it.
    pub(crate) vgprs: u16,
    pub(crate) writes: Writes,
}

/// The executable segment of an image.
pub struct Code {
    decoder: Decoder,
    start: u64,
    words: Vec<u32>,
    /// The basic block that starts at each word.
    blocks: Vec<OnceLock<Box<BasicBlock>>>,
}

impl Code {
    pub(crate) fn new(processor: &'static Processor, start: u64, bytes: &[u8]) -> Self {
        let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let blocks = words.iter().map(|_| OnceLock::new()).collect();
        Self { decoder: Decoder::new(processor), start, words, blocks }
    }

    /// The basic block that starts at `address`, if that is in the code.
    #[inline]
    pub fn block(&self, address: u64) -> Option<&BasicBlock> {
        // The rotation puts a misaligned address out of range.
        let block = self.blocks.get(address.wrapping_sub(self.start).rotate_right(2) as usize)?;
        Some(block.get_or_init(|| Box::new(self.decode_block(address))))
    }

    fn decode_block(&self, start: u64) -> BasicBlock {
        let (mut instructions, mut end, mut counts, mut vgprs) =
            (Vec::new(), start, Counts::default(), 0);
        while let Some(instruction) = self.instruction(end) {
            let last = instruction.operation.ends_block();
            instruction.operation.visit_vgprs(&mut |named, _| vgprs = named.end.max(vgprs));
            counts += Counts::of(&instruction.operation);
            end = instruction.end();
            instructions.push(instruction);
            if last {
                break;
            }
        }
        let (runs, writes) = (find_runs(&instructions), Writes::of(&instructions));
        let stretches = find_stretches(&instructions, &runs);
        BasicBlock { instructions, start, end, counts, runs, stretches, vgprs, writes }
    }

    /// The instruction at `address`, if that is in the code.
    pub fn instruction(&self, address: u64) -> Option<Instruction> {
        let words = self.words.get((address.checked_sub(self.start)? / 4) as usize..)?;
        self.decoder.decode(address, words)
    }
}
