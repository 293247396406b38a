//! Building one workload, and counting what it holds and what it executes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use code_object::{CodeObject, ExecutionMode};
use gcnrt_abi::processor::TargetId;
use serde::{Deserialize, Serialize};
use toolchain::process::{output, run};
use toolchain::{At, Llvm};

use crate::gcnrt::Gcnrt;

/// The seed under which everything is counted.
const SEED: &str = "--seed=1";

/// A program in `benches/workloads`, and how it is built.
#[derive(Clone, Debug)]
pub struct Workload {
    pub name: String,
    pub source: PathBuf,
    /// Whether clang is kept from rewriting its generic kernel as SPMD.
    pub generic: bool,
}

/// What one build of a workload costs.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Figures {
    /// In the image, padding aside.
    pub static_instructions: u64,
    pub calls: u64,
    pub vgprs: u64,
    pub lds_bytes: u64,
    pub stack_bytes: u64,
    /// Waves per SIMD, in teams of the largest size that the kernel allows.
    pub occupancy: u64,
    pub instructions: u64,
    pub memory_operations: u64,
    pub atomics: u64,
    pub barriers: u64,
}

/// One entry of `gcnrt run --stats`.
#[derive(Deserialize)]
pub struct Launch {
    instructions: u64,
    memory_operations: u64,
    atomics: u64,
    barriers: u64,
    pub seconds: f64,
}

/// A runtime, and a processor to build workloads for.
pub struct Builder<'a> {
    pub gcnrt: &'a Gcnrt,
    pub target: TargetId,
    /// An archive to link in place of gcnrt's.
    pub runtime: Option<PathBuf>,
    pub dir: PathBuf,
}

impl Builder<'_> {
    pub fn program(&self, workload: &Workload) -> PathBuf {
        self.dir.join(&workload.name)
    }

    pub fn compile(&self, workload: &Workload) -> Result<PathBuf> {
        fs::create_dir_all(&self.dir).at(&self.dir)?;
        let mut cc = self.gcnrt.command("cc");
        cc.arg("-O3").arg(format!("--offload-arch={}", self.target)).arg(&workload.source);
        if workload.generic {
            let flag = "-openmp-opt-disable-spmdization";
            cc.args(["-mllvm", flag, "-Xoffload-linker"]).arg(format!("-plugin-opt={flag}"));
        }
        cc.envs(self.runtime.iter().map(|archive| ("GCNRT_RUNTIME", archive)));
        run(cc.arg("-o").arg(self.program(workload)))?;
        Ok(self.program(workload))
    }

    pub fn measure(&self, workload: &Workload) -> Result<Figures> {
        let measure = || {
            let program = self.compile(workload)?;
            let mut figures = self.static_figures(workload, &program)?;
            for launch in self.simulate(&program, SEED)? {
                figures.instructions += launch.instructions;
                figures.memory_operations += launch.memory_operations;
                figures.atomics += launch.atomics;
                figures.barriers += launch.barriers;
            }
            anyhow::Ok(figures)
        };
        measure().with_context(|| self.program(workload).display().to_string())
    }

    /// Runs a workload on the simulator with one more option.
    pub fn simulate(&self, program: &Path, option: &str) -> Result<Vec<Launch>> {
        #[derive(Deserialize)]
        struct Stats {
            launches: Vec<Launch>,
        }
        let stats = program.with_extension("json");
        let mut command = self.gcnrt.command("run");
        command.arg(format!("--simulate={}", self.target)).arg(option).arg("--stats").arg(&stats);
        expect_ok(command.arg(program))?;
        let Stats { launches } = serde_json::from_slice(&fs::read(&stats).at(&stats)?)?;
        ensure!(!launches.is_empty(), "no kernel was launched");
        Ok(launches)
    }

    fn static_figures(&self, workload: &Workload, program: &Path) -> Result<Figures> {
        let mut image = Vec::new();
        code_object::for_each_image(&fs::read(program).at(program)?, |found| {
            image = found.bytes().to_vec();
            Ok(())
        })?;
        let kernels = CodeObject::parse(&image)?.kernels;
        let [kernel] = &kernels[..] else { anyhow::bail!("a workload has one kernel") };
        let is_generic = kernel.execution_mode() == Some(ExecutionMode::Generic);
        ensure!(is_generic || !workload.generic, "the kernel is not in generic mode");

        let path = program.with_extension("hsaco");
        fs::write(&path, &image).at(&path)?;
        let listing = output(Llvm::find()?.command("llvm-objdump")?.arg("-d").arg(&path))?;
        let mnemonics =
            listing.lines().filter_map(|line| line.strip_prefix('\t')?.split_whitespace().next());
        let code: Vec<_> =
            mnemonics.filter(|name| !["s_nop", "s_code_end", "..."].contains(name)).collect();

        let resources = &kernel.resources;
        let usage = resources.usage(kernel.max_workgroup_size(), 0);
        Ok(Figures {
            static_instructions: code.len() as u64,
            calls: code.iter().filter(|name| name.starts_with("s_swappc")).count() as u64,
            vgprs: resources.vgprs.into(),
            lds_bytes: resources.lds_bytes.into(),
            stack_bytes: resources.stack_bytes.into(),
            occupancy: self.target.processor.occupancy(&usage).waves_per_simd.into(),
            ..Figures::default()
        })
    }
}

/// Runs a workload, which checks its own result.
pub fn expect_ok(command: &mut Command) -> Result<()> {
    let printed = output(command)?;
    ensure!(printed == "ok\n", "the workload printed {printed:?}");
    Ok(())
}
