//! Finding the ROCm device libraries, which hold the math functions.

use std::path::{Path, PathBuf};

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
