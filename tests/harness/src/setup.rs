//! Installing what is missing, and saying so first.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use toolchain::install::{Package, apt_get, conda_prefix, has_conda};
use toolchain::llvm::package_for;
use toolchain::process::{run, shell_words};
use toolchain::{LLVM_MAJOR, Llvm, Rust, cache, host_runtime, rocm};

/// A file, by its path from LLVM's prefix or the root or by its name on the `PATH`, and the Debian
/// package that provides it.
type Need = (&'static str, &'static str);

/// The Fortran compiler.
pub const FLANG: Need = ("bin/flang", "flang-22");

/// What `cargo xtask test` needs.
pub const FOR_TESTS: [Need; 13] = [
    FLANG,
    ("cmake", "cmake"),
    ("make", "make"),
    ("ninja", "ninja-build"),
    ("python3", "python3"),
    ("lib/clang/22/include/sanitizer/asan_interface.h", "libclang-rt-22-dev"),
    ("mpirun", "openmpi-bin"),
    ("/usr/lib/x86_64-linux-gnu/openmpi/include/mpi.h", "libopenmpi-dev"),
    ("chromium", "chromium"),
    ("shellcheck", "shellcheck"),
    ("rocminfo", "rocminfo"),
    ("/usr/include/hip/hip_runtime.h", "libamdhip64-dev"),
    ("/usr/include/rocprim/rocprim.hpp", "librocprim-dev"),
];

/// Installs what building gcnrt and running C programs need, and `extra`.
pub fn install_missing(extra: &[Need]) -> Result<()> {
    let llvm = Llvm::find().ok();
    let asked = std::env::var("GCNRT_LLVM").ok().and_then(|it| it.parse().ok());
    let major = llvm.as_ref().map(|it| it.release().major).or(asked).unwrap_or(LLVM_MAJOR);
    let in_release = |file: &str| file.replace(&format!("/{LLVM_MAJOR}/"), &format!("/{major}/"));
    // LLVM's prefix has a folder called `cmake`.
    let present = |file: &str| match file.contains('/') {
        true => llvm.as_ref().is_some_and(|llvm| llvm.file(&in_release(file)).is_ok()),
        false => toolchain::process::which(file).is_some(),
    };
    let wanted = toolchain::llvm::PARTS
        .iter()
        .chain([&toolchain::llvm::HEADERS, &toolchain::llvm::MLIR_API])
        .chain(extra);
    let missing = wanted.filter(|(file, _)| !present(file));
    let debian: Vec<_> = missing.map(|part| package_for(part.1, major)).collect();
    if !debian.is_empty() {
        install(&Package::Debian(debian))?;
    }
    let mut findings = vec![Rust::find()?.library_sources(), rocm::device_libraries()];
    if has_conda() {
        findings.push(host_runtime::folder(&Llvm::find()?));
    }
    for found in findings {
        let Err(error) = found else { continue };
        let Some(package) = error.missing_package() else { return Err(error.into()) };
        install(package)?;
    }
    Ok(())
}

/// Installs those that are not on the `PATH`. Each is in the Debian package of its name.
pub fn install_programs(names: &[&'static str]) -> Result<()> {
    let missing = names.iter().copied().filter(|name| toolchain::process::which(name).is_none());
    let missing = Vec::from_iter(missing);
    if missing.is_empty() { Ok(()) } else { install(&Package::Debian(missing)) }
}

/// What `find` finds, once the package that it lacks has been installed.
pub fn provide<T>(find: impl Fn() -> toolchain::Result<T>) -> Result<T> {
    // Tests ask from several threads and processes at once.
    let _lock = cache::lock(&cache::dir()?.join("fetching-rocr"))?;
    if let Some(package) = find().as_ref().err().and_then(toolchain::Error::missing_package) {
        install(package)?;
    }
    Ok(find()?)
}

/// The folder of conda-forge's `libamdhip64.so`. Debian's is too old for the code that LLVM 22 writes.
pub fn hip_runtime() -> toolchain::Result<PathBuf> {
    let (name, version) = ("hip-runtime-amd", toolchain::rocr::CONDA_VERSION);
    let folder = conda_prefix(name, version)?.join("lib");
    folder.join("libamdhip64.so").is_file().then_some(folder).ok_or_else(|| {
        toolchain::Error::Missing {
            what: "HIP's runtime".into(),
            package: Package::Conda { name, version: version.into() },
        }
    })
}

/// The folder of conda-forge's Meson, for `PYTHONPATH`. Debian 12's knows neither flang nor clang's version of OpenMP.
pub fn meson() -> toolchain::Result<PathBuf> {
    let (name, version) = ("meson", "1.12.0");
    let folder = conda_prefix(name, version)?;
    folder.join("mesonbuild").is_dir().then_some(folder).ok_or_else(|| toolchain::Error::Missing {
        what: "Meson".into(),
        package: Package::Conda { name, version: version.into() },
    })
}

/// Runs `apt-get update`.
pub fn update_package_lists() -> Result<()> {
    announce_and_run(&[apt_get(), vec!["update".into()]].concat())
}

fn install(package: &Package) -> Result<()> {
    if matches!(package, Package::Debian(_)) {
        update_package_lists()?;
    }
    announce_and_run(&package.command()?)
}

fn announce_and_run(words: &[OsString]) -> Result<()> {
    eprintln!("installing what is missing: {}", shell_words(words));
    run(Command::new(&words[0]).args(&words[1..]).stdout(std::io::stderr()))
        .context("the installation failed")
}
