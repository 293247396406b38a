//! The folder that holds this program and the one-word compilers.

use std::os::unix::fs::symlink;
use std::path::PathBuf;

use toolchain::{At, Result};

/// This program's file.
pub fn gcnrt() -> Result<PathBuf> {
    std::env::current_exe().at("/proc/self/exe")
}

/// Makes `gcnrt-clang++`, which cargo cannot install: rustc allows no `+` in a binary's name.
pub fn complete() -> Result<()> {
    let c = gcnrt()?.with_file_name("gcnrt-clang");
    let cxx = c.with_file_name("gcnrt-clang++");
    if !c.is_file() {
        return Ok(());
    }
    // Another process may have made it first.
    symlink("gcnrt-clang", &cxx).or_else(|error| cxx.exists().then_some(()).ok_or(error)).at(&cxx)
}
