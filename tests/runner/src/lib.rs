//! `cargo xtask gpu-test`: the conformance suite, on a GPU or on the simulator.

mod decoder;
mod directives;
mod kernels;
mod matrix;
mod owner_report;
mod programs;
mod report;
mod session;

use std::fs;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use gcnrt_abi::processor::TargetId;
use harness::gcnrt::{Gcnrt, target_dir};
use harness::gpu;
use host_loader::parse_seconds;
use rayon::prelude::*;
use toolchain::process::output;
use toolchain::rocr::Rocr;
use toolchain::workspace::{plugin_override, runtime_override};
use toolchain::{At, Llvm, Workspace, cache};

use self::directives::Directives;
use self::matrix::{Config, Matrix};
use self::report::{Outcome, Problem, Stage};
use self::session::Session;

/// The folders of this repository's programs, each after the prefix of its cases' names.
const SUITES: [(&str, &str); 2] = [("openmp", "tests/openmp"), ("workloads", "benches/workloads")];

/// The options of `cargo xtask gpu-test`.
#[derive(clap::Parser)]
#[command(group = clap::ArgGroup::new("beneath_rocr").args(["hardware", "rocm"]))]
pub struct Args {
    /// Run only the cases whose names contain one of these
    filters: Vec<String>,
    /// Leave out the cases whose names contain this
    #[arg(long, value_name = "TEXT")]
    skip: Vec<String>,
    #[command(flatten)]
    matrix: Matrix,
    /// Fail unless there is a GPU to run on
    #[arg(long, conflicts_with_all = ["simulate", "rocm", "check", "seeds", "spread", "all"])]
    hardware: bool,
    /// Simulate even if there is a GPU
    #[arg(long)]
    simulate: bool,
    /// Simulate the kernel driver, beneath AMD's own HSA runtime
    #[arg(long)]
    rocm: bool,
    /// Simulate, and look for races and other faults that hardware may hide
    #[arg(long)]
    check: bool,
    /// Simulate each case under the seeds from 1 to N
    #[arg(long, value_name = "N")]
    seeds: Option<NonZero<u16>>,
    /// The time limit for each run
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = parse_seconds)]
    timeout: Duration,
    /// Run the self-checking programs under this folder instead. Those that the compiler itself
    /// cannot build are counted apart, and are no failure
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Leave out the programs that have no `target` directive
    #[arg(long)]
    target_only: bool,
    /// Pass only the programs that print this
    #[arg(long, value_name = "TEXT", requires = "dir")]
    stdout_has: Vec<String>,
    /// Run only N of the selected cases, the same ones each time
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// More compiler flags, split as a shell would
    #[arg(long, allow_hyphen_values = true)]
    flags: Vec<String>,
    /// The number of cases to run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write versions, verdicts and the workloads' kernel times, for the project's maintainers [default with --hardware: gcnrt-hardware.json]
    #[arg(long, value_name = "FILE", requires = "beneath_rocr")]
    report: Option<PathBuf>,
    /// Print the selected cases instead of running them
    #[arg(long)]
    list: bool,
}

/// Something that can be built and run in any configuration.
trait Case: Sync {
    fn name(&self) -> &str;
    /// Cases of one family share their builds, so `--spread` gives them the same configurations.
    fn family(&self) -> &str {
        self.name()
    }
    fn directives(&self) -> &Directives;
    /// Whether its compiler has the options for `config`.
    fn can_be_built(&self, config: &Config) -> bool;
    /// Builds it and runs it under each of the session's seeds. An error is the harness's own.
    fn run(&self, session: &Session, config: Config) -> Result<Option<Problem>>;
}

/// Runs the cases that `args` select, and fails unless all pass.
pub fn run(workspace: &Workspace, mut args: Args) -> Result<()> {
    let gpu = choose_gpu(&args)?;
    if let Some(gpu) = gpu.filter(|_| args.matrix.arch.is_empty()) {
        args.matrix.arch.push(gpu.processor.into());
    }
    let (cases, unfit) = select(workspace, &args, gpu.is_some())?;
    if !unfit.is_empty() {
        let modes = [
            (args.check, "under --check"),
            (gpu.is_some(), "on a GPU"),
            (args.rocm, "under --rocm"),
            (!args.flags.is_empty(), "with these flags"),
        ];
        let mode = Vec::from_iter(modes.iter().filter(|it| it.0).map(|it| it.1)).join(" or ");
        eprintln!("{} cases say that they cannot run {mode}: {}", unfit.len(), unfit.join(", "));
    }
    let mut jobs = Vec::new();
    for case in &cases {
        let configs = args.matrix.configs(case.family(), case.directives()).into_iter();
        jobs.extend(configs.filter(|c| case.can_be_built(c)).map(|c| (case, c)));
    }
    if args.rocm {
        let rocr = harness::setup::provide(Rocr::for_simulation)?;
        // What was asked for by name is run, and refused.
        let all = jobs.len();
        jobs.retain(|(_, it)| {
            args.matrix.arch.contains(&it.target) || rocr.refusal(5, it.target.processor).is_none()
        });
        if jobs.len() < all {
            eprintln!(
                "{} runs are left out, since {rocr} cannot load their code",
                all - jobs.len()
            );
        }
    }
    ensure!(!jobs.is_empty(), "no case is selected");
    if args.list {
        jobs.iter().for_each(|(case, config)| println!("{} [{config}]", case.name()));
        return Ok(());
    }
    let report = args.report.clone().or(args.hardware.then(|| owner_report::DEFAULT_FILE.into()));
    for path in args.junit.iter().chain(&report) {
        // An unwritable file should not cost a whole run.
        fs::write(path, "").at(path)?;
    }

    let session = start_session(workspace, &args, gpu)?;
    let finished = AtomicUsize::new(0);
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(args.jobs.map_or(0, NonZero::get)).build()?;
    let outcomes = jobs.par_iter().with_max_len(1).map(|&(case, config)| {
        let start = Instant::now();
        let problem = case.run(&session, config)?;
        let excluded =
            args.dir.is_some() && problem.as_ref().is_some_and(|p| p.stage == Stage::Compile);
        let outcome =
            Outcome { name: case.name().into(), config, time: start.elapsed(), problem, excluded };
        let position = finished.fetch_add(1, Ordering::Relaxed) + 1;
        eprintln!("[{position}/{}] {}", jobs.len(), outcome.progress());
        Ok(outcome)
    });
    let outcomes = pool.install(|| outcomes.collect::<Result<Vec<_>>>())?;

    let simulator = if args.rocm { "on the simulator, beneath ROCr" } else { "on the simulator" };
    let device = gpu.map_or(simulator.into(), |gpu| format!("on a {gpu} GPU"));
    if let Some(path) = &args.junit {
        fs::write(path, report::junit(&outcomes, &device)?).at(path)?;
    }
    println!("{}", report::summary(&outcomes, &device));
    if let Some(path) = &report {
        fs::write(
            path,
            format!("{:#}\n", owner_report::make(workspace, &session, &outcomes, &device)?),
        )
        .at(path)?;
        eprintln!("wrote {}", path.display());
    }
    if args.matrix.spread || args.matrix.all {
        let files = Vec::from_iter(session.built.into_inner().expect("a case panicked"));
        let count = pool.install(|| decoder::compare(workspace, &files))?;
        eprintln!("the decoder agrees with LLVM on {count} instructions in {} files", files.len());
    }
    ensure!(!outcomes.iter().any(Outcome::failed), "some cases failed");
    ensure!(outcomes.iter().any(Outcome::passed), "no case could be built");
    Ok(())
}

/// The GPU to run on, unless there is none or the options need the simulator.
fn choose_gpu(args: &Args) -> Result<Option<TargetId>> {
    let Matrix { arch, spread, all, .. } = &args.matrix;
    if args.simulate || args.rocm || args.check || args.seeds.is_some() || *spread || *all {
        return Ok(None);
    }
    let found = gpu::first().and_then(|gpu| match arch.iter().find(|arch| !gpu.runs(arch)) {
        Some(other) => bail!("the GPU is a {gpu}, which cannot run code for {other}"),
        None => Ok(gpu),
    });
    if args.hardware { found.map(Some).context("--hardware") } else { Ok(found.ok()) }
}

type Cases = Vec<Box<dyn Case>>;

/// The cases to run, and the names of those that were asked for but cannot run in this way.
fn select(workspace: &Workspace, args: &Args, on_gpu: bool) -> Result<(Cases, Vec<String>)> {
    let mut programs = Vec::new();
    match &args.dir {
        Some(dir) => {
            ensure!(dir.is_dir(), "{} is not a folder", dir.display());
            programs = programs::find(dir, "", directives::Origin::Foreign)?;
            programs.iter_mut().for_each(|program| program.expect_output(&args.stdout_has));
        }
        None => {
            for (prefix, dir) in SUITES {
                programs.extend(programs::find(
                    &workspace.root.join(dir),
                    prefix,
                    directives::Origin::Ours,
                )?);
            }
        }
    }
    programs.retain(|program| !args.target_only || program.has_target_directive());
    let mut cases: Vec<_> = programs.into_iter().map(|p| Box::new(p) as Box<dyn Case>).collect();

    let (mut unfit, major) = (Vec::new(), Llvm::find()?.release().major);
    let mut wanted = |name: &str, directives: &Directives| {
        let mentions = |texts: &[String]| texts.iter().any(|text| name.contains(text));
        let named = (args.filters.is_empty() || mentions(&args.filters))
            && !mentions(&args.skip)
            && directives.is_for(major);
        let mut flags = args.flags.iter().flat_map(|line| line.split_whitespace());
        let objects = flags.any(|flag| directives.not_with.iter().any(|own| own == flag));
        let fits = !(objects
            || on_gpu && directives.simulator_only
            || args.check && directives.no_check
            || args.rocm && directives.no_rocm);
        unfit.extend((named && !fits).then(|| name.to_owned()));
        named && fits
    };
    cases.retain(|case| wanted(case.name(), case.directives()));
    let kernels = match &args.dir {
        Some(dir) => kernels::find(workspace, dir, "", wanted)?,
        None => kernels::find(workspace, &workspace.root.join("tests/kernels"), "kernels", wanted)?,
    };
    cases.extend(kernels.into_iter().map(|kernels| Box::new(kernels) as Box<dyn Case>));
    if let Some(count) = args.sample {
        cases.sort_by_cached_key(|case| cache::digest(case.name()));
        cases.truncate(count);
    }
    Ok((cases, unfit))
}

fn start_session(workspace: &Workspace, args: &Args, gpu: Option<TargetId>) -> Result<Session> {
    let gcnrt = Gcnrt::get(workspace)?;
    let mut flags = Vec::new();
    for line in &args.flags {
        flags.extend(shlex::split(line).context("--flags: a quote is not closed")?);
    }
    let build_digest = match args.dir.is_none() && flags.is_empty() {
        true => build_inputs_digest(workspace, &gcnrt)?,
        // What other people's programs and flags include is unknown, so no build is reused.
        false => cache::digest(SystemTime::now()),
    };
    Ok(Session {
        gcnrt,
        gpu,
        rocm: args.rocm,
        check: args.check,
        seeds: args.seeds,
        timeout: args.timeout,
        flags,
        build_digest,
        built: Default::default(),
        work_dir: target_dir(workspace).join("gpu-test"),
    })
}

/// A digest of all that goes into this repository's programs, besides each one's source.
fn build_inputs_digest(workspace: &Workspace, gcnrt: &Gcnrt) -> Result<String> {
    // The flags name the embedded runtime, plugin and header by their digests.
    let mut inputs = vec![output(&mut gcnrt.command("flags"))?, Llvm::find()?.version().into()];
    // Some flags depend on the command line.
    inputs.push(include_str!("../../../compiler/toolchain/src/driver.rs").into());
    inputs.push(include_str!("../../../compiler/toolchain/src/errata.rs").into());
    for file in [runtime_override()?, plugin_override()?].into_iter().flatten() {
        inputs.push(cache::digest(fs::read(&file).at(&file)?));
    }
    for (_, dir) in SUITES {
        inputs.push(programs::shared_files_digest(&workspace.root.join(dir))?);
    }
    Ok(cache::digest(inputs))
}
