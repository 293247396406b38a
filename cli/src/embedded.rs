//! The files that the binary carries, so that it works away from the checkout.

use std::path::PathBuf;

use toolchain::workspace::{
    DRIVER_FILE, FLANG_PLUGIN_FILE, PLUGIN_FILE, RUNTIME_FILE, SIMULATOR_FILE, plugin_override,
    runtime_override, simulator_override,
};
use toolchain::{Driver, FORTRAN_HOST_FILE, HOST_MENDS_FILE, Llvm, Result, cache};

/// The path of `libompdevice.a`. The host's objects lie beside it.
pub fn runtime() -> Result<PathBuf> {
    let digest = concat!(
        env!("EMBEDDED_GCNRT_RUNTIME_DIGEST"),
        env!("EMBEDDED_GCNRT_FORTRAN_HOST_DIGEST"),
        env!("EMBEDDED_GCNRT_HOST_MENDS_DIGEST")
    );
    let embedded = || {
        unpack(digest, FORTRAN_HOST_FILE, include_bytes!(env!("EMBEDDED_GCNRT_FORTRAN_HOST")))?;
        unpack(digest, HOST_MENDS_FILE, include_bytes!(env!("EMBEDDED_GCNRT_HOST_MENDS")))?;
        unpack(digest, RUNTIME_FILE, include_bytes!(env!("EMBEDDED_GCNRT_RUNTIME")))
    };
    runtime_override()?.map_or_else(embedded, Ok)
}

/// The path of the simulator's `libhsa-runtime64.so`.
pub fn simulator() -> Result<PathBuf> {
    let bytes = include_bytes!(env!("EMBEDDED_GCNRT_SIMULATOR"));
    let embedded = || unpack(env!("EMBEDDED_GCNRT_SIMULATOR_DIGEST"), SIMULATOR_FILE, bytes);
    simulator_override()?.map_or_else(embedded, Ok)
}

/// The path of the simulated kernel driver.
pub fn kernel_driver() -> Result<PathBuf> {
    let bytes = include_bytes!(env!("EMBEDDED_GCNRT_KERNEL_DRIVER"));
    unpack(env!("EMBEDDED_GCNRT_KERNEL_DRIVER_DIGEST"), DRIVER_FILE, bytes)
}

/// The path of the pass plugin. The one for flang lies beside it.
pub fn plugin() -> Result<PathBuf> {
    let digest =
        concat!(env!("EMBEDDED_GCNRT_PLUGIN_DIGEST"), env!("EMBEDDED_GCNRT_FLANG_PLUGIN_DIGEST"));
    let embedded = || {
        unpack(digest, FLANG_PLUGIN_FILE, include_bytes!(env!("EMBEDDED_GCNRT_FLANG_PLUGIN")))?;
        unpack(digest, PLUGIN_FILE, include_bytes!(env!("EMBEDDED_GCNRT_PLUGIN")))
    };
    plugin_override()?.map_or_else(embedded, Ok)
}

/// The compilers, with the plugin, the runtime and its header.
pub fn driver() -> Result<Driver> {
    Ok(Driver {
        llvm: Llvm::find()?.with_plugin(plugin()?),
        runtime_dir: folder(runtime()?),
        include_dir: include_dir()?,
        device_objects: Vec::new(),
    })
}

fn folder(mut file: PathBuf) -> PathBuf {
    file.pop();
    file
}

/// The folder of the headers, which are quick to digest on each use.
fn include_dir() -> Result<PathBuf> {
    const HEADERS: [(&str, &str); 2] = [
        ("gcnrt.h", include_str!("../../device-rtl/include/gcnrt.h")),
        (
            "__clang_openmp_device_functions.h",
            include_str!("../include/__clang_openmp_device_functions.h"),
        ),
    ];
    let digest = cache::digest(HEADERS);
    for (name, text) in HEADERS {
        unpack(&digest, name, text.as_bytes())?;
    }
    Ok(cache::dir()?.join(digest))
}

/// Writes a file into a cache folder named by its digest, unless it is there and whole.
fn unpack(digest: &str, name: &str, bytes: &[u8]) -> Result<PathBuf> {
    let path = cache::dir()?.join(digest).join(name);
    cache::hold(&path, bytes)?;
    Ok(path)
}
