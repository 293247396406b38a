//! Building one program, and counting what it holds and what it executes.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use code_object::{CodeObject, ExecutionMode, Resources};
use gcnrt_abi::processor::TargetId;
use harness::finished::Finished;
use harness::gcnrt::Gcnrt;
use serde::{Deserialize, Serialize};
use toolchain::process::{output, run};
use toolchain::{At, Llvm};

use super::peer::Peer;
use super::programs::Program;

/// The seed under which everything is counted.
pub const SEED: &str = "--seed=1";
pub const LEVEL: &str = "-O3";
/// The longest run takes a few seconds.
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// What one build of a program costs.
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

/// A run that ended well.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Measurement {
    pub figures: Figures,
    /// What the program printed before `ok`.
    pub printed: String,
}

/// How a kernel kept its program from finishing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum Failure {
    Trap,
    Fault,
    Hang,
}

impl Failure {
    /// `None` if the run went well, or if no kernel is to blame.
    fn of(run: &Finished) -> Option<Self> {
        match run.status {
            None => Some(Self::Hang),
            Some(status) if status.success() => None,
            Some(_) if run.stderr.contains("the simulator does not implement") => None,
            Some(_) if run.stderr.contains("the kernel aborted") => Some(Self::Trap),
            Some(_) if run.stderr.contains("error: kernel `") => Some(Self::Fault),
            Some(_) => None,
        }
    }

    pub fn verb(self) -> &'static str {
        match self {
            Self::Trap => "traps",
            Self::Fault => "faults",
            Self::Hang => "hangs",
        }
    }
}

pub type Outcome = Result<Measurement, Failure>;

/// One entry of `gcnrt run --stats`.
#[derive(Deserialize)]
pub struct Launch {
    instructions: u64,
    memory_operations: u64,
    atomics: u64,
    barriers: u64,
    pub seconds: f64,
}

/// A compiler, and a processor to build programs for.
pub struct Builder<'a> {
    pub gcnrt: &'a Gcnrt,
    /// Compiles in place of `gcnrt cc`.
    pub peer: Option<&'a Peer>,
    pub target: TargetId,
    pub dir: PathBuf,
}

/// A program that is ready to run.
pub struct Built<'a> {
    builder: &'a Builder<'a>,
    takes_units: bool,
    pub path: PathBuf,
    pub resources: Resources,
    /// Those of the image. Nothing is executed yet.
    pub figures: Figures,
}

impl Builder<'_> {
    pub fn compile(&self, program: &Program) -> Result<PathBuf> {
        fs::create_dir_all(&self.dir).at(&self.dir)?;
        let path = self.dir.join(&program.name);
        let compiler =
            if program.source.extension().is_some_and(|it| it == "f90") { "fc" } else { "cc" };
        let mut cc = self.peer.map_or_else(|| Ok(self.gcnrt.command(compiler)), Peer::clang)?;
        cc.arg(LEVEL).arg(format!("--offload-arch={}", self.target)).args(&program.flags);
        run(cc.arg(&program.source).arg("-o").arg(&path))
            .with_context(|| format!("cannot build {}", path.display()))?;
        Ok(path)
    }

    /// Compiles a program and reads its image.
    pub fn build(&self, program: &Program) -> Result<Built<'_>> {
        let (path, name) = (self.compile(program)?, &program.name);
        let mut image = Vec::new();
        code_object::for_each_image(&fs::read(&path).at(&path)?, |found| {
            image = found.bytes().to_vec();
            Ok(())
        })?;
        let kernels = CodeObject::parse(&image)?.kernels;
        let [kernel] = &kernels[..] else { bail!("{name} has {} kernels, not one", kernels.len()) };
        let is_generic = kernel.execution_mode() == Some(ExecutionMode::Generic);
        ensure!(is_generic || !program.generic, "{name}'s kernel is not in generic mode");

        let object = path.with_extension("hsaco");
        fs::write(&object, &image).at(&object)?;
        let listing = output(Llvm::find()?.command("llvm-objdump")?.arg("-d").arg(&object))?;
        let mnemonics =
            listing.lines().filter_map(|line| line.strip_prefix('\t')?.split_whitespace().next());
        let code: Vec<_> =
            mnemonics.filter(|name| !["s_nop", "s_code_end", "..."].contains(name)).collect();

        let resources = kernel.resources;
        let usage = resources.usage(kernel.max_workgroup_size(), 0);
        let figures = Figures {
            static_instructions: code.len() as u64,
            calls: code.iter().filter(|name| name.starts_with("s_swappc")).count() as u64,
            vgprs: resources.vgprs.into(),
            lds_bytes: resources.lds_bytes.into(),
            stack_bytes: resources.stack_bytes.into(),
            occupancy: self.target.processor.occupancy(&usage).waves_per_simd.into(),
            ..Figures::default()
        };
        Ok(Built { builder: self, takes_units: program.takes_units, path, resources, figures })
    }
}

impl Built<'_> {
    /// Counts a run on this many compute units, which must end well.
    pub fn measure(&self, units: u32) -> Result<Measurement> {
        self.count(&self.run(units, SEED)?)
    }

    /// Counts a run in which the kernel may fail.
    pub fn attempt(&self, units: u32) -> Result<Outcome> {
        let run = self.run(units, SEED)?;
        Failure::of(&run).map_or_else(|| self.count(&run).map(Ok), |failure| Ok(Err(failure)))
    }

    /// The launches of a run with this option in place of the seed.
    pub fn simulate(&self, units: u32, option: &str) -> Result<Vec<Launch>> {
        let run = self.run(units, option)?;
        before_ok(&run)?;
        self.launches()
    }

    fn run(&self, units: u32, option: &str) -> Result<Finished> {
        let mut command = self.builder.gcnrt.command("run");
        command.arg(format!("--simulate={}", self.builder.target)).arg(option);
        command.arg(format!("--compute-units={units}")).arg("--stats").arg(self.stats());
        command.arg(&self.path).args(self.takes_units.then(|| units.to_string()));
        Finished::run(&command, TIME_LIMIT)
    }

    fn count(&self, run: &Finished) -> Result<Measurement> {
        let (printed, mut figures) = (before_ok(run)?.into(), self.figures);
        for launch in self.launches()? {
            figures.instructions += launch.instructions;
            figures.memory_operations += launch.memory_operations;
            figures.atomics += launch.atomics;
            figures.barriers += launch.barriers;
        }
        Ok(Measurement { figures, printed })
    }

    fn stats(&self) -> PathBuf {
        self.path.with_extension("json")
    }

    /// Those of the last run.
    fn launches(&self) -> Result<Vec<Launch>> {
        #[derive(Deserialize)]
        struct Stats {
            launches: Vec<Launch>,
        }
        let path = self.stats();
        let Stats { launches } = serde_json::from_slice(&fs::read(&path).at(&path)?)?;
        ensure!(!launches.is_empty(), "{} launched no kernel", self.path.display());
        Ok(launches)
    }
}

/// What a program printed, if it found its own result right.
fn before_ok(run: &Finished) -> Result<&str> {
    let printed = run.stdout.strip_suffix("ok\n").filter(|_| run.succeeded());
    let how = Failure::of(run).map_or("fails", Failure::verb);
    printed.map(str::trim_end).with_context(|| format!("a program {how}\n{}", run.transcript()))
}

#[cfg(test)]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;

    use super::*;

    #[test]
    fn only_a_kernels_own_failure_sets_a_workload_apart() {
        let failure = |status: Option<i32>, stderr: &str| {
            let (status, stderr) = (status.map(ExitStatus::from_raw), stderr.into());
            Failure::of(&Finished { line: String::new(), status, stdout: String::new(), stderr })
        };
        assert_eq!(failure(None, ""), Some(Failure::Hang));
        for (stderr, expected) in [
            ("error: kernel `k`: trap 2: the kernel aborted", Some(Failure::Trap)),
            ("error: kernel `k`: stack overflow: write of 4 bytes", Some(Failure::Fault)),
            ("error: kernel `k`: the simulator does not implement GDS", None),
            ("dot.c:15: expected sum == expected", None),
        ] {
            assert_eq!(failure(Some(6), stderr), expected, "{stderr}");
        }
    }
}
