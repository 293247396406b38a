//! Files that `gcnrt run` refuses before it starts anything.

use std::path::Path;

use code_object::CodeObject;
use toolchain::process::shell_words;

use crate::failure::{Failure, Result};
use crate::images;

/// The oldest version of code object that libomptarget loads.
const OLDEST_VERSION: u8 = 5;

/// Refuses device code that is in no host program. The C library would hand it to a shell.
pub fn expect_program(path: &Path) -> Result<()> {
    let Some(bytes) = images::map(path)? else { return Ok(()) };
    if !code_object::is_device_code(&bytes) {
        return Ok(());
    }
    let images = code_object::code_objects(&bytes).unwrap_or_default();
    let kernels = images.iter().flat_map(|image| &image.kernels);
    let kernel = kernels.map(|kernel| kernel.name.as_str()).next().unwrap_or("KERNEL");
    let line = shell_words([path.as_os_str(), kernel.as_ref()]);
    Err(Failure::unusable(format!("{} is code for a GPU, not a program", path.display()))
        .help(format!("to start one of its kernels: gcnrt launch {line} [ARGS]...")))
}

/// Refuses an image of target regions that libomptarget would take for one of another GPU.
pub fn expect_recent(image: &CodeObject, file: &Path) -> Result<()> {
    let has_regions = image.kernels.iter().any(|it| it.name.starts_with("__omp_offloading_"));
    if image.version >= OLDEST_VERSION || !has_regions {
        return Ok(());
    }
    let message = format!(
        "{}: its code object for {} is of version {}, and libomptarget loads none before {OLDEST_VERSION}",
        file.display(),
        image.target,
        image.version
    );
    let help = format!("build it without -mcode-object-version={}", image.version);
    Err(Failure::unusable(message).help(help))
}
