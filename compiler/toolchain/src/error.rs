use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

use gcnrt_abi::llvm::Supported;

use crate::install::Package;

/// The result of this crate's operations.
pub type Result<T> = std::result::Result<T, Error>;

/// Why something could not be found or built.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A tool or library is not installed.
    #[error("cannot find {what}")]
    Missing {
        /// What was looked for.
        what: String,
        /// The package that provides it.
        package: Package,
    },
    /// A compiler belongs to an LLVM release that is not supported.
    #[error(
        "{} is based on LLVM {found}, but gcnrt needs LLVM {Supported}\n  \
         the runtime is LLVM bitcode, and its entry points change between releases",
        program.display()
    )]
    WrongLlvm {
        /// The compiler.
        program: PathBuf,
        /// The version that it reports.
        found: String,
    },
    /// An environment variable names a place that does not hold what it should.
    #[error("{variable} is set to {}, which {problem}", path.display())]
    BadOverride {
        /// The variable.
        variable: &'static str,
        /// Its value.
        path: PathBuf,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// There is nowhere to keep downloaded and unpacked files.
    #[error("there is no cache folder: none of GCNRT_CACHE, XDG_CACHE_HOME and HOME is set")]
    NoCache,
    /// A program could not be started.
    #[error("cannot run {}: {cause}", program.display())]
    Spawn {
        /// The program.
        program: PathBuf,
        /// The operating system's reason.
        cause: io::Error,
    },
    /// A program ran and failed. It has written its own diagnostics to stderr.
    #[error("{} failed ({status})", program.display())]
    Failed {
        /// The program.
        program: PathBuf,
        /// How it ended.
        status: ExitStatus,
    },
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// The operating system's reason.
        cause: io::Error,
    },
}

impl Error {
    /// The package whose installation would mend this error.
    pub fn missing_package(&self) -> Option<&Package> {
        match self {
            Self::Missing { package, .. } => Some(package),
            _ => None,
        }
    }
}

/// Names the file that an I/O error is about.
pub trait At<T> {
    /// Turns an I/O error into [`Error::File`].
    fn at(self, path: impl AsRef<Path>) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: impl AsRef<Path>) -> Result<T> {
        self.map_err(|cause| Error::File { path: path.as_ref().into(), cause })
    }
}
