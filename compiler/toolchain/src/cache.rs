//! The per-user folder for downloaded and unpacked files, and safe ways to fill such folders.

use std::fs::{self, File};
use std::hash::{Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use rustc_stable_hash::StableSipHasher128;

use crate::process::path_variable;
use crate::{At, Error, Result};

/// `$GCNRT_CACHE`, else `$XDG_CACHE_HOME/gcnrt`, else `~/.cache/gcnrt`. It may not exist yet.
pub fn dir() -> Result<PathBuf> {
    path_variable("GCNRT_CACHE")
        .or_else(|| Some(path_variable("XDG_CACHE_HOME")?.join("gcnrt")))
        .or_else(|| Some(path_variable("HOME")?.join(".cache/gcnrt")))
        .ok_or(Error::NoCache)
}

/// A short name for a value, the same in every process and with every release of Rust.
pub fn digest(value: impl Hash) -> String {
    let mut hasher = StableSipHasher128::new();
    value.hash(&mut hasher);
    format!("{:016x}", Hasher::finish(&hasher))
}

/// Creates a folder and keeps other threads and processes out until the result is dropped.
pub fn lock(dir: &Path) -> Result<File> {
    fs::create_dir_all(dir).at(dir)?;
    let path = dir.join(".lock");
    // A cache that is full may be read-only, as in a container's image.
    let file = File::create(&path).or_else(|error| File::open(&path).or(Err(error))).at(&path)?;
    file.lock().at(&path)?;
    Ok(file)
}

/// Replaces a file in one step, so that a reader sees either the old one or the new one whole.
/// `write` gets the temporary name. The caller holds the folder's [`lock`].
pub fn replace(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let partial = path.with_added_extension("partial");
    if partial.symlink_metadata().is_ok() {
        fs::remove_file(&partial).at(&partial)?;
    }
    write(&partial)?;
    fs::rename(&partial, path).at(path)
}

/// Makes a file in the cache hold `bytes`. It is [replaced](replace) only if it holds anything else.
pub fn hold(path: &Path, bytes: &[u8]) -> Result<()> {
    let is_right = || fs::read(path).is_ok_and(|old| old == bytes);
    if is_right() {
        return Ok(());
    }
    let _lock = lock(&path.with_file_name("")).map_err(with_advice)?;
    // The process that had the lock may have written it.
    if is_right() { Ok(()) } else { replace(path, |partial| fs::write(partial, bytes).at(partial)) }
}

fn with_advice(mut error: Error) -> Error {
    if let Error::File { cause, .. } = &mut error {
        let text = format!("{cause}\n  this is gcnrt's cache; GCNRT_CACHE can name another folder");
        *cause = io::Error::new(cause.kind(), text);
    }
    error
}

/// [Replaces](replace) a file unless it was last made from the same inputs, and has not changed since.
pub fn refresh(
    path: &Path,
    inputs: impl Hash,
    write: impl FnOnce(&Path) -> Result<()>,
) -> Result<()> {
    let (stamp, inputs) = (path.with_added_extension("stamp"), digest(inputs));
    let state = || fs::read(path).map(|bytes| digest((&inputs, bytes))).at(path);
    if fs::read_to_string(&stamp).is_ok_and(|old| state().is_ok_and(|new| old == new)) {
        return Ok(());
    }
    fs::write(&stamp, "").at(&stamp)?;
    replace(path, write)?;
    fs::write(&stamp, state()?).at(&stamp)
}

#[cfg(test)]
mod tests {
    /// Digests choose the samples of test suites, so a change would run other cases.
    #[test]
    fn a_digest_stays_the_same() {
        assert_eq!(
            super::digest(("name", [1_u8, 2].as_slice(), Some(3_usize))),
            "b25cc94983270df6"
        );
    }
}
