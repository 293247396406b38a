//! The small programs with which build systems look for a function.
//!
//! They declare it as `char pow(void)`. If clang knows the function, that is a warning for the host
//! but an error for the device, and the build would conclude that the C library lacks it.

use std::ffi::OsString;
use std::path::Path;

/// What makes clang forget the functions that it knows, for a device that gets no code anyway.
pub const NO_BUILTINS: [&str; 4] =
    ["--start-no-unused-arguments", "-Xarch_device", "-fno-builtin", "--end-no-unused-arguments"];

/// The headers that such a program may include.
const HEADERS: [&str; 2] = ["<limits.h>", "<assert.h>"];

/// Whether a command line has sources in C or C++, and none of them can hold a directive.
pub fn is_probe(args: &[OsString]) -> bool {
    let is_source = |path: &&Path| {
        path.extension().is_some_and(|it| ["c", "cc", "cpp", "cxx"].iter().any(|end| it == *end))
    };
    let is_plain = |path: &Path| {
        path.is_file() && std::fs::read_to_string(path).is_ok_and(|text| text.lines().all(is_inert))
    };
    let mut sources = args.iter().map(Path::new).filter(is_source).peekable();
    let adds_text = |arg: &OsString| {
        ["-include", "-imacros", "Pragma"].iter().any(|word| arg.to_string_lossy().contains(word))
    };
    sources.peek().is_some() && !args.iter().any(adds_text) && sources.all(is_plain)
}

/// Whether a line is no directive, and brings none in.
fn is_inert(line: &str) -> bool {
    let command = line.trim_start().strip_prefix('#').unwrap_or_default().trim_start();
    match command.strip_prefix("include") {
        Some(header) => HEADERS.contains(&header.trim()),
        None => !["pragma", "Pragma", "omp::"].iter().any(|word| line.contains(word)),
    }
}
