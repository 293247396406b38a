//! A source that comes from standard input.
//!
//! The compiler reads a source once for the host and once for each processor, and would find the
//! stream empty after the first time.

use std::ffi::OsString;
use std::fs::File;
use std::io;

use tempfile::TempDir;
use toolchain::arguments::takes_next_word;
use toolchain::{At, Language, Result};

/// Copies the stream to a file in the folder that it returns, and names that file in its place.
pub fn save(language: Language, args: &mut Vec<OsString>) -> Result<Option<TempDir>> {
    let is_value = |index: usize| index > 0 && takes_next_word(&args[index - 1].to_string_lossy());
    let input = (0..args.len()).find(|&index| args[index] == "-" && !is_value(index));
    // These stop before the device's turn.
    let reads_once = args.iter().any(|arg| ["-E", "-M", "-MM", "-###"].iter().any(|it| arg == it));
    let Some(input) = input.filter(|_| !reads_once) else { return Ok(None) };
    let dir = tempfile::tempdir().at(std::env::temp_dir())?;
    // Outputs are named after it, and flang needs no `-x` for the stream.
    let path = dir.path().join(if language == Language::Fortran { "-.f90" } else { "-" });
    File::create(&path).and_then(|mut file| io::copy(&mut io::stdin(), &mut file)).at(&path)?;
    args[input] = path.into();
    // What it includes is looked for here first.
    args.insert(0, if language == Language::Fortran { "-I." } else { "-iquote." }.into());
    Ok(Some(dir))
}
