//! AMD's HSA runtime, ROCr: where it is, which release it is, and which code objects it loads.

use std::fmt;
use std::path::{Path, PathBuf};

use gcnrt_abi::processor::Processor;

use crate::install::{Package, conda_prefix};
use crate::process::path_variable;
use crate::{Error, Result};

pub(crate) const PACKAGE: &str = "rocr-runtime";
/// The release that is fetched where none is installed.
pub const CONDA_VERSION: &str = "6.3.3";
/// The name under which programs load it.
pub const LIBRARY: &str = "libhsa-runtime64.so.1";

// The library's minor versions, from which it loads each kind of code object.
const VERSION_5: u32 = 12;
const VERSION_6: u32 = 14;
const GENERIC: u32 = 15;

/// One copy of the library.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rocr {
    file: PathBuf,
    minor: u32,
}

impl Rocr {
    /// The one that `path` is, or is a link to. Its version is in its name.
    pub fn at(path: &Path) -> Option<Self> {
        let file = path.canonicalize().ok()?;
        let version = file.file_name()?.to_str()?.strip_prefix(LIBRARY)?;
        Some(Self { minor: version.split('.').nth(1)?.parse().ok()?, file })
    }

    /// That of `$ROCM_PATH`, else of `/opt/rocm`, else of the system's packages.
    pub fn installed() -> Option<Self> {
        let system =
            ["/opt/rocm/lib", "/usr/lib/x86_64-linux-gnu", "/usr/lib64"].map(PathBuf::from);
        let mut folders =
            path_variable("ROCM_PATH").map(|root| root.join("lib")).into_iter().chain(system);
        folders.find_map(|folder| Self::at(&folder.join(LIBRARY)))
    }

    /// The one that this process has opened.
    pub fn loaded() -> Option<Self> {
        let maps = std::fs::read("/proc/self/maps").ok()?;
        let maps = String::from_utf8_lossy(&maps);
        maps.lines()
            .filter(|line| line.contains(LIBRARY))
            .find_map(|line| Self::at(line[line.find('/')?..].as_ref()))
    }

    /// conda-forge's package of a ROCm release, in the cache.
    pub fn from_conda(version: &str) -> Result<Self> {
        Self::at(&conda_prefix(PACKAGE, version)?.join("lib").join(LIBRARY)).ok_or_else(|| {
            Error::Missing {
                what: format!("ROCm {version}'s HSA runtime"),
                package: Package::Conda { name: PACKAGE, version: version.into() },
            }
        })
    }

    /// The one to simulate beneath: the installed one if it is supported, else conda-forge's.
    pub fn for_simulation() -> Result<Self> {
        Self::installed()
            .filter(Self::is_supported)
            .map_or_else(|| Self::from_conda(CONDA_VERSION), Ok)
    }

    /// The folder that holds it, and the libraries that it needs.
    pub fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    /// Whether it is of ROCm 6.0 or later.
    pub fn is_supported(&self) -> bool {
        self.minor >= VERSION_5
    }

    /// Whether it loads code objects of version 5, but not of the compilers' own version.
    pub fn needs_version_5(&self) -> bool {
        (VERSION_5..VERSION_6).contains(&self.minor)
    }

    /// Why it cannot load a code object of this version for `processor`, and what to do about that.
    pub fn refusal(
        &self,
        version: u8,
        processor: &Processor,
    ) -> Option<(&'static str, &'static str)> {
        match self.minor {
            ..VERSION_5 => {
                Some(("is older than any that gcnrt supports", "install ROCm 6.0 or later"))
            }
            ..GENERIC if matches!(processor.name, "gfx950" | "gfx1153" | "gfx1154") => {
                Some(("does not know the code's processor", "install the latest ROCm"))
            }
            ..GENERIC if processor.is_generic() => Some((
                "cannot load code for a generic target",
                "build it for the GPU's own processor, or install ROCm 6.4",
            )),
            ..VERSION_6 if version > 5 => Some((
                "cannot load code object v6",
                "build it again on this machine or with -mcode-object-version=5, or install ROCm 6.2",
            )),
            _ => None,
        }
    }
}

impl fmt::Display for Rocr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let release = match self.minor {
            ..VERSION_5 => "5",
            VERSION_5 => "6.0",
            13 => "6.1",
            VERSION_6 => "6.2 or 6.3",
            _ => "6.4 or later",
        };
        write!(f, "ROCm {release} ({})", self.file.display())
    }
}

#[test]
fn each_release_loads_what_it_knows() {
    let folder = tempfile::tempdir().unwrap();
    for (version, loads) in [
        ("5.0", [false; 4]),
        ("13.60100", [true, false, false, false]),
        ("14.0", [true, true, false, false]),
        ("15.60402", [true; 4]),
    ] {
        let file = folder.path().join(format!("{LIBRARY}.{version}"));
        std::fs::write(&file, "").unwrap();
        let rocr = Rocr::at(&file).unwrap();
        assert_eq!(
            [(5, "gfx942"), (6, "gfx942"), (6, "gfx11-generic"), (6, "gfx950")].map(
                |(version, name)| rocr
                    .refusal(version, Processor::from_name(name).unwrap())
                    .is_none()
            ),
            loads,
            "{rocr}"
        );
    }
}
