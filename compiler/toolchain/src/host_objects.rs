//! gcnrt's code in the host's program, which lies beside the runtime archive: the host's half of Fortran's input and
//! output, and the mends for libomptarget.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use gcnrt_abi::fortran::{IS_LINKED_SYMBOL, MARK, MARK_SYMBOL};

use crate::errata::{DEVICELESS_CALLBACK, FORKED_CHILD, PACKED_FIRSTPRIVATES, TEARDOWN_LEAKS};
use crate::process::run;
use crate::{At, Driver, Llvm, Result, Rust, Workspace, cache};

/// The name of the object for Fortran.
pub const FORTRAN_HOST_FILE: &str = "gcnrt_fortran_host.o";
/// The name of the mends. They are an archive, so a link may name them twice.
pub const HOST_MENDS_FILE: &str = "libgcnrt_host.a";

/// The functions of libomptarget that the mends come before.
const WRAPPED: [&str; 7] = [
    "__tgt_register_lib",
    "__tgt_unregister_lib",
    "__tgt_register_rpc_callback",
    "__tgt_target_kernel",
    "__tgt_target_data_begin_mapper",
    "__tgt_target_data_end_mapper",
    "__tgt_target_data_update_mapper",
];

impl Workspace {
    /// Builds [`FORTRAN_HOST_FILE`], always optimised.
    pub fn build_fortran_host(&self) -> Result<PathBuf> {
        self.build_host_object("device-libs/fortran/host", FORTRAN_HOST_FILE)
    }

    /// Builds [`HOST_MENDS_FILE`], always optimised.
    pub fn build_host_mends(&self) -> Result<PathBuf> {
        let object = self.build_host_object("compiler/host-mends", "gcnrt_host.o")?;
        let (archive, llvm) = (object.with_file_name(HOST_MENDS_FILE), Llvm::find()?);
        let _lock = cache::lock(&object.with_file_name(""))?;
        cache::refresh(&archive, fs::read(&object).at(&object)?, |archive| {
            run(llvm.command("llvm-ar")?.arg("rcsD").arg(archive).arg(&object))
        })?;
        Ok(archive)
    }

    fn build_host_object(&self, folder: &str, name: &str) -> Result<PathBuf> {
        let dir = self.target_dir.join("host-objects");
        let _lock = cache::lock(&dir)?;
        let object = std::path::absolute(&dir).at(&dir)?.join(name);
        let manifest = self.root.join(folder).join("Cargo.toml");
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

    /// Builds both, and copies each beside the runtime `archive` if it has changed.
    pub(crate) fn place_host_objects(&self, archive: &Path) -> Result<()> {
        for built in [self.build_fortran_host()?, self.build_host_mends()?] {
            let bytes = fs::read(&built).at(&built)?;
            let copy = archive.with_file_name(built.file_name().unwrap_or_default());
            cache::refresh(&copy, &bytes, |path| fs::write(path, &bytes).at(path))?;
        }
        Ok(())
    }
}

impl Driver {
    /// What puts the mends between a program and libomptarget, unless one is switched off or the runtime has none
    /// beside it.
    pub(crate) fn host_mend_flags(&self) -> Vec<OsString> {
        let archive = self.runtime_dir.join(HOST_MENDS_FILE);
        let is_off = [DEVICELESS_CALLBACK, FORKED_CHILD, PACKED_FIRSTPRIVATES, TEARDOWN_LEAKS]
            .iter()
            .any(|it| self.llvm.disabled().contains(it));
        if is_off || !archive.is_file() {
            return Vec::new();
        }
        // The archive comes before the objects that need it, which GNU ld would not look back from.
        let wraps = WRAPPED.map(|name| format!(",--wrap={name}")).concat();
        vec![
            format!("-Wl,--undefined=__wrap_{}{wraps}", WRAPPED[0]).into(),
            "-Xlinker".into(),
            archive.into(),
        ]
    }

    /// What a Fortran program's link needs besides the [other flags](Self::link_flags): the object, and in
    /// each image the symbols that go with it. A runtime that has no such object beside it needs nothing.
    pub fn fortran_link_flags(&self) -> Result<Vec<OsString>> {
        let Some([object, symbols]) = self.fortran_files()? else { return Ok(Vec::new()) };
        Ok(vec!["-Xlinker".into(), object.into(), "-Xoffload-linker".into(), symbols.into()])
    }

    /// That object, and the bitcode with those symbols.
    pub fn fortran_files(&self) -> Result<Option<[PathBuf; 2]>> {
        let object = self.runtime_dir.join(FORTRAN_HOST_FILE);
        if !object.is_file() {
            return Ok(None);
        }
        let symbols = self.llvm.assemble(&format!(
            "@{} = protected addrspace(1) constant i64 {MARK}\n\
             @{IS_LINKED_SYMBOL} = hidden addrspace(1) constant i8 1",
            MARK_SYMBOL.to_string_lossy()
        ))?;
        Ok(Some([object, symbols]))
    }
}
