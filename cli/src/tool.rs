//! Running a compiler, or one of its tools, in the user's stead.

use std::ffi::OsString;
use std::io::{self, BufReader, Write};
use std::process::{Command, ExitCode, ExitStatus, Stdio};

use tempfile::NamedTempFile;
use toolchain::diagnostics::{self, Ending};
use toolchain::errata::Disabled;
use toolchain::{At, response};

use crate::failure::{FAILED, Result};

/// Linux allows a command at least 128 KiB, of which the environment takes some.
const LONGEST_LINE: usize = 64 << 10;

/// Runs a command that has only a program and arguments, and passes its diagnostics on.
pub fn run(command: &Command, disabled: &Disabled) -> Result<Ending> {
    run_into(command, disabled, Stdio::inherit())
}

/// The same for a link, which has needless remarks on its standard output too.
pub fn link(command: &Command, disabled: &Disabled) -> Result<Ending> {
    let (output, into) = io::pipe().at("a pipe")?;
    std::thread::scope(|scope| {
        scope.spawn(|| diagnostics::copy_output(BufReader::new(output), io::stdout()));
        run_into(command, disabled, into.into())
    })
}

/// Many arguments, which have come in a response file, go on in one.
fn run_into(command: &Command, disabled: &Disabled, stdout: Stdio) -> Result<Ending> {
    let (program, mut file) = (command.get_program(), None);
    let mut tool = Command::new(program);
    if command.get_args().map(|arg| arg.len() + 1).sum::<usize>() <= LONGEST_LINE {
        tool.args(command.get_args());
    } else {
        let file = file.insert(NamedTempFile::with_prefix("gcnrt-").at(std::env::temp_dir())?);
        file.write_all(&response::text(command.get_args())).at(file.path())?;
        tool.arg(OsString::from_iter(["@".as_ref(), file.path().as_os_str()]));
    }
    let ending = diagnostics::run(tool.stdout(stdout), io::stderr(), disabled);
    Ok(ending.map_err(|cause| toolchain::Error::Spawn { program: program.into(), cause })?)
}

/// How to end, after a tool has ended so.
pub fn exit_code(status: ExitStatus) -> ExitCode {
    ExitCode::from(status.code().map_or(FAILED, |code| code as u8))
}
