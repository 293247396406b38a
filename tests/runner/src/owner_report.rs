//! The one file that a GPU's owner sends us: versions, verdicts and kernel times.

use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};
use toolchain::process::output;
use toolchain::rocr::Rocr;
use toolchain::{Llvm, Workspace};

use super::report::Outcome;
use super::session::Session;

/// Where `--hardware` leaves it.
pub const DEFAULT_FILE: &str = "gcnrt-hardware.json";

/// The report of a run on a GPU, or beneath ROCr. `device` says which.
pub fn make(
    workspace: &Workspace,
    session: &Session,
    outcomes: &[Outcome],
    device: &str,
) -> Result<Value> {
    let said = |command: &mut Command| output(command).ok().map(|text| text.trim().to_owned());
    let read = |path: &str| std::fs::read_to_string(path).ok().map(|text| text.trim().to_owned());
    let rocr = if session.rocm { Rocr::for_simulation().ok() } else { Rocr::loaded() };
    let ran = |workload: &str| {
        let file = format!("workloads/{}.c", workload.trim_end_matches("_generic"));
        outcomes.iter().any(|it| it.name == file)
    };
    // The verdicts are worth having without the times, for which LLVM's runtime must be fetched.
    let times = bench_runner::kernel_times(
        workspace,
        &session.gcnrt,
        outcomes[0].config.target,
        session.rocm,
        ran,
    );
    Ok(json!({
        "device": device,
        "simulated": session.gpu.is_none(),
        "versions": {
            "gcnrt": said(&mut session.gcnrt.command("--version")),
            "commit": said(Command::new("git").arg("-C").arg(&workspace.root).args(["describe", "--always", "--dirty"])),
            "llvm": Llvm::find()?.version(),
            "rocr": rocr.map(|it| it.to_string()),
            "linux": read("/proc/sys/kernel/osrelease"),
            "amdgpu": read("/sys/module/amdgpu/version"),
        },
        "cases": Vec::from_iter(outcomes.iter().map(Outcome::to_json)),
        "kernel_seconds": times.map_or_else(|error| json!(format!("{error:#}")), |times| json!(times)),
    }))
}
