//! Running a compiler, or one of its tools, in the user's stead.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::process::{Command, ExitCode, ExitStatus};

use toolchain::diagnostics::{self, Ending};
use toolchain::errata::Disabled;
use toolchain::{At, response};

use crate::failure::{FAILED, Result};

/// Linux allows a command at least 128 KiB, of which the environment takes some.
const LONGEST_LINE: usize = 64 << 10;

/// Runs a command that has only a program and arguments, and passes its diagnostics on. Many
/// arguments, which have come in a response file, go on in one.
pub fn run(command: &mut Command, disabled: &Disabled) -> Result<Ending> {
    if command.get_args().map(|arg| arg.len() + 1).sum::<usize>() <= LONGEST_LINE {
        return run_as_it_is(command, disabled);
    }
    let mut file = tempfile::NamedTempFile::with_prefix("gcnrt-").at(std::env::temp_dir())?;
    file.write_all(&response::text(command.get_args())).at(file.path())?;
    let arg = [OsStr::new("@"), file.path().as_os_str()].join(OsStr::new(""));
    run_as_it_is(Command::new(command.get_program()).arg(arg), disabled)
}

fn run_as_it_is(command: &mut Command, disabled: &Disabled) -> Result<Ending> {
    let program = command.get_program().into();
    let ending = diagnostics::run(command, io::stderr(), disabled);
    Ok(ending.map_err(|cause| toolchain::Error::Spawn { program, cause })?)
}

/// How to end, after a tool has ended so.
pub fn exit_code(status: ExitStatus) -> ExitCode {
    ExitCode::from(status.code().map_or(FAILED, |code| code as u8))
}
