//! Building gcnrt's own runtime archive, pass plugin and simulator library from its sources.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::llvm::{HEADERS, MLIR_API};
use crate::process::{path_variable, run};
use crate::{At, DeviceCrate, Driver, Error, Llvm, Result, Role, Rust, cache};

/// The name under which clang's driver links the device runtime.
pub const RUNTIME_FILE: &str = "libompdevice.a";
/// The name under which libomptarget opens HSA.
pub const SIMULATOR_FILE: &str = hsa_sys::LIBRARY_NAME;
/// The name of the simulated kernel driver, which is preloaded beneath AMD's HSA library.
pub const DRIVER_FILE: &str = "libgcnrt_kfd.so";
/// The name of the pass plugin.
pub const PLUGIN_FILE: &str = "libgcnrt_passes.so";
/// The name of the plugin for flang's MLIR, which lies beside the other.
pub const FLANG_PLUGIN_FILE: &str = "libgcnrt_flang.so";
/// The packages of the OpenMP runtime and of Fortran's library.
pub const RUNTIME_CRATES: [&str; 2] = ["device-rtl", "fortran-rtl"];
/// The members of the runtime archive. Each is the crate in its first folder, with the `*.ll` in the
/// `src/arch` of all its folders. The C library depends on the OpenMP runtime, and so carries it.
pub const ARCHIVE_MEMBERS: [&[&str]; 4] = [
    &["device-libs/libc", "device-rtl"],
    &["device-libs/libc/standard"],
    &["device-libs/libc/math"],
    &["device-libs/fortran"],
];

/// A checkout of gcnrt. Its products are rebuilt only when their sources have changed, and any
/// number of threads and processes may ask for them at once.
#[derive(Clone, Debug)]
pub struct Workspace {
    /// The folder of the workspace's `Cargo.toml`.
    pub root: PathBuf,
    /// Where the nested builds go.
    pub target_dir: PathBuf,
}

impl Workspace {
    /// The checkout that this crate was compiled from, building into `target/nested`.
    pub fn here() -> Self {
        let package = Path::new(env!("CARGO_MANIFEST_DIR"));
        let root = package.ancestors().nth(2).unwrap_or(package).to_owned();
        let target = path_variable("CARGO_TARGET_DIR").unwrap_or_else(|| root.join("target"));
        Self { root, target_dir: target.join("nested") }
    }

    /// The runtime archive: `$GCNRT_RUNTIME`, else [built](Self::build_runtime).
    pub fn runtime(&self) -> Result<PathBuf> {
        runtime_override()?.map_or_else(|| self.build_runtime(false), Ok)
    }

    /// The same for `llvm`.
    pub fn runtime_for(&self, llvm: &Llvm) -> Result<PathBuf> {
        runtime_override()?.map_or_else(|| self.build_runtime_for(llvm, false), Ok)
    }

    /// The simulator library: `$GCNRT_SIMULATOR`, else [built](Self::build_simulator).
    pub fn simulator(&self) -> Result<PathBuf> {
        simulator_override()?.map_or_else(|| self.build_simulator(), Ok)
    }

    /// The pass plugin: `$GCNRT_PLUGIN`, else [built](Self::build_plugin).
    pub fn plugin(&self) -> Result<PathBuf> {
        plugin_override()?.map_or_else(|| self.build_plugin(), Ok)
    }

    /// The same for `llvm`.
    pub fn plugin_for(&self, llvm: &Llvm) -> Result<PathBuf> {
        plugin_override()?.map_or_else(|| self.build_plugin_for(llvm), Ok)
    }

    /// Builds [`RUNTIME_FILE`] from [`ARCHIVE_MEMBERS`], for the LLVM that is [found](Llvm::find).
    pub fn build_runtime(&self, line_tables: bool) -> Result<PathBuf> {
        self.build_runtime_for(&Llvm::find()?, line_tables)
    }

    fn build_runtime_for(&self, llvm: &Llvm, line_tables: bool) -> Result<PathBuf> {
        let (llvm, rust) = (llvm.clone().with_plugin(self.plugin_for(llvm)?), Rust::find()?);
        let (mut members, mut contents) = (Vec::new(), Vec::new());
        for folders in ARCHIVE_MEMBERS {
            let ir =
                folders.iter().map(|folder| ir_files(&self.root.join(folder).join("src/arch")));
            let member = DeviceCrate {
                manifest: self.root.join(folders[0]).join("Cargo.toml"),
                ir_files: ir.collect::<Result<Vec<_>>>()?.concat(),
                role: Role::Runtime,
                line_tables,
            };
            let member = member.build(&llvm, &rust, &self.device_target_dir())?;
            contents.push(fs::read(&member).at(&member)?);
            members.push(member);
        }
        let name = if line_tables { "runtime-lines" } else { "runtime" };
        let dir = self.target_dir.join(llvm.folder_name(name));
        let _lock = cache::lock(&dir)?;
        let archive = dir.join(RUNTIME_FILE);
        cache::refresh(&archive, contents, |archive| {
            run(llvm.command("llvm-ar")?.arg("rcsD").arg(archive).args(&members))
        })?;
        self.place_host_objects(&archive)?;
        Ok(archive)
    }

    /// Builds [`SIMULATOR_FILE`], always optimised, in a folder that holds no other library.
    pub fn build_simulator(&self) -> Result<PathBuf> {
        self.build_door("simulator", ("libhsa_runtime64.so", SIMULATOR_FILE))
    }

    /// Builds [`DRIVER_FILE`] in the same way.
    pub fn build_kernel_driver(&self) -> Result<PathBuf> {
        self.build_door("driver", (DRIVER_FILE, DRIVER_FILE))
    }

    /// Both are always built together, so that their dependencies have the same features.
    fn build_door(&self, folder: &str, names: (&str, &str)) -> Result<PathBuf> {
        let target_dir = self.host_target_dir();
        let mut cargo = Rust::find()?.cargo("build", &self.root.join("Cargo.toml"), &target_dir);
        cargo.args(["--package=simulator-hsa", "--package=simulator-driver"]);
        self.build_libraries(cargo, &target_dir, folder, &[names])
    }

    /// Builds [`PLUGIN_FILE`] and [`FLANG_PLUGIN_FILE`] in one folder, always optimised, for the LLVM
    /// that is [found](Llvm::find). Returns the first.
    pub fn build_plugin(&self) -> Result<PathBuf> {
        self.build_plugin_for(&Llvm::find()?)
    }

    fn build_plugin_for(&self, llvm: &Llvm) -> Result<PathBuf> {
        llvm.file(HEADERS.0)?;
        llvm.file(MLIR_API.0)?;
        // A target directory of its own lets them be built at the same time as the simulator.
        let (manifest, target_dir) =
            (self.root.join("Cargo.toml"), self.target_dir.join(llvm.folder_name("passes")));
        let mut cargo = Rust::find()?.cargo("build", &manifest, &target_dir);
        cargo.env("GCNRT_LLVM", llvm.prefix());
        cargo.args(["--quiet", "--package=gcnrt-passes", "--package=gcnrt-flang"]);
        self.build_libraries(
            cargo,
            &target_dir,
            &llvm.folder_name("plugin"),
            &[FLANG_PLUGIN_FILE, PLUGIN_FILE].map(|it| (it, it)),
        )
    }

    /// Runs `cargo`, and copies each library that it has built in `target_dir` to `folder`, under a new
    /// name, if it has changed. Returns the last.
    fn build_libraries(
        &self,
        mut cargo: Command,
        target_dir: &Path,
        folder: &str,
        names: &[(&str, &str)],
    ) -> Result<PathBuf> {
        let (dir, mut library) = (self.target_dir.join(folder), PathBuf::new());
        let _lock = cache::lock(&dir)?;
        run(cargo.args(["--release", "--lib"]))?;
        for (built, name) in names {
            let built = target_dir.join("release").join(built);
            let bytes = fs::read(&built).at(built)?;
            library = dir.join(name);
            cache::refresh(&library, &bytes, |path| fs::write(path, &bytes).at(path))?;
        }
        Ok(library)
    }

    /// A driver that links this checkout's [runtime](Self::runtime), and loads its plugin.
    pub fn driver(&self) -> Result<Driver> {
        Ok(Driver {
            llvm: Llvm::find()?.with_plugin(self.plugin()?),
            runtime_dir: self.runtime()?.with_file_name(""),
            include_dir: self.root.join("device-rtl/include"),
            device_objects: Vec::new(),
        })
    }

    /// The target directory of the optimised simulator.
    pub fn host_target_dir(&self) -> PathBuf {
        self.target_dir.join("host")
    }

    /// The target directory that this checkout's device builds share, so that `core` is built once.
    pub fn device_target_dir(&self) -> PathBuf {
        self.target_dir.join("device")
    }
}

/// The archive that `$GCNRT_RUNTIME` names, if it is set.
pub fn runtime_override() -> Result<Option<PathBuf>> {
    file_override("GCNRT_RUNTIME", RUNTIME_FILE, "is not a file named libompdevice.a")
}

/// The library that `$GCNRT_SIMULATOR` names, if it is set.
pub fn simulator_override() -> Result<Option<PathBuf>> {
    file_override("GCNRT_SIMULATOR", SIMULATOR_FILE, "is not a file named libhsa-runtime64.so")
}

/// The plugin that `$GCNRT_PLUGIN` names, if it is set.
pub fn plugin_override() -> Result<Option<PathBuf>> {
    file_override("GCNRT_PLUGIN", PLUGIN_FILE, "is not a file named libgcnrt_passes.so")
}

/// The archive and the simulator are searched for by name, so under another name a different file would be used.
fn file_override(
    variable: &'static str,
    name: &str,
    problem: &'static str,
) -> Result<Option<PathBuf>> {
    match path_variable(variable) {
        Some(path) if !path.is_file() || !path.ends_with(name) => {
            Err(Error::BadOverride { variable, path, problem })
        }
        path => Ok(path),
    }
}

fn ir_files(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    if dir.is_dir() {
        for entry in fs::read_dir(dir).at(dir)? {
            files.push(entry.at(dir)?.path());
        }
    }
    files.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    files.sort();
    Ok(files)
}
