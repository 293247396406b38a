//! From a Rust crate to finished device bitcode.
//!
//! 1. cargo compiles the crate with `core` and `alloc`, and merges them without optimising.
//! 2. `llvm-link` adds the crate's hand-written IR files.
//! 3. `opt` drops what is unused, and marks every function `convergent`.
//! 4. [`ir`] sets linkage, visibility and attributes, and removes the processor.
//! 5. `opt` simplifies. Unrolling and the rest wait for the final link, which knows the processor.

use std::fs;
use std::path::{Path, PathBuf};

use crate::ir::{self, Role};
use crate::process::{output, run};
use crate::{At, Llvm, Result, Rust, cache};

/// A `no_std` library crate to compile for the device.
#[derive(Clone, Debug)]
pub struct DeviceCrate {
    /// Its `Cargo.toml`.
    pub manifest: PathBuf,
    /// Files of LLVM IR to link in. Their definitions named `gcnrt.*` become internal.
    pub ir_files: Vec<PathBuf>,
    /// Who may see its definitions.
    pub role: Role,
    /// Whether to keep line tables.
    pub line_tables: bool,
}

impl DeviceCrate {
    /// A user's crate, with line tables and no IR files.
    pub fn program(manifest: impl Into<PathBuf>) -> Self {
        let manifest = manifest.into();
        Self { manifest, ir_files: Vec::new(), role: Role::Program, line_tables: true }
    }

    /// Builds the crate under `target_dir`, unless nothing has changed, and returns the path of
    /// bitcode that links for any processor and wave size.
    pub fn build(&self, llvm: &Llvm, rust: &Rust, target_dir: &Path) -> Result<PathBuf> {
        let manifest = self.manifest.canonicalize().at(&self.manifest)?;
        let name = manifest.parent().and_then(Path::file_name).unwrap_or("crate".as_ref());
        let dir = std::path::absolute(target_dir).at(target_dir)?.join("bitcode");
        let dir = dir.join(cache::digest((&manifest, self.line_tables)));
        let _lock = cache::lock(&dir)?;

        let merged = dir.join("rustc.bc");
        let mut cargo = rust.device_cargo("rustc", &manifest, target_dir)?;
        cargo.args(["--lib", "--crate-type=staticlib", "--"]);
        cargo.arg(format!("--emit=llvm-bc={}", merged.display()));
        run(cargo.args(self.line_tables.then_some("-Cdebuginfo=line-tables-only")))?;

        let sources = self.ir_files.iter().map(|path| fs::read_to_string(path).at(path));
        let sources = sources.collect::<Result<Vec<_>>>()?;
        let recipe = (include_str!("bitcode.rs"), include_str!("ir.rs"), llvm.version(), self.role);
        let finished = dir.join(name).with_added_extension("bc");
        cache::refresh(
            &finished,
            (fs::read(&merged).at(&merged)?, &sources, recipe),
            |finished| {
                let (linked, edited) = (dir.join("linked.bc"), dir.join("edited.ll"));
                let mut link = llvm.command("llvm-link")?;
                link.arg("--suppress-warnings"); // An IR file need not repeat the data layout.
                run(link.arg(&merged).args(&self.ir_files).arg("-o").arg(&linked))?;

                let mut opt = llvm.command("opt")?;
                opt.args(["-S", "-passes=globaldce,forceattrs", "-force-attribute=convergent"]);
                let text = output(opt.arg(&linked))?;
                let protected: Vec<_> =
                    sources.iter().flat_map(|s| ir::protected_symbols(s)).collect();
                fs::write(&edited, ir::finish(&text, self.role, &protected)).at(&edited)?;

                let mut opt = llvm.command("opt")?;
                run(opt.arg("-passes=thinlto-pre-link<O3>").arg(&edited).arg("-o").arg(finished))
            },
        )?;
        Ok(finished)
    }
}
