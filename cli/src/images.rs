//! The device images in a host program or library.

use std::fs::File;
use std::path::Path;

use code_object::CodeObject;
use memmap2::Mmap;
use toolchain::At;

use crate::failure::{Failure, Result};

/// The images that have kernels. A file that is not ELF, such as a script, has none.
pub fn with_kernels(path: &Path) -> Result<Vec<CodeObject>> {
    let Some(bytes) = map(path)?.filter(|bytes| bytes.starts_with(b"\x7fELF")) else {
        return Ok(Vec::new());
    };
    let mut images = code_object::code_objects(&bytes)
        .map_err(|error| Failure::unusable(format!("{}: {error}", path.display())))?;
    images.retain(|image| !image.kernels.is_empty());
    Ok(images)
}

/// The bytes of a regular file; `None` for a folder, a pipe or a device.
pub fn map(path: &Path) -> Result<Option<Mmap>> {
    // Asked before opening, which on a pipe would wait for a writer.
    if !path.metadata().at(path)?.is_file() {
        return Ok(None);
    }
    let file = File::open(path).at(path)?;
    // SAFETY: the file must not change while it is mapped, as for a linker or the dynamic loader.
    // Libraries run to gigabytes, of which only the headers and the metadata are touched.
    Ok(Some(unsafe { Mmap::map(&file) }.at(path)?))
}
