//! Finding the Rust compiler, and running cargo for the device or inside another cargo.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::install::{Package, conda_prefix, has_conda};
use crate::llvm::release_of;
use crate::process::output;
use crate::{Error, Llvm, Result, TRIPLE};

/// rustc's flags for every crate in a device build.
const DEVICE_FLAGS: [&str; 5] = [
    // Any real processor would fix the wave size.
    "-Ctarget-cpu=generic-hsa",
    // Stop at bitcode: many intrinsics have no instruction on that placeholder.
    "-Clinker-plugin-lto",
    // Jump threading copies a barrier into both arms of a branch, where a wave that takes both
    // would meet it twice. This stops rustc's own pass.
    "-Zmir-enable-passes=-JumpThreading",
    // LLVM's passes would do the same, since rustc does not mark functions `convergent`. They run
    // later, once `bitcode` has mended that.
    "-Cno-prepopulate-passes",
    // Equal functions would become aliases, which clang's OpenMP optimiser does not recognise.
    "-Zmerge-functions=disabled",
];

/// Where `rust-src` puts `core` and `alloc`, under its prefix.
const LIBRARY_SOURCES: &str = "lib/rustlib/src/rust/library";

/// The Rust toolchain that runs this process's cargo, or else the one on the `PATH`.
#[derive(Clone, Debug)]
pub struct Rust {
    version: String,
    llvm_major: u32,
    sysroot: PathBuf,
}

impl Rust {
    /// Finds rustc, and refuses one that is not based on a supported LLVM.
    pub fn find() -> Result<Self> {
        let rustc = PathBuf::from(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
        let about = output(Command::new(&rustc).arg("-vV"))?;
        let field = |name| about.lines().find_map(|line| line.strip_prefix(name));
        let release = release_of(&rustc, field("LLVM version: ").unwrap_or("of no known version"))?;
        let sysroot = output(Command::new(&rustc).args(["--print", "sysroot"]))?;
        Ok(Self {
            version: field("release: ").unwrap_or_default().into(),
            llvm_major: release.major,
            sysroot: sysroot.trim_end_matches('\n').into(),
        })
    }

    /// rustc's version, such as `1.95.0`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// Fails if `llvm` is older than rustc's own, and so cannot be expected to read its bitcode.
    pub(crate) fn expect_readable_by(&self, llvm: &Llvm) -> Result<()> {
        if llvm.release().major >= self.llvm_major {
            return Ok(());
        }
        Err(Error::Missing {
            what: format!("LLVM {}, to read what Rust {} writes", self.llvm_major, self.version),
            package: Llvm::package_of(self.llvm_major),
        })
    }

    /// The folder of `core` and `alloc`: the toolchain's own, else conda-forge's in the cache.
    pub fn library_sources(&self) -> Result<PathBuf> {
        let name = "rust-src";
        [Some(self.sysroot.clone()), conda_prefix(name, &self.version).ok()]
            .into_iter()
            .flatten()
            .map(|root| root.join(LIBRARY_SOURCES))
            .find(|library| library.join("core/Cargo.toml").is_file())
            .ok_or_else(|| Error::Missing {
                what: format!("the library sources (rust-src) of Rust {}", self.version),
                package: match has_conda() {
                    true => Package::Conda { name, version: self.version.clone() },
                    false => Package::Rustup(name),
                },
            })
    }

    /// `cargo SUBCOMMAND` on one manifest with a target directory of its own, free of the flags and
    /// wrappers that an outer cargo hands to its build scripts.
    pub fn cargo(&self, subcommand: &str, manifest: &Path, target_dir: &Path) -> Command {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.arg(subcommand).arg("--manifest-path").arg(manifest);
        cargo.arg("--target-dir").arg(target_dir);
        for (name, _) in env::vars_os() {
            let inherited = ["CARGO_BUILD_", "CARGO_PROFILE_", "CARGO_FEATURE_", "CLIPPY_"];
            if inherited.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                cargo.env_remove(name);
            }
        }
        // Empty values also override what a configuration file says.
        for name in ["CARGO_ENCODED_RUSTFLAGS", "RUSTC_WRAPPER", "RUSTC_WORKSPACE_WRAPPER"] {
            cargo.env(name, "");
        }
        cargo.env("CARGO_BUILD_BUILD_DIR", target_dir);
        cargo
    }

    /// [`cargo`](Self::cargo) for the device, with `core` and `alloc` built from source.
    pub fn device_cargo(
        &self,
        subcommand: &str,
        manifest: &Path,
        target_dir: &Path,
    ) -> Result<Command> {
        let mut cargo = self.cargo(subcommand, manifest, target_dir);
        cargo.args(["--release", "--target", TRIPLE, "-Zbuild-std=core,alloc"]);
        cargo.env("RUSTC_BOOTSTRAP", "1");
        // cargo has no supported way to be told of sources outside the sysroot.
        let sources = self.library_sources()?;
        if sources != self.sysroot.join(LIBRARY_SOURCES) {
            cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", sources);
        }
        cargo.env("CARGO_ENCODED_RUSTFLAGS", DEVICE_FLAGS.join("\x1f"));
        cargo.env("CARGO_PROFILE_RELEASE_LTO", "fat");
        cargo.env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1");
        cargo.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "3");
        cargo.env("CARGO_PROFILE_RELEASE_DEBUG", "false");
        cargo.env("CARGO_PROFILE_RELEASE_PANIC", "abort");
        Ok(cargo)
    }
}

#[test]
fn cargo_finds_the_sysroots_sources_by_itself() {
    let sysroot = tempfile::tempdir().unwrap();
    let core = sysroot.path().join(LIBRARY_SOURCES).join("core");
    std::fs::create_dir_all(&core).unwrap();
    std::fs::write(core.join("Cargo.toml"), "").unwrap();
    let rust = Rust { sysroot: sysroot.path().into(), ..Rust::find().unwrap() };
    let cargo = rust.device_cargo("build", "Cargo.toml".as_ref(), "target".as_ref()).unwrap();
    assert!(!cargo.get_envs().any(|(name, _)| name.to_string_lossy().starts_with("__CARGO")));
}
