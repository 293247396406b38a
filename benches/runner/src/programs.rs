//! The programs in `benches`, and the flags that each needs from any compiler.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use gcnrt_abi::processor::Processor;
use toolchain::{At, Workspace};

/// The workloads that have a twin in `benches/hand_written`.
pub const KERNELS: [&str; 5] = ["saxpy", "dot", "stencil", "collapse3", "row_sums"];

/// A program with one kernel. Except for those that are timed, it ends by printing `ok`.
#[derive(Clone, Debug)]
pub struct Program {
    pub name: String,
    pub source: PathBuf,
    pub flags: Vec<String>,
    /// Whether clang is kept from rewriting its generic kernel as SPMD.
    pub generic: bool,
    /// Whether its argument is the number of compute units.
    pub takes_units: bool,
}

impl Program {
    /// `benches/PATH.c`.
    pub fn new(workspace: &Workspace, path: &str) -> Self {
        Self {
            name: path.rsplit('/').next().unwrap_or(path).into(),
            source: workspace.root.join(format!("benches/{path}.c")),
            flags: Vec::new(),
            generic: false,
            takes_units: false,
        }
    }

    /// The Fortran version of a workload.
    pub fn fortran(workspace: &Workspace, workload: &str) -> Self {
        let source = workspace.root.join(format!("benches/fortran/{workload}.f90"));
        Self { source, ..Self::new(workspace, &format!("{workload}_fortran")) }
    }

    /// The twin of one of [`KERNELS`].
    pub fn hand_written(workspace: &Workspace, kernel: &str, processor: &Processor) -> Self {
        let wave = format!("-DWAVE={}", processor.default_wave().lanes());
        Self {
            name: format!("{kernel}_hand_written"),
            flags: vec!["-fopenmp-extensions".into(), wave],
            takes_units: true,
            ..Self::new(workspace, &format!("hand_written/{kernel}"))
        }
    }
}

/// Each program in `benches/workloads`, and `fork_join` again in generic mode.
pub fn workloads(workspace: &Workspace) -> Result<Vec<Program>> {
    let workload = |name: &str| Program::new(workspace, &format!("workloads/{name}"));
    let dir = workspace.root.join("benches/workloads");
    let files = fs::read_dir(&dir).at(&dir)?.flatten().map(|entry| entry.file_name());
    let mut workloads: Vec<_> =
        files.filter_map(|file| Some(workload(file.to_str()?.strip_suffix(".c")?))).collect();

    let flag = "-openmp-opt-disable-spmdization";
    let flags = ["-mllvm", flag, "-Xoffload-linker", &format!("-plugin-opt={flag}")];
    workloads.push(Program {
        name: "fork_join_generic".into(),
        flags: flags.map(String::from).into(),
        generic: true,
        ..workload("fork_join")
    });
    workloads.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(workloads)
}
