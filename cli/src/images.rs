//! The device images in a host program or library.

use std::fs::File;
use std::path::Path;

use code_object::CodeObject;
use toolchain::At;

use crate::failure::{Failure, Result};

/// The images that have kernels. A file that is not ELF, such as a script, has none.
pub fn with_kernels(path: &Path) -> Result<Vec<CodeObject>> {
    let file = File::open(path).at(path)?;
    if !file.metadata().at(path)?.is_file() {
        return Ok(Vec::new());
    }
    // SAFETY: the file must not change while it is mapped, as for the dynamic loader that maps it
    // next. Reading it would cost a tenth of a second for LLVM's libraries alone.
    let bytes = unsafe { memmap2::Mmap::map(&file) }.at(path)?;
    if !bytes.starts_with(b"\x7fELF") {
        return Ok(Vec::new());
    }
    let mut images = code_object::code_objects(&bytes)
        .map_err(|error| Failure::unusable(format!("{}: {error}", path.display())))?;
    images.retain(|image| !image.kernels.is_empty());
    Ok(images)
}
