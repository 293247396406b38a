//! Checks the decoder against what `llvm-objdump --disassemble` prints.

use std::collections::BTreeSet;

use gcnrt_abi::processor::Processor;

use crate::instruction::{FIRST_AGPR, Instruction, Operation};
use crate::opcode::Shape;
use crate::{DecodeError, Decoder};

/// How an instruction is not read as LLVM reads it.
#[derive(Debug)]
pub enum Mismatch {
    /// It cannot be executed.
    Invalid(DecodeError),
    /// It has this other mnemonic or size.
    Instruction(&'static str, u8),
    /// It names these other vector registers.
    Registers(BTreeSet<u16>),
}

/// Decodes each instruction in a listing from the words in its comment. The simulator must be able
/// to execute it, and must find the same mnemonic, size and vector registers. Returns how many
/// instructions there were, or the first line that differs.
pub fn check<'a>(
    processor: &'static Processor,
    listing: &'a str,
) -> Result<usize, (&'a str, Mismatch)> {
    let lines: Vec<_> = listing.lines().filter_map(Line::parse).collect();
    let words = Vec::from_iter(lines.iter().flat_map(|line| &line.words).copied());
    let (decoder, mut index) = (Decoder::new(processor), 0);
    for line in &lines {
        let instruction =
            decoder.decode(4 * index as u64, &words[index..]).expect("a line has a word");
        line.check(&instruction).map_err(|mismatch| (line.text, mismatch))?;
        index += line.words.len();
    }
    Ok(lines.len())
}

struct Line<'a> {
    text: &'a str,
    words: Vec<u32>,
}

impl<'a> Line<'a> {
    /// Reads `TEXT // ADDRESS: WORD WORD`. The padding between and after functions is no
    /// instruction.
    fn parse(line: &'a str) -> Option<Self> {
        let (text, comment) = line.split_once("//")?;
        let words = comment
            .split_once(':')?
            .1
            .split_whitespace()
            .map_while(|word| u32::from_str_radix(word, 16).ok());
        let line = Self { text: text.trim(), words: words.collect() };
        (!line.words.is_empty() && !["s_code_end", "v_illegal"].contains(&line.text))
            .then_some(line)
    }

    fn check(&self, instruction: &Instruction) -> Result<(), Mismatch> {
        if let Operation::Invalid(error) = instruction.operation {
            return Err(Mismatch::Invalid(error));
        }

        let (mnemonic, bytes) = (instruction.mnemonic(), instruction.bytes);
        let printed = self.text.split(' ').next().unwrap_or_default();
        let printed =
            ["_dpp", "_sdwa", "_e32", "_e64"].into_iter().fold(printed, str::trim_end_matches);
        // LLVM 23 prints these by another name where both operands are signed.
        let is_alias = printed.starts_with("v_dot") && mnemonic.replace("_iu", "_i") == printed;
        if printed != mnemonic && !is_alias || usize::from(bytes) != 4 * self.words.len() {
            return Err(Mismatch::Instruction(mnemonic, bytes));
        }

        let mut registers = BTreeSet::new();
        instruction.operation.visit_vgprs(&mut |vgprs, _| registers.extend(vgprs));
        let printed: BTreeSet<_> = self
            .text
            .split([' ', ',', '-', '|', '(', ')', '.'])
            .filter_map(vgprs)
            .flatten()
            .collect();
        if let Operation::Matrix(op) = &instruction.operation
            && registers != printed
        {
            // The listing does not say how large its waves are.
            op.visit_vgprs(32, &mut |first, count, _| {
                registers.extend(first..first + count as u16)
            });
        }
        // A packed instruction may leave half of a pair unread.
        let agrees = if instruction.opcode.is_some_and(|it| matches!(it.shape(), Shape::Packed(..)))
        {
            registers.is_subset(&printed)
        } else {
            registers == printed
        };
        if agrees { Ok(()) } else { Err(Mismatch::Registers(registers)) }
    }
}

/// Reads `v1`, `v[2:3]`, `a4` or `a[6:7]`.
fn vgprs(operand: &str) -> Option<impl Iterator<Item = u16> + use<>> {
    let bank = if operand.starts_with('a') { FIRST_AGPR } else { 0 };
    let numbers = operand.strip_prefix(['v', 'a'])?.trim_matches(['[', ']']);
    let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
    Some(
        (first.parse::<u16>().ok()?..=last.parse().ok()?)
            .map(move |number| number.saturating_add(bank)),
    )
}
