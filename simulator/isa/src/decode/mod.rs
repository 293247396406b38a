//! Turns machine code into [`Instruction`]s.

mod control;
mod matrix;
mod memory;
mod packed;
mod reader;
mod scalar;
mod scalar_memory;
mod vector;

use gcnrt_abi::processor::Processor;

use crate::Opcode;
use crate::instruction::{Instruction, Operation};
use crate::opcode::{self, Encoding, Numbers};
use reader::Reader;

type Decoded<T = Operation> = Result<T, DecodeError>;

/// Why an instruction cannot be executed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecodeError {
    /// This first word encodes nothing on the processor.
    Illegal(u32),
    /// The processor has it, and this crate does not.
    Unknown(Opcode),
    /// It uses this feature, which is not implemented.
    Unsupported(&'static str),
}

/// One processor's opcodes in one encoding, by number.
struct Table {
    numbers: &'static Numbers,
    opcodes: Vec<Option<Opcode>>,
}

impl Table {
    fn opcode(&self, number: u32) -> Option<Opcode> {
        self.opcodes[number as usize % self.opcodes.len()]
    }
}

/// Reads one processor's machine code.
pub struct Decoder {
    processor: &'static Processor,
    tables: Vec<Table>,
}

impl Decoder {
    /// The decoder for a simulated processor.
    pub fn new(processor: &'static Processor) -> Self {
        // The tables are LLVM 22's. It has dropped two that differ from gfx942 only in how it steered their caches, and
        // lacks one that has gfx1153's features.
        let name = match processor.name {
            _ if processor.is_retired() => "gfx942",
            "gfx1154" => "gfx1153",
            name => name,
        };
        let table = |numbers: &'static Numbers| {
            let mut opcodes = vec![None; 1 << numbers.bits];
            for &(number, opcode, owners) in numbers.opcodes {
                if owners.is_empty() || owners.contains(&name) {
                    opcodes[usize::from(number)] = Some(opcode);
                }
            }
            Table { numbers, opcodes }
        };
        Self {
            processor,
            tables: opcode::encodings(processor.generation()).iter().map(table).collect(),
        }
    }

    /// Each of the processor's opcodes, with its first word in each encoding that has it. The operands'
    /// bits are zeros.
    pub fn opcodes(&self) -> impl Iterator<Item = (Opcode, u32)> {
        self.tables.iter().flat_map(|Table { numbers, opcodes }| {
            let word = |number: u32| numbers.value | number << numbers.shift;
            opcodes
                .iter()
                .zip(0..)
                .filter_map(move |(opcode, number)| Some(((*opcode)?, word(number))))
        })
    }

    /// The instruction at the start of `words`, which are at `address`, unless there are none.
    pub fn decode(&self, address: u64, words: &[u32]) -> Option<Instruction> {
        let first = *words.first()?;
        let table = self.tables.iter().find(|it| first & it.numbers.mask == it.numbers.value);
        let found =
            table.and_then(|table| Some((table, table.opcode(first >> table.numbers.shift)?)));
        let Some((table, opcode)) = found else {
            let operation = Operation::Invalid(DecodeError::Illegal(first));
            return Some(Instruction { operation, opcode: None, second: None, address, bytes: 4 });
        };
        let mut reader =
            Reader::new(self.processor, table.numbers.encoding, opcode, address, words);
        use Encoding::*;
        let operation = match reader.encoding {
            Sop1 | Sop2 | Sopc | Sopk | Sopp => scalar::decode(&reader),
            Vop1 | Vop2 | Vopc => vector::decode_short(&reader),
            Vop3 => vector::decode_long(&reader),
            Vop3p => packed::decode(&reader),
            Vopd => packed::decode_dual(&mut reader, table),
            Smem => scalar_memory::decode(&reader),
            Ds => memory::decode_lds(&reader),
            Flat | Scratch | Global | Buffer => memory::decode_vector(&reader),
        };
        let operation = operation.unwrap_or_else(Operation::Invalid);
        let (opcode, second) = (Some(reader.opcode), reader.second);
        Some(Instruction { operation, opcode, second, address, bytes: reader.bytes() })
    }
}
