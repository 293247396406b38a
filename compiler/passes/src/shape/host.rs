//! The host's IR for the file that is being compiled.
//!
//! clang drops some clauses from the device's code, and keeps them in the host's version of the same
//! region. It writes that first, and names the file on the device compiler's command line.

use std::ffi::OsStr;
use std::path::PathBuf;

use crate::ir::Module;

/// Where the host's IR is, if there is any.
pub struct HostFile(Option<PathBuf>);

impl HostFile {
    /// The file that a pass's argument names, or else the compiler's.
    pub fn find(argument: &OsStr) -> Self {
        let own = (!argument.is_empty()).then(|| argument.into());
        let mut rest = std::env::args_os().skip_while(|word| word != "-fopenmp-host-ir-file-path");
        Self(own.or_else(|| rest.nth(1)).map(PathBuf::from))
    }

    /// What `look` finds in the host's module. It is only read if it names one of `symbols`.
    pub fn consult<T>(
        &self,
        device: &Module,
        symbols: &[&str],
        look: impl FnOnce(&Module) -> Vec<T>,
    ) -> Vec<T> {
        let Some(path) = &self.0 else { return Vec::new() };
        let read = || {
            let bytes = std::fs::read(path).map_err(|why| why.to_string())?;
            let is_named =
                |symbol: &&str| memchr::memmem::find(&bytes, symbol.as_bytes()).is_some();
            if symbols.iter().any(is_named) { Module::parsed(&bytes, look) } else { Ok(Vec::new()) }
        };
        read().unwrap_or_else(|why| {
            device.error(&format!("cannot read the host's IR in {}: {why}", path.display()));
            Vec::new()
        })
    }
}
