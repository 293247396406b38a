//! Builds the files that the binary carries: the device runtime, the plugins, the simulator's
//! libraries, and the sources that a Rust project needs.
//!
//! There is a runtime and a pair of plugins for each LLVM whose headers are installed. `GCNRT_RUNTIME`, `GCNRT_PLUGIN`
//! and `GCNRT_SIMULATOR` name ready files to carry instead, and then only the LLVM that is found is served.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, value};
use toolchain::workspace::{
    ARCHIVE_MEMBERS, FLANG_PLUGIN_FILE, plugin_override, runtime_override, simulator_override,
};
use toolchain::{At, Llvm, Result, Workspace, cache};

/// The folders that the simulator library is built from.
const SIMULATOR_SOURCES: [&str; 3] = ["code-object/src", "host-loader/hsa-sys", "simulator"];

/// Those of the plugins.
const PLUGIN_SOURCES: [&str; 4] =
    ["compiler/errata", "compiler/flang/src", "compiler/passes/src", "compiler/plugin"];

/// The crates that `gcnrt new` copies into a project.
const LIBRARIES: [&str; 6] = [
    "abi",
    "code-object",
    "device-libs/rust",
    "device-libs/rust/macros",
    "host-loader",
    "host-loader/hsa-sys",
];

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

    let table = out_dir.join("libraries.rs");
    fs::write(&table, format!("&{:?}", libraries(&workspace.root)?)).at(&table)?;

    let depend = |name, ready: Option<PathBuf>, sources: &[&str]| {
        println!("cargo::rerun-if-env-changed={name}");
        match ready {
            Some(file) => watch(&file),
            None => {
                sources.iter().chain(&["abi"]).for_each(|dir| watch(&workspace.root.join(dir)));
            }
        }
    };
    let embed = |name, ready, sources: &[&str], file: &PathBuf| -> Result<()> {
        depend(name, ready, sources);
        println!("cargo::rustc-env=EMBEDDED_{name}={}", file.display());
        println!("cargo::rustc-env=EMBEDDED_{name}_DIGEST={}", digest(&[file])?);
        Ok(())
    };
    println!("cargo::rerun-if-env-changed=GCNRT_LLVM");
    depend("GCNRT_PLUGIN", plugin_override()?, &PLUGIN_SOURCES);
    depend("GCNRT_RUNTIME", runtime_override()?, &ARCHIVE_MEMBERS.concat());
    // Building the runtime takes the plugin, and mostly one core.
    std::thread::scope(|scope| {
        let simulator = scope.spawn(|| workspace.simulator());
        let host = [workspace.build_fortran_host()?, workspace.build_host_mends()?];
        embed("GCNRT_FORTRAN_HOST", None, &["device-libs/fortran/host"], &host[0])?;
        embed("GCNRT_HOST_MENDS", None, &["compiler/host-mends"], &host[1])?;
        let table = out_dir.join("releases.rs");
        fs::write(&table, releases(&workspace, &host)?).at(&table)?;
        let simulator = simulator.join().expect("building does not panic")?;
        embed("GCNRT_SIMULATOR", simulator_override()?, &SIMULATOR_SOURCES, &simulator)?;
        embed("GCNRT_KERNEL_DRIVER", None, &SIMULATOR_SOURCES, &workspace.build_kernel_driver()?)
    })
}

/// The source of a slice with an `embedded::ForRelease` for each LLVM that is served. Each runtime is unpacked beside `host`.
fn releases(workspace: &Workspace, host: &[PathBuf; 2]) -> Result<String> {
    let mut served = Llvm::all_to_build_for()?;
    if plugin_override()?.or(runtime_override()?).is_some() {
        served.truncate(1);
    }
    let mut rows = String::new();
    for llvm in &served {
        let passes = workspace.plugin_for(llvm)?;
        let (flang, runtime) =
            (passes.with_file_name(FLANG_PLUGIN_FILE), workspace.runtime_for(llvm)?);
        rows += &format!(
            "ForRelease {{ major: {}, runtime: include_bytes!({runtime:?}), runtime_digest: {:?}, \
             passes: include_bytes!({passes:?}), flang: include_bytes!({flang:?}), plugins_digest: {:?} }},",
            llvm.release().major,
            digest(&[&runtime, &host[0], &host[1]])?,
            digest(&[&passes, &flang])?,
        );
    }
    Ok(format!("&[{rows}]"))
}

fn digest(files: &[&PathBuf]) -> Result<String> {
    let contents = files.iter().map(|file| fs::read(file).at(file));
    Ok(cache::digest(contents.collect::<Result<Vec<_>>>()?))
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

/// The path and text of each file in a workspace of [`LIBRARIES`] alone, without their tests.
fn libraries(root: &Path) -> Result<Vec<(PathBuf, String)>> {
    let mut pending = vec!["LICENSE-APACHE".into(), "LICENSE-MIT".into(), "rustfmt.toml".into()];
    pending.push(PathBuf::from("Cargo.toml"));
    pending.extend(
        LIBRARIES
            .iter()
            .flat_map(|dir| ["Cargo.toml", "src"].map(|part| Path::new(dir).join(part))),
    );
    let mut files = Vec::new();
    while let Some(name) = pending.pop() {
        let path = root.join(&name);
        watch(&path);
        if path.is_dir() {
            for entry in fs::read_dir(&path).at(&path)? {
                pending.push(name.join(entry.at(&path)?.file_name()));
            }
        } else if name.ends_with("Cargo.toml") {
            files.push((name, pruned(&fs::read_to_string(&path).at(&path)?)));
        } else {
            files.push((name, fs::read_to_string(&path).at(&path)?));
        }
    }
    files.sort();
    Ok(files)
}

/// A manifest that names no crate of ours but those.
fn pruned(manifest: &str) -> String {
    let mut manifest: DocumentMut = manifest.parse().expect("cargo has read it");
    manifest.remove("dev-dependencies");
    if let Some(workspace) = manifest.get_mut("workspace") {
        workspace["members"] = value(Array::from_iter(LIBRARIES));
        let dependencies = workspace["dependencies"].as_table_mut().expect("it is a table");
        dependencies.retain(|_, dependency| {
            let path = dependency.get("path").and_then(|path| path.as_str());
            path.is_none_or(|path| LIBRARIES.contains(&path))
        });
    }
    manifest.to_string()
}
