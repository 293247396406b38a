//! The host's half of Fortran's input and output: an object that lies beside the runtime archive.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use gcnrt_abi::fortran::{IS_LINKED_SYMBOL, MARK, MARK_SYMBOL};

use crate::process::run;
use crate::{At, Driver, Result, Rust, Workspace, cache};

/// The name of the object.
pub const FORTRAN_HOST_FILE: &str = "gcnrt_fortran_host.o";

impl Workspace {
    /// Builds [`FORTRAN_HOST_FILE`], always optimised.
    pub fn build_fortran_host(&self) -> Result<PathBuf> {
        let dir = self.target_dir.join("fortran-host");
        let _lock = cache::lock(&dir)?;
        let object = std::path::absolute(&dir).at(&dir)?.join(FORTRAN_HOST_FILE);
        let manifest = self.root.join("device-libs/fortran/host/Cargo.toml");
        let mut cargo = Rust::find()?.cargo("rustc", &manifest, &dir);
        // The whole-program optimiser leaves one object, with no name that could clash with another Rust library's.
        cargo
            .env("CARGO_PROFILE_RELEASE_LTO", "fat")
            .env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1");
        cargo
            .env("CARGO_PROFILE_RELEASE_PANIC", "abort")
            .env("CARGO_PROFILE_RELEASE_DEBUG", "false");
        cargo.args(["--quiet", "--release", "--lib", "--crate-type=staticlib", "--"]);
        run(cargo.arg(format!("--emit=obj={}", object.display())))?;
        Ok(object)
    }

    /// Builds it, and copies it beside the runtime `archive` if it has changed.
    pub(crate) fn place_fortran_host(&self, archive: &Path) -> Result<()> {
        let built = self.build_fortran_host()?;
        let bytes = fs::read(&built).at(&built)?;
        let copy = archive.with_file_name(FORTRAN_HOST_FILE);
        cache::refresh(&copy, &bytes, |path| fs::write(path, &bytes).at(path))
    }
}

impl Driver {
    /// What a Fortran program's link needs besides the [other flags](Self::link_flags): the object, and in
    /// each image the symbols that go with it. A runtime that has no such object beside it needs nothing.
    pub fn fortran_link_flags(&self) -> Result<Vec<OsString>> {
        let object = self.runtime_dir.join(FORTRAN_HOST_FILE);
        if !object.is_file() {
            return Ok(Vec::new());
        }
        let symbols = self.llvm.assemble(&format!(
            "@{} = protected addrspace(1) constant i64 {MARK}\n\
             @{IS_LINKED_SYMBOL} = hidden addrspace(1) constant i8 1",
            MARK_SYMBOL.to_string_lossy()
        ))?;
        let mut for_host = OsString::from("-Wl,");
        for_host.push(object);
        Ok(vec![for_host, "-Xoffload-linker".into(), symbols.into()])
    }
}
