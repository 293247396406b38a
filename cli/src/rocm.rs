//! Simulating beneath AMD's own HSA runtime.

use std::path::PathBuf;
use std::process::Command;

use toolchain::cache;
use toolchain::install::has_conda;
use toolchain::process::run;
use toolchain::rocr::Rocr;
use toolchain::workspace::DRIVER_FILE;

use crate::environment::{self, set_default};
use crate::failure::Result;
use crate::terminal;

/// Whether a program that loads `libraries` uses HIP, for which our own HSA library is not enough.
pub fn uses_hip(libraries: &[PathBuf]) -> bool {
    libraries
        .iter()
        .filter_map(|it| it.file_name()?.to_str())
        .any(|name| name.starts_with("libamdhip64.so"))
}

/// The ROCr that a program with `libraries` brings, else the machine's. If there is none, it is fetched.
pub fn runtime(libraries: &[PathBuf]) -> Result<Rocr> {
    // An old HIP does not run on a newer ROCr, though other programs do.
    let mut own = libraries.iter().filter_map(|it| Rocr::at(it));
    if let Some(own) = own.find(|it| it.is_supported() || uses_hip(libraries)) {
        return Ok(own);
    }
    // Another process may be fetching it.
    let _lock = cache::lock(&cache::dir()?.join("fetching-rocr"))?;
    let found = Rocr::for_simulation();
    let missing = found.as_ref().err().and_then(toolchain::Error::missing_package);
    let Some(package) = missing.filter(|_| has_conda()) else { return Ok(found?) };
    terminal::say("note", format!("fetching AMD's HSA runtime: {}", package.command_line()));
    let words = package.command()?;
    run(Command::new(&words[0]).args(&words[1..]).stdout(std::io::stderr()))?;
    Ok(Rocr::for_simulation()?)
}

/// Puts the simulated driver beneath `program`.
pub fn preload(program: &mut Command, is_checked: bool) {
    environment::preload(program, DRIVER_FILE);
    program.env("HSA_ENABLE_SDMA", "0").env("HSA_DISABLE_IMAGE", "1");
    // A host that spins while it waits takes a core from the waves.
    set_default(program, "LIBOMPTARGET_AMDGPU_STREAM_BUSYWAIT", "0");
    if is_checked {
        // The driver would see only the 2 MiB blocks from which ROCr cuts small buffers.
        set_default(program, "HSA_DISABLE_FRAGMENT_ALLOCATOR", "1");
    }
}
