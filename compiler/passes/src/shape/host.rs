//! The host's IR for the file that is being compiled.
//!
//! clang drops some clauses from the device's code, and keeps them in the host's version of the same
//! region. It writes that first, and names the file on the device compiler's command line.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use crate::ir::Module;

/// Where the host's IR is, if there is any.
pub struct HostFile(Option<PathBuf>);

impl HostFile {
    /// The file that a pass's argument names, or else the compiler's.
    pub fn find(argument: &OsStr) -> Self {
        let own = (!argument.is_empty()).then(|| argument.into());
        let named = || value_of("-fopenmp-host-ir-file-path").map(PathBuf::from);
        Self(own.or_else(named).or_else(saved_file))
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

fn value_of(option: &str) -> Option<OsString> {
    std::env::args_os().skip_while(|word| word != option).nth(1)
}

/// With `-save-temps` the passes get a command of their own, which reads `NAME-openmp-TRIPLE-GFX.tmp.bc`.
fn saved_file() -> Option<PathBuf> {
    let input = std::env::args_os().last()?.into_string().ok()?;
    let (name, _) = input.strip_suffix(".tmp.bc")?.rsplit_once("-openmp-amdgcn")?;
    Some(format!("{name}-host-{}.bc", value_of("-aux-triple")?.to_str()?).into())
}
