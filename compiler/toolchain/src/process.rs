//! Running other programs. Their stderr is ours, so their diagnostics need no relaying.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::{Error, Result};

/// Runs a command to its end and returns its standard output.
pub fn output(command: &mut Command) -> Result<String> {
    finish(command.stdout(Stdio::piped()))
}

/// Runs a command to its end, on this process's standard streams.
pub fn run(command: &mut Command) -> Result<()> {
    finish(command).map(drop)
}

fn finish(command: &mut Command) -> Result<String> {
    let program = PathBuf::from(command.get_program());
    match command.spawn().and_then(Child::wait_with_output) {
        Err(cause) => Err(Error::Spawn { program, cause }),
        Ok(output) if !output.status.success() => {
            Err(Error::Failed { program, status: output.status })
        }
        Ok(output) => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
    }
}

/// Finds a program on the `PATH`.
pub fn which(name: impl AsRef<Path>) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?).map(|dir| dir.join(&name)).find(|path| path.is_file())
}

/// Joins words so that a POSIX shell reads each one back unchanged.
pub fn shell_words(words: impl IntoIterator<Item: AsRef<OsStr>>) -> String {
    let quote = |word: &OsStr| {
        let word = word.to_string_lossy();
        // `=` and `,` need no quotes in an argument, and build systems that split a command's
        // output at spaces would keep the quotes.
        if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "=,+-_./:".contains(c)) {
            return word.into_owned();
        }
        format!("'{}'", word.replace('\'', r"'\''"))
    };
    words.into_iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// The path in an environment variable, where an empty value counts as none.
pub fn path_variable(name: &str) -> Option<PathBuf> {
    let value = env::var_os(name).filter(|value| !value.is_empty())?;
    Some(std::path::absolute(&value).unwrap_or_else(|_| value.into()))
}
