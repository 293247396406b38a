//! Compares the decoder with LLVM's disassembler on every instruction of the programs or code
//! objects that are named.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use toolchain::Llvm;
use toolchain::process::output;

/// Returns the number of instructions.
fn check(llvm: &Llvm, path: &Path) -> Result<usize, Box<dyn Error>> {
    let mut images = Vec::new();
    code_object::for_each_image(&std::fs::read(path)?, |image| {
        images.extend(
            image.parse()?.target().map(|target| (target.processor, image.bytes().to_vec())),
        );
        Ok(())
    })?;
    let mut instructions = 0;
    for (processor, bytes) in images {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, bytes)?;
        let listing = output(llvm.command("llvm-objdump")?.arg("--disassemble").arg(file.path()))?;
        instructions += match simulator::check_listing(processor, &listing) {
            // A program that only maps data has no code.
            Err(simulator::Disagreement::Empty) => 0,
            counted => counted?,
        };
    }
    Ok(instructions)
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let llvm = Llvm::find()?;
    let (mut instructions, mut failures) = (0, 0);
    for path in std::env::args_os().skip(1).map(PathBuf::from) {
        match check(&llvm, &path) {
            Ok(count) => instructions += count,
            Err(error) => {
                eprintln!("{path:?}: {error}");
                failures += 1;
            }
        }
    }
    println!("{instructions} instructions agree; {failures} files do not");
    Ok(if instructions > 0 && failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
