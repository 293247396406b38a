//! `gcnrt doctor`.

use std::path::PathBuf;
use std::process::ExitCode;

use gcnrt_abi::processor::Processor;
use toolchain::install::Package;
use toolchain::llvm::PARTS;
use toolchain::rocr::Rocr;
use toolchain::{Error, Llvm, Rust, host_runtime, rocm};

use crate::failure::{FAILED, Result};
use crate::{backend, embedded, terminal};

/// Fails only if C programs cannot be built and run.
pub fn run() -> Result<ExitCode> {
    let shown = |path: PathBuf| path.display().to_string();
    let llvm = Llvm::find().and_then(|llvm| {
        PARTS.iter().try_for_each(|(file, _)| llvm.file(file).map(drop))?;
        Ok(format!("{} in {}", llvm.version(), llvm.prefix().display()))
    });
    let flang = Llvm::find().and_then(|llvm| llvm.tool("flang")).map(shown);
    let libomp = Llvm::find().and_then(|llvm| host_runtime::folder(&llvm)).map(shown);
    let rust = Rust::find().and_then(|rust| {
        Ok(format!("{}, with sources in {}", rust.version(), rust.library_sources()?.display()))
    });
    let findings = [
        ("LLVM", None, llvm),
        ("math library", None, rocm::device_libraries().map(shown)),
        ("runtime", None, Llvm::find().and_then(|llvm| embedded::runtime(&llvm)).map(shown)),
        ("passes", None, Llvm::find().and_then(|llvm| embedded::plugin(&llvm)).map(shown)),
        ("simulator", None, embedded::simulator().map(shown)),
        ("host libomp", Some("the host's allocators and Fortran's `if`"), libomp),
        ("ROCr", Some("--rocm and HIP"), Rocr::for_simulation().map(|it| it.to_string())),
        ("flang", Some("Fortran"), flang),
        ("Rust", Some("Rust kernels"), rust),
    ];

    let (mut usable, gpu) = (true, backend::find_gpu()?);
    for (name, only_for, finding) in findings {
        match finding {
            Ok(found) => row("found", name, &found)?,
            Err(error) => {
                usable &= only_for.is_some();
                let need = only_for.map(|purpose| format!(" (needed only for {purpose})"));
                let first_line = error.to_string().lines().next().unwrap_or_default().to_owned();
                row("missing", name, &(first_line + &need.unwrap_or_default()))?;
                if let Some(remedy) = remedy(name, &error) {
                    row("", "", &format!("to get it: {remedy}"))?;
                }
            }
        }
    }
    if let Some(rocr) = Rocr::loaded().filter(|_| gpu.is_ok()).or_else(Rocr::installed) {
        let state = if rocr.is_supported() { "found" } else { "too old" };
        let limit = ["gfx90a", "gfx9-generic"]
            .into_iter()
            .find_map(|name| rocr.refusal(6, Processor::from_name(name)?))
            .map(|(why, _)| format!(" {why}"));
        let remedy = if rocr.needs_version_5() { ", so gcnrt builds v5" } else { "" };
        row(state, "ROCm", &format!("{rocr}{}{remedy}", limit.unwrap_or_default()))?;
    }
    match gpu {
        Ok(hsa) => {
            for device in hsa.devices() {
                row(
                    "found",
                    "GPU",
                    &format!("{}, {} compute units", device.target(), device.compute_units()),
                )?;
            }
        }
        Err(reason) => row("missing", "GPU", &format!("{reason}; programs will be simulated"))?,
    }
    Ok(if usable { ExitCode::SUCCESS } else { ExitCode::from(FAILED) })
}

fn remedy(name: &str, error: &Error) -> Option<String> {
    match (error.missing_package(), name, error) {
        (Some(package), ..) => Some(package.command_line()),
        (None, "Rust", _) => {
            Some(concat!("rustup default ", env!("CARGO_PKG_RUST_VERSION")).into())
        }
        (None, _, Error::WrongLlvm { .. }) => Some(Package::command_line(&Llvm::package())),
        _ => None,
    }
}

fn row(state: &str, name: &str, detail: &str) -> Result<()> {
    terminal::print(format!("{state:8} {name:13} {}", terminal::escape(detail)))
}
