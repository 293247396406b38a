//! From a Rust crate to finished device bitcode.
//!
//! 1. cargo compiles the crate with `core` and `alloc`, and merges them without optimising.
//! 2. `llvm-link` adds the crate's hand-written IR files, and for the runtime, what depends on LLVM's release.
//! 3. `opt` drops what is unused, and marks every function `convergent`.
//! 4. The plugin's `finish` passes set linkage, visibility and attributes, and remove the processor.
//! 5. `opt` simplifies. Unrolling and the rest wait for the final link, which knows the processor.

use std::fs;
use std::path::{Path, PathBuf};

use gcnrt_abi::hostcall::Client;
use gcnrt_abi::llvm::Release;

use crate::process::run;
use crate::{At, Llvm, Result, Rust, TRIPLE, cache};

/// Who may see a module's definitions.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq)]
pub enum Role {
    /// Part of the runtime. The host sees only what an IR file marks `protected`. A function
    /// outside OpenMP's and gcnrt's namespaces is weak, and gives way to a program's own.
    Runtime,
    /// A user's code. The host sees its kernels and its variables.
    Program,
}

impl Role {
    /// Steps 3 to 5.
    fn passes(self) -> [&'static str; 7] {
        let own = match self {
            // The archive must be right in a link without the plugin too.
            Self::Runtime => "gcnrt-runtime-symbols,gcnrt-write-back-wait",
            Self::Program => "gcnrt-program-symbols",
        };
        [
            "globaldce,forceattrs",
            "gcnrt-lds-statics",
            // In this order, so that what the first marks for inlining is left alone.
            "gcnrt-plain-panics,gcnrt-slow-paths",
            "gcnrt-section-attributes",
            "gcnrt-any-processor",
            own,
            "thinlto-pre-link<O3>",
        ]
    }
}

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
        rust.expect_readable_by(llvm)?;
        let manifest = self.manifest.canonicalize().at(&self.manifest)?;
        let name = manifest.parent().and_then(Path::file_name).unwrap_or("crate".as_ref());
        let dir = std::path::absolute(target_dir).at(target_dir)?.join("bitcode");
        let dir = dir.join(cache::digest((&manifest, self.line_tables)));
        let _lock = cache::lock(&dir)?;

        let merged = dir.join("rustc.bc");
        let mut cargo = rust.device_cargo("rustc", &manifest, target_dir)?;
        if self.role == Role::Runtime && self.line_tables {
            // The flag below reaches only the last crate.
            let setting = |name| {
                format!(r#"--config=profile.release.package.{name}.debug="line-tables-only""#)
            };
            cargo.args(["c-text", "device-rtl"].map(setting));
        }
        cargo.args(["--lib", "--crate-type=staticlib", "--"]);
        cargo.arg(format!("--emit=llvm-bc={}", merged.display()));
        run(cargo.args(self.line_tables.then_some("-Cdebuginfo=line-tables-only")))?;

        // rustc's work serves every release.
        let dir = dir.join(llvm.folder_name("finished"));
        fs::create_dir_all(&dir).at(&dir)?;
        let mut ir_files = self.ir_files.clone();
        if self.role == Role::Runtime {
            let path = dir.join("release.ll");
            fs::write(&path, release_ir(llvm.release(), &fs::read(&merged).at(&merged)?))
                .at(&path)?;
            ir_files.push(path);
        }
        let sources = ir_files.iter().map(|path| fs::read_to_string(path).at(path));
        let sources = sources.collect::<Result<Vec<_>>>()?;
        let plugin = llvm.plugin()?;
        let tools = (include_str!("bitcode.rs"), llvm.version(), fs::read(&plugin).at(&plugin)?);
        let inputs = (fs::read(&merged).at(&merged)?, &sources, self.role, tools);
        let finished = dir.join(name).with_added_extension("bc");
        cache::refresh(&finished, inputs, |finished| {
            let opt = |passes: &str, input: &Path, output: &Path| {
                let mut opt = llvm.command("opt")?;
                opt.arg("-load-pass-plugin").arg(&plugin).arg(format!("-mtriple={TRIPLE}"));
                opt.arg(format!("-passes={passes}")).arg("-force-attribute=convergent");
                run(opt.arg(input).arg("-o").arg(output))
            };
            let mut link = llvm.command("llvm-link")?;
            link.arg("--suppress-warnings").arg(&merged);
            for (number, source) in ir_files.iter().enumerate() {
                let noted = dir.join(format!("{number}.bc"));
                opt("gcnrt-note-protected", source, &noted)?;
                link.arg(noted);
            }
            let linked = dir.join("linked.bc");
            run(link.arg("-o").arg(&linked))?;
            opt(&self.role.passes().join(","), &linked, finished)
        })?;
        Ok(finished)
    }
}

/// The release's number, and its host-call client if `bitcode` names that. The client is not in `@llvm.used`, so
/// an image that makes no host call does not export it.
fn release_ir(release: &Release, bitcode: &[u8]) -> String {
    let (major, name, bytes) = (release.major, Client::SYMBOL, release.client.bytes);
    let mut ir = format!("define i32 @gcnrt.llvm_major() alwaysinline {{ ret i32 {major} }}\n");
    if bitcode.windows(name.len()).any(|it| it == name.as_bytes()) {
        ir += &format!(
            "@{name} = protected addrspace(1) externally_initialized global [{bytes} x i8] zeroinitializer, align 8\n"
        );
    }
    ir
}
