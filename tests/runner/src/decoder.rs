//! Compares the simulator's decoder with LLVM's disassembler on all that a run has built.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use rayon::prelude::*;
use toolchain::process::{output, run};
use toolchain::{Rust, Workspace};

/// The files that one process is given.
const BATCH: usize = 50;

/// Returns the number of instructions in `files`, unless one is decoded differently.
pub fn compare(workspace: &Workspace, files: &[PathBuf]) -> Result<u64> {
    let (manifest, dir) =
        (workspace.root.join("simulator/Cargo.toml"), workspace.host_target_dir());
    run(Rust::find()?.cargo("build", &manifest, &dir).args(["--release", "--example=decoder"]))?;
    let counts = files.par_chunks(BATCH).map(|batch| -> Result<u64> {
        let report = output(Command::new(dir.join("release/examples/decoder")).args(batch));
        let report = report.context("the decoder disagrees with LLVM's disassembler")?;
        Ok(report.split(' ').next().unwrap_or_default().parse()?)
    });
    counts.sum()
}
