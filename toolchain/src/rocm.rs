//! Finding the ROCm device libraries, which hold the math functions.

use std::path::{Path, PathBuf};

use gcnrt_abi::processor::{Processor, WaveSize};

use crate::install::{Package, conda_prefix};
use crate::process::path_variable;
use crate::{Error, Result};

const CONDA_NAME: &str = "rocm-device-libs";
const CONDA_VERSION: &str = "6.4.3";

/// The folder of `ocml.bc` and its companions: `$GCNRT_DEVICE_LIBS`, else an installed ROCm's, else
/// the copy from conda-forge in the cache.
pub fn device_libraries() -> Result<PathBuf> {
    // Releases without this file predate the code object version that clang 22 writes.
    let usable = |dir: &Path| dir.join("oclc_abi_version_600.bc").is_file();
    if let Some(path) = path_variable("GCNRT_DEVICE_LIBS") {
        if usable(&path) {
            return Ok(path);
        }
        let problem = "does not hold the device libraries of ROCm 6.3 or later";
        return Err(Error::BadOverride { variable: "GCNRT_DEVICE_LIBS", path, problem });
    }
    let conda = conda_prefix(CONDA_NAME, CONDA_VERSION).ok().map(|prefix| prefix.join("lib"));
    [path_variable("ROCM_PATH"), Some("/opt/rocm".into()), conda]
        .into_iter()
        .flatten()
        .map(|root| root.join("amdgcn/bitcode"))
        .find(|dir| usable(dir))
        .ok_or_else(|| Error::Missing {
            what: "the ROCm device libraries".into(),
            package: Package::Conda { name: CONDA_NAME, version: CONDA_VERSION.into() },
        })
}

/// The math library, and the files that hold its settings for one processor and wave size.
pub(crate) fn math_libraries(processor: &Processor, wave64: bool) -> Result<Vec<PathBuf>> {
    let wave64 = wave64 || processor.default_wave() == WaveSize::Wave64;
    let dir = device_libraries()?;
    let names = [
        "ocml",
        "oclc_abi_version_600",
        "oclc_correctly_rounded_sqrt_on",
        "oclc_daz_opt_off",
        "oclc_finite_only_off",
        "oclc_unsafe_math_off",
        if wave64 { "oclc_wavefrontsize64_on" } else { "oclc_wavefrontsize64_off" },
        &format!("oclc_isa_version_{}", processor.name.trim_start_matches("gfx")),
    ];
    // Releases differ in their settings and processors. A link that needs an absent one names it.
    let files = names.iter().map(|name| dir.join(name).with_added_extension("bc"));
    Ok(files.filter(|file| file.is_file()).collect())
}
