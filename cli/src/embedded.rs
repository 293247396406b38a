//! The files that the binary carries, so that it works away from the checkout.

use std::path::PathBuf;

use toolchain::install::Package;
use toolchain::llvm::{HEADERS, MLIR_API, package_for};
use toolchain::workspace::{
    DRIVER_FILE, FLANG_PLUGIN_FILE, PLUGIN_FILE, RUNTIME_FILE, SIMULATOR_FILE, plugin_override,
    runtime_override, simulator_override,
};
use toolchain::{Driver, Error, FORTRAN_HOST_FILE, HOST_MENDS_FILE, Llvm, Result, cache};

/// What differs between releases of LLVM.
struct ForRelease {
    major: u32,
    runtime: &'static [u8],
    /// That of the host's objects too.
    runtime_digest: &'static str,
    passes: &'static [u8],
    flang: &'static [u8],
    plugins_digest: &'static str,
}

/// Those whose headers were installed when this was built.
static RELEASES: &[ForRelease] = include!(concat!(env!("OUT_DIR"), "/releases.rs"));

fn carried_for(llvm: &Llvm) -> Result<&'static ForRelease> {
    let major = llvm.release().major;
    RELEASES.iter().find(|it| it.major == major).ok_or_else(|| Error::Missing {
        what: format!(
            "the runtime and the passes for LLVM {major}: this gcnrt was built for LLVM {}\n  \
             with these packages, build it again with GCNRT_LLVM={}",
            Vec::from_iter(RELEASES.iter().map(|it| it.major.to_string())).join(" and "),
            llvm.prefix().display()
        ),
        package: Package::Debian([HEADERS, MLIR_API].map(|it| package_for(it.1, major)).into()),
    })
}

/// The path of `llvm`'s `libompdevice.a`. The host's objects lie beside it.
pub fn runtime(llvm: &Llvm) -> Result<PathBuf> {
    let embedded = || {
        let &ForRelease { runtime, runtime_digest: digest, .. } = carried_for(llvm)?;
        unpack(digest, FORTRAN_HOST_FILE, include_bytes!(env!("EMBEDDED_GCNRT_FORTRAN_HOST")))?;
        unpack(digest, HOST_MENDS_FILE, include_bytes!(env!("EMBEDDED_GCNRT_HOST_MENDS")))?;
        unpack(digest, RUNTIME_FILE, runtime)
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

/// The path of `llvm`'s pass plugin. The one for flang lies beside it.
pub fn plugin(llvm: &Llvm) -> Result<PathBuf> {
    let embedded = || {
        let &ForRelease { passes, flang, plugins_digest, .. } = carried_for(llvm)?;
        unpack(plugins_digest, FLANG_PLUGIN_FILE, flang)?;
        unpack(plugins_digest, PLUGIN_FILE, passes)
    };
    plugin_override()?.map_or_else(embedded, Ok)
}

/// The compilers, with the plugin, the runtime and its header.
pub fn driver() -> Result<Driver> {
    let llvm = Llvm::find()?;
    let (plugin, runtime) = (plugin(&llvm)?, runtime(&llvm)?);
    Ok(Driver {
        llvm: llvm.with_plugin(plugin),
        runtime_dir: folder(runtime),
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
    const HEADERS: [(&str, &str); 3] = [
        ("__clang_hip_math.h", include_str!("../include/__clang_hip_math.h")),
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
