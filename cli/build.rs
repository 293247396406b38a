//! Builds the files that the binary carries: the device runtime and the simulator library.
//!
//! `GCNRT_RUNTIME` and `GCNRT_SIMULATOR` name ready files to carry instead.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use toolchain::workspace::{RUNTIME_CRATES, runtime_override, simulator_override};
use toolchain::{At, Result, Workspace, cache};

/// The folders that the simulator library is built from.
const SIMULATOR_SOURCES: [&str; 3] = ["hsa-sys", "simulator", "simulator-hsa"];

fn main() {
    if let Err(error) = build() {
        println!("cargo::error={}", error.to_string().replace('\n', ";"));
        if let Some(package) = error.missing_package() {
            println!("cargo::error=to get it: {}", package.command_line());
        }
    }
}

fn build() -> Result<()> {
    // OUT_DIR is TARGET/PROFILE/build/PACKAGE/out. Every profile shares the nested builds.
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let target_dir = out_dir.ancestors().nth(4).unwrap_or(&out_dir).join("nested");
    let workspace = Workspace { target_dir, ..Workspace::here() };

    let watch = |path: &Path| println!("cargo::rerun-if-changed={}", path.display());
    let embed = |name, ready: Option<PathBuf>, sources: &[&str], built: Result<PathBuf>| {
        println!("cargo::rerun-if-env-changed={name}");
        match ready {
            Some(file) => watch(&file),
            None => {
                sources.iter().chain(&["abi"]).for_each(|dir| watch(&workspace.root.join(dir)));
            }
        }
        let file = built?;
        let digest = cache::digest(fs::read(&file).at(&file)?);
        println!("cargo::rustc-env=EMBEDDED_{name}={}", file.display());
        println!("cargo::rustc-env=EMBEDDED_{name}_DIGEST={digest}");
        Ok(())
    };
    embed("GCNRT_RUNTIME", runtime_override()?, &RUNTIME_CRATES, workspace.runtime())?;
    embed("GCNRT_SIMULATOR", simulator_override()?, &SIMULATOR_SOURCES, workspace.simulator())
}
