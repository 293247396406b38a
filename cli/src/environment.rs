//! The variables of the program that `gcnrt` is about to start.

use std::env;
use std::ffi::OsString;
use std::process::Command;

use toolchain::workspace::{DRIVER_FILE, SIMULATOR_FILE};

/// Sets a variable, unless the user has.
pub fn set_default(program: &mut Command, name: &str, value: &str) {
    if env::var_os(name).is_none() {
        program.env(name, value);
    }
}

fn preloaded() -> Vec<OsString> {
    let list = env::var_os("LD_PRELOAD").unwrap_or_default();
    env::split_paths(&list).map(OsString::from).filter(|it| !it.is_empty()).collect()
}

/// Whether this process runs over the simulated driver.
pub fn has_driver() -> bool {
    preloaded().iter().any(|it| it == DRIVER_FILE)
}

/// Preloads one of the simulator's two libraries, and not the other. Its folder must be on the library path, since
/// `LD_PRELOAD` cannot hold a space.
pub fn preload(program: &mut Command, library: &str) {
    let mut list = preloaded();
    list.retain(|it| it != DRIVER_FILE && it != SIMULATOR_FILE);
    list.push(library.into());
    program.env("LD_PRELOAD", list.join(":".as_ref()));
}
