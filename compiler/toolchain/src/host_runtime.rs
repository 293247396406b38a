//! The host's OpenMP library, where LLVM's own is of another release.
//!
//! A Debian system has one `libomp.so.5`, and on Debian 12 LLVM 22's is a link to LLVM 19's. That one
//! aborts on the allocator handles of the newer `omp.h`, and in flang's constructs under a false `if`.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use crate::install::{Package, conda_prefix};
use crate::{At, Error, Llvm, Result, cache};

const PACKAGE: &str = "llvm-openmp";
/// The name under which programs load the library. conda-forge's has no number.
const LOADED_AS: &str = "libomp.so.5";

/// The folder of the `libomp` that belongs to `llvm`: its own, else conda-forge's in the cache.
pub fn folder(llvm: &Llvm) -> Result<PathBuf> {
    let major = llvm.release().major;
    let own = llvm.file("lib/libomp.so")?;
    let Some(release) = other_release(&own.canonicalize().at(&own)?, major) else {
        return Ok(llvm.prefix().join("lib"));
    };
    let version = major.to_string();
    let dir = conda_prefix(PACKAGE, &version)?.join("lib");
    if !dir.join("libomp.so").is_file() {
        return Err(Error::Missing {
            what: format!("LLVM {major}'s libomp, as {} is LLVM {release}'s", own.display()),
            package: Package::Conda { name: PACKAGE, version },
        });
    }
    if !dir.join(LOADED_AS).is_file() {
        let _lock = cache::lock(&dir)?;
        cache::replace(&dir.join(LOADED_AS), |link| symlink("libomp.so", link).at(link))?;
    }
    Ok(dir)
}

/// The release whose folder, as Debian names them, holds `file`, unless that is `ours`.
fn other_release(file: &Path, ours: u32) -> Option<u32> {
    let release =
        file.iter().rev().find_map(|part| part.to_str()?.strip_prefix("llvm-")?.parse().ok());
    release.filter(|&release| release != ours)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_numbered_folder_tells_of_another_release() {
        for (file, release) in [
            ("/usr/lib/llvm-19/lib/libomp.so.5", Some(19)),
            ("/usr/lib/llvm-22/lib/libomp.so.5", None),
            ("/usr/lib/x86_64-linux-gnu/libomp.so.5", None),
            ("/opt/llvm-project/lib/libomp.so", None),
        ] {
            assert_eq!(other_release(Path::new(file), 22), release, "{file}");
        }
    }
}
