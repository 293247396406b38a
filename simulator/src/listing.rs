//! Checks the decoder against what `llvm-objdump --disassemble` prints.

use std::collections::BTreeSet;

use gcnrt_abi::processor::Processor;

use crate::FaultKind;
use crate::decode::Code;
use crate::instruction::{FIRST_AGPR, Operation};

/// An instruction that the simulator does not read as LLVM does.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what the variant and its fields mean")]
pub enum Disagreement {
    #[error("`{line}` cannot be executed: {fault}")]
    Refused { line: String, fault: FaultKind },
    #[error("`{line}` is decoded as {bytes} bytes of `{mnemonic}`")]
    Instruction { line: String, mnemonic: &'static str, bytes: u8 },
    #[error("`{line}` is decoded with the vector registers {registers:?}")]
    Registers { line: String, registers: BTreeSet<u16> },
    #[error("the listing has no instruction")]
    Empty,
}

/// Decodes each instruction in a listing from the words in its comment. The simulator must be able
/// to execute it, and must find the same mnemonic, size and vector registers. Returns how many
/// instructions there were.
pub fn check_listing(processor: &'static Processor, listing: &str) -> Result<usize, Disagreement> {
    let lines: Vec<_> = listing.lines().filter_map(Line::parse).collect();
    let words = lines.iter().flat_map(|line| &line.words);
    let code =
        Code::new(processor, 0, &words.flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
    let mut address = 0;
    for line in &lines {
        line.check(&code, address)?;
        address += 4 * line.words.len() as u64;
    }
    if lines.is_empty() { Err(Disagreement::Empty) } else { Ok(lines.len()) }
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

    fn check(&self, code: &Code, address: u64) -> Result<(), Disagreement> {
        let line = self.text.to_owned();
        let instruction = code.instruction(address).ok_or(Disagreement::Empty)?;
        if let Operation::Fail(fault) = &instruction.operation
            && !matches!(**fault, FaultKind::Trap(_) | FaultKind::Halt)
        {
            return Err(Disagreement::Refused { line, fault: FaultKind::clone(fault) });
        }

        let (mnemonic, bytes) = (instruction.mnemonic, instruction.bytes);
        let printed = self.text.split(' ').next().unwrap_or_default();
        let printed =
            ["_dpp", "_sdwa", "_e32", "_e64"].into_iter().fold(printed, str::trim_end_matches);
        if printed != mnemonic || usize::from(bytes) != 4 * self.words.len() {
            return Err(Disagreement::Instruction { line, mnemonic, bytes });
        }

        let mut registers = BTreeSet::new();
        instruction.operation.visit_rows(&mut |rows, _| registers.extend(rows));
        let printed: BTreeSet<_> = self
            .text
            .split([' ', ',', '-', '|', '(', ')', '.'])
            .filter_map(rows)
            .flatten()
            .collect();
        // A packed instruction may leave half of a pair unread.
        let agrees = if mnemonic.starts_with("v_pk_") {
            registers.is_subset(&printed)
        } else {
            registers == printed
        };
        if agrees { Ok(()) } else { Err(Disagreement::Registers { line, registers }) }
    }
}

/// Reads `v1`, `v[2:3]`, `a4` or `a[6:7]`.
fn rows(operand: &str) -> Option<impl Iterator<Item = u16> + use<>> {
    let bank = if operand.starts_with('a') { FIRST_AGPR } else { 0 };
    let numbers = operand.strip_prefix(['v', 'a'])?.trim_matches(['[', ']']);
    let (first, last) = numbers.split_once(':').unwrap_or((numbers, numbers));
    Some(
        (first.parse::<u16>().ok()?..=last.parse().ok()?)
            .map(move |number| number.saturating_add(bank)),
    )
}
