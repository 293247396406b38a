//! The files that make up a host program.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::process::{output, which};

/// The file that a shell would run for `name`, if there is one.
pub fn locate(name: &OsStr) -> Option<PathBuf> {
    match name.as_encoded_bytes().contains(&b'/') {
        true => Some(name.into()),
        false => which(name),
    }
}

/// The shared libraries that a program loads as it starts. A script or a static program has none.
pub fn libraries(program: &Path) -> Vec<PathBuf> {
    let listing = output(Command::new("ldd").arg("--").arg(program).stderr(Stdio::null()));
    listing.unwrap_or_default().lines().filter_map(library).collect()
}

/// Reads `NAME => PATH (ADDRESS)`, or `PATH (ADDRESS)` for a library that was linked by its path.
fn library(line: &str) -> Option<PathBuf> {
    let (named, _address) = line.trim_start().rsplit_once(" (0x")?;
    let path = named.split_once(" => ").map_or(named, |(_name, path)| path);
    path.contains('/').then(|| path.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_are_listed() {
        for (line, path) in [
            ("\tliba.so => /my libs (old)/liba.so (0x7f00)", Some("/my libs (old)/liba.so")),
            ("\t./libb.so (0x7f00)", Some("./libb.so")),
            ("\tlinux-vdso.so.1 (0x7ffc)", None),
            ("\tlibc.so => not found", None),
        ] {
            assert_eq!(library(line), path.map(PathBuf::from));
        }
    }
}
