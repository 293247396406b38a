//! `cargo xtask test`: every check that a change must pass.

use anyhow::{Result, bail};
use clap::{Parser, ValueEnum};
use harness::gcnrt::cargo;
use toolchain::process::run;
use toolchain::workspace::RUNTIME_CRATES;
use toolchain::{Rust, Workspace};

/// The example in Rust and `gcnrt new`'s template need `gcnrt`, so `cli`'s tests lint those.
const WORKSPACES: [&str; 3] = [".", "code-object/fuzz", "device-rtl/binutils"];

/// The crates beside the runtime that have code for the device alone.
const DEVICE_CRATES: [&str; 6] =
    ["device-libc", "c-math", "c-standard", "gcnrt-device", "conformance-kernels", "typed-kernels"];

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Step {
    /// rustfmt, shellcheck, and clippy for the host and the device
    Lint,
    /// rustdoc, with warnings denied
    Doc,
    /// `cargo test` on the workspace
    Unit,
    /// `gpu-test --spread`, and a sample of it with `--rocm`
    Conformance,
    /// `fuzz --seeds 0..16`, and the same with `--fortran`
    Fuzz,
    /// `bench --check`
    Baseline,
}

/// Runs the steps, or all if none is named. One that fails does not stop the others.
pub fn run_steps(workspace: &Workspace, steps: &[Step]) -> Result<()> {
    let steps = if steps.is_empty() { Step::value_variants() } else { steps };
    let (mut summary, mut failed) = (String::new(), false);
    for step in steps {
        let name = format!("{step:?}").to_lowercase();
        eprintln!("== {name}");
        let start = std::time::Instant::now();
        let outcome = step.run(workspace).inspect_err(|error| eprintln!("error: {error:#}"));
        let verdict = if outcome.is_ok() { "ok" } else { "FAILED" };
        summary += &format!("{name:12} {verdict:6} {:4} s\n", start.elapsed().as_secs());
        failed |= outcome.is_err();
    }
    print!("{summary}");
    if failed {
        bail!("some steps failed");
    }
    Ok(())
}

impl Step {
    fn run(self, workspace: &Workspace) -> Result<()> {
        let cargo = |subcommand| cargo(workspace, subcommand);
        match self {
            Self::Lint => {
                run(std::process::Command::new("shellcheck").arg(workspace.root.join(".ci/run")))?;
                for folder in WORKSPACES {
                    let manifest = format!("--manifest-path={folder}/Cargo.toml");
                    run(cargo("fmt").args([&manifest, "--all", "--check"]))?;
                    let all = [&manifest, "--workspace", "--all-targets", "--", "-Dwarnings"];
                    run(cargo("clippy").args(all))?;
                }
                device_clippy(workspace)
            }
            Self::Doc => {
                let mut doc = cargo("doc");
                Ok(run(doc.args(["--workspace", "--no-deps"]).env("RUSTDOCFLAGS", "-Dwarnings"))?)
            }
            Self::Unit => Ok(run(cargo("test").args(["--workspace", "--no-fail-fast"]))?),
            Self::Conformance => {
                conformance_runner::run(workspace, Parser::parse_from(["", "--spread"]))?;
                conformance_runner::run(
                    workspace,
                    Parser::parse_from(["", "--spread", "--rocm", "--sample=60"]),
                )
            }
            Self::Fuzz => {
                fuzzer::run(workspace, Parser::parse_from(["", "--seeds=0..16"]))?;
                fuzzer::run(workspace, Parser::parse_from(["", "--seeds=0..16", "--fortran"]))
            }
            Self::Baseline => bench_runner::run(workspace, Parser::parse_from(["", "--check"])),
        }
    }
}

pub fn device_clippy(workspace: &Workspace) -> Result<()> {
    let manifest = workspace.root.join("Cargo.toml");
    let mut clippy =
        Rust::find()?.device_cargo("clippy", &manifest, &workspace.device_target_dir())?;
    clippy
        .args(RUNTIME_CRATES.iter().chain(&DEVICE_CRATES).map(|name| format!("--package={name}")));
    Ok(run(clippy.args(["--", "-Dwarnings"]))?)
}
