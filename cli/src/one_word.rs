//! What the one-word compilers share. They carry nothing, and hand over to the `gcnrt` beside them.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

/// Becomes `gcnrt SUBCOMMAND`. Every argument is the compiler's, `--help` too.
pub fn become_gcnrt(subcommand: &str) -> ExitCode {
    let gcnrt = env::current_exe().unwrap_or_default().with_file_name("gcnrt");
    let cause = Command::new(&gcnrt).args([subcommand, "--"]).args(env::args_os().skip(1)).exec();
    eprintln!("error: cannot run {}: {cause}", gcnrt.display());
    eprintln!("help: keep this compiler in the same folder as gcnrt");
    ExitCode::from(2)
}
