//! Builds the files that the binary carries: the device runtime, the plugins, the simulator's
//! libraries, and the sources that a Rust project needs.
//!
//! `GCNRT_RUNTIME`, `GCNRT_PLUGIN` and `GCNRT_SIMULATOR` name ready files to carry instead.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, value};
use toolchain::workspace::{
    ARCHIVE_MEMBERS, FLANG_PLUGIN_FILE, plugin_override, runtime_override, simulator_override,
};
use toolchain::{At, Result, Workspace, cache};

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
    // Building the runtime takes the plugin, and mostly one core.
    std::thread::scope(|scope| {
        let simulator = scope.spawn(|| workspace.simulator());
        let plugin = workspace.plugin()?;
        embed("GCNRT_FLANG_PLUGIN", None, &[], Ok(plugin.with_file_name(FLANG_PLUGIN_FILE)))?;
        embed("GCNRT_PLUGIN", plugin_override()?, &PLUGIN_SOURCES, Ok(plugin))?;
        embed(
            "GCNRT_RUNTIME",
            runtime_override()?,
            &ARCHIVE_MEMBERS.concat(),
            workspace.runtime(),
        )?;
        embed(
            "GCNRT_FORTRAN_HOST",
            None,
            &["device-libs/fortran/host"],
            workspace.build_fortran_host(),
        )?;
        embed("GCNRT_HOST_MENDS", None, &["compiler/host-mends"], workspace.build_host_mends())?;
        let simulator = simulator.join().expect("building does not panic");
        embed("GCNRT_SIMULATOR", simulator_override()?, &SIMULATOR_SOURCES, simulator)?;
        embed("GCNRT_KERNEL_DRIVER", None, &SIMULATOR_SOURCES, workspace.build_kernel_driver())
    })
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
