//! The CMake package and the toolchain file.

use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use toolchain::{Result, cache};

use crate::installation;

/// The toolchain file's name.
pub const TOOLCHAIN_FILE: &str = "gcnrt-toolchain.cmake";

const FILES: [(&str, &str); 3] = [
    ("gcnrt-common.cmake", include_str!("../cmake/gcnrt-common.cmake")),
    ("gcnrt-config.cmake", include_str!("../cmake/gcnrt-config.cmake")),
    (TOOLCHAIN_FILE, include_str!("../cmake/gcnrt-toolchain.cmake")),
];

/// Unpacks both into a folder of the cache, with a note of where this program is.
pub fn dir() -> Result<PathBuf> {
    let folder = installation::gcnrt()?.with_file_name("");
    let dir = cache::dir()?.join(cache::digest((FILES, &folder)));
    let note = [b"set(_gcnrt_folder [==[", folder.as_os_str().as_bytes(), b"]==])\n"].concat();
    cache::hold(&dir.join("gcnrt-folder.cmake"), &note)?;
    FILES.iter().try_for_each(|(name, text)| cache::hold(&dir.join(name), text.as_bytes()))?;
    Ok(dir)
}
