//! The packages that provide what gcnrt needs, and the commands that install them.

use std::ffi::OsString;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use crate::process::{shell_words, which};
use crate::{Result, cache};

/// Something to install.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Package {
    /// Debian packages.
    Debian(Vec<&'static str>),
    /// A conda-forge package, kept in the [cache](cache::dir). Only ROCm's runtimes come with their dependencies.
    Conda {
        /// Its name.
        name: &'static str,
        /// Its version, or the start of it.
        version: String,
    },
    /// A component of the Rust toolchain.
    Rustup(&'static str),
}

impl Package {
    /// The command that installs it, through `sudo` where that is needed.
    pub fn command(&self) -> Result<Vec<OsString>> {
        let words = |words: &[&str]| words.iter().map(OsString::from).collect::<Vec<_>>();
        Ok(match self {
            Self::Debian(names) => {
                [apt_get(), words(&["install", "-y", "--no-install-recommends"]), words(names)]
                    .concat()
            }
            Self::Conda { name, version } => [
                words(&["micromamba", "create", "-qy"]),
                words(if name.contains("-runtime") { &[] } else { &["--no-deps"] }),
                words(&["-c", "conda-forge", "-p"]),
                vec![conda_prefix(name, version)?.into(), format!("{name}={version}").into()],
            ]
            .concat(),
            Self::Rustup(name) => words(&["rustup", "component", "add", name]),
        })
    }

    /// [`command`](Self::command), as it would be typed.
    pub fn command_line(&self) -> String {
        self.command().map_or_else(|error| error.to_string(), shell_words)
    }
}

/// `apt-get`, behind `sudo` unless this process is root's.
pub fn apt_get() -> Vec<OsString> {
    let root = std::fs::metadata("/proc/self").is_ok_and(|process| process.uid() == 0);
    ["sudo", "apt-get"].iter().skip(root.into()).map(OsString::from).collect()
}

/// Whether conda-forge packages can be installed here.
pub fn has_conda() -> bool {
    which("micromamba").is_some()
}

/// Where a [`Package::Conda`] is installed.
pub fn conda_prefix(name: &str, version: &str) -> Result<PathBuf> {
    Ok(cache::dir()?.join(format!("{name}-{version}")))
}
