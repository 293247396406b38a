//! Checks the decoder against what `llvm-objdump --disassemble` prints.

use std::collections::BTreeSet;

use gcnrt_abi::processor::Processor;
use simulator_isa::listing::{self, Mismatch};
use simulator_machine::Exception;

use crate::FaultKind;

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
    match listing::check(processor, listing).map_err(|(line, how)| (line.to_owned(), how)) {
        Ok(0) => Err(Disagreement::Empty),
        Ok(count) => Ok(count),
        Err((line, Mismatch::Invalid(error))) => {
            Err(Disagreement::Refused { line, fault: Exception::Invalid(error).into() })
        }
        Err((line, Mismatch::Instruction(mnemonic, bytes))) => {
            Err(Disagreement::Instruction { line, mnemonic, bytes })
        }
        Err((line, Mismatch::Registers(registers))) => {
            Err(Disagreement::Registers { line, registers })
        }
    }
}
