//! Turns machine code into [`Instruction`]s, one block at a time, when a wave first gets there.

mod control;
mod memory;
mod opcodes;
mod packed;
mod reader;
mod scalar;
mod vector;

use std::sync::OnceLock;

use gcnrt_abi::processor::Processor;

use crate::execute::{Run, find_runs};
use crate::instruction::{Control, Instruction, Operation};
use crate::{Access, Counts, FaultKind};
use opcodes::Opcodes;
use reader::Reader;

type Decoded<T = Operation> = Result<T, FaultKind>;

/// Instructions that run one after the other. Only the last may branch or make the wave wait.
pub(crate) struct Block {
    pub instructions: Vec<Instruction>,
    pub runs: Vec<Run>,
    /// The address after the last.
    pub end: u64,
    /// What one run through the block counts.
    pub counts: Counts,
    /// The rows of vector registers that a wave needs to run it.
    pub rows: u16,
}

/// The executable segment of an image.
pub(crate) struct Code {
    processor: &'static Processor,
    opcodes: Opcodes,
    start: u64,
    words: Vec<u32>,
    /// The block that starts at each word.
    blocks: Vec<OnceLock<Box<Block>>>,
}

impl Code {
    pub fn new(processor: &'static Processor, start: u64, bytes: &[u8]) -> Self {
        let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        let blocks = words.iter().map(|_| OnceLock::new()).collect();
        Self { processor, opcodes: Opcodes::new(processor), start, words, blocks }
    }

    /// The block that starts at `address`, if that is in the code.
    #[inline]
    pub fn block(&self, address: u64) -> Option<&Block> {
        // The rotation puts a misaligned address out of range.
        let block = self.blocks.get(address.wrapping_sub(self.start).rotate_right(2) as usize)?;
        Some(block.get_or_init(|| Box::new(self.decode_block(address))))
    }

    fn decode_block(&self, address: u64) -> Block {
        let mut block = Block {
            instructions: Vec::new(),
            runs: Vec::new(),
            end: address,
            counts: Counts::default(),
            rows: 0,
        };
        while let Some(instruction) = self.instruction(block.end) {
            let operation = &instruction.operation;
            let last = operation.ends_block();
            operation.visit_rows(&mut |rows, _| block.rows = block.rows.max(rows.end));
            block.counts += counts(operation);
            block.end += u64::from(instruction.bytes);
            block.instructions.push(instruction);
            if last {
                break;
            }
        }
        block.runs = find_runs(&block.instructions);
        block
    }

    /// The instruction at `address`, if that is in the code.
    pub fn instruction(&self, address: u64) -> Option<Instruction> {
        let words = self.words.get((address.checked_sub(self.start)? / 4) as usize..)?;
        let first = *words.first()?;
        let mut reader = Reader::new(self.processor, address, words);
        let found = self
            .opcodes
            .encoding(first)
            .and_then(|encoding| Some((encoding, encoding.opcode(encoding.number(first))?)));
        let operation =
            found.ok_or(FaultKind::IllegalInstruction(first)).and_then(|(encoding, opcode)| {
                reader.start(encoding.name, opcode.mnemonic);
                let name = opcode.name();
                match encoding.name {
                    "sop1" | "sop2" | "sopc" | "sopk" | "sopp" => scalar::decode(&reader, name),
                    "vop1" | "vop2" | "vopc" => vector::decode_short(&reader, name),
                    "vop3" => vector::decode_long(&reader, name),
                    "vop3p" => packed::decode(&reader, name),
                    "vopd" => packed::decode_dual(&mut reader, encoding),
                    "smem" => memory::decode_scalar(&reader, name),
                    "ds" => memory::decode_lds(&reader, name),
                    _ => memory::decode_vector(&reader, name),
                }
            });
        let operation = operation.unwrap_or_else(|fault| Operation::Fail(Box::new(fault)));
        Some(Instruction { operation, mnemonic: reader.mnemonic, address, bytes: reader.bytes() })
    }
}

fn counts(operation: &Operation) -> Counts {
    Counts {
        instructions: 1,
        memory_operations: matches!(operation, Operation::Memory(_) | Operation::ScalarLoad(_))
            .into(),
        atomics:
            matches!(operation, Operation::Memory(op) if op.first.action.access() == Access::Atomic)
                .into(),
        barriers: matches!(operation, Operation::Control(Control::Barrier { arrive: true, .. }))
            .into(),
    }
}
