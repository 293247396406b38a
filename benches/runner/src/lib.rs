//! `cargo xtask bench`: what kernels cost with gcnrt, by hand, and with LLVM 22's runtime.

mod aims;
mod baseline;
mod chart;
mod cold_paths;
mod comparison;
mod fortran;
mod markdown;
mod measure;
mod model;
mod peer;
mod peer_sources;
mod programs;
mod reference;
mod release;
mod session;
mod slowdown;
mod symbols;
mod tables;
mod timing;

use std::fs;

use anyhow::{Result, bail, ensure};
use gcnrt_abi::processor::TargetId;
use harness::gcnrt::Gcnrt;
use harness::gpu;
use rayon::prelude::*;
use toolchain::{At, Workspace, default_target};

use self::programs::Program;
use self::session::Session;
pub use self::timing::KernelTime;

const CHART: &str = "docs/performance.svg";

const PROCESSORS: [&str; 3] = ["gfx90a", "gfx942", "gfx1100"];
/// The simulator's own number of compute units, at which the baseline is kept.
const DEFAULT_UNITS: u32 = 8;
/// On the larger device, an MI210's, a thread has few iterations to spread its set-up over.
const UNITS: [u32; 2] = [DEFAULT_UNITS, 104];

// What a filter can select besides workloads.
const SHORT_LOOP: &str = "short_loop";
const FORTRAN: &str = "fortran";
const COLD_PATHS: &str = "cold_paths";
const SYMBOLS: &str = "symbols";
const TIMINGS: &str = "timings";

/// The options of `cargo xtask bench`.
#[derive(clap::Parser)]
pub struct Args {
    /// Measure only what has one of these in its name: workloads, short_loop, fortran, cold_paths, symbols, timings
    filters: Vec<String>,
    /// The processor [default: gfx90a, gfx942 and gfx1100]. Leaves out the timings unless they are named
    #[arg(long, value_name = "GFX")]
    arch: Option<TargetId>,
    /// Only check gcnrt's figures against benches/baseline-MAJOR.json
    #[arg(long, conflicts_with = "save")]
    check: bool,
    /// Only save gcnrt's figures in benches/baseline-MAJOR.json
    #[arg(long)]
    save: bool,
    /// Hold the timing model to published times, and compare kernels by its estimates. Filters: calibration, validation or
    /// one of its kernels, workloads or one of them, cost
    #[arg(long, conflicts_with_all = ["arch", "check", "save"])]
    model: bool,
}

impl Args {
    fn names(&self, part: &str) -> bool {
        self.filters.iter().any(|filter| part.contains(filter))
    }

    fn selects(&self, part: &str) -> bool {
        self.filters.is_empty() || self.names(part)
    }

    fn expect_among<'a>(&self, parts: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut parts = Vec::from_iter(parts);
        parts.dedup();
        for filter in &self.filters {
            let matches = parts.iter().any(|part| part.contains(filter));
            ensure!(matches, "`{filter}` is in none of these names: {}", parts.join(", "));
        }
        Ok(())
    }

    fn selects_all(&self) -> bool {
        self.filters.is_empty() && self.arch.is_none()
    }

    fn targets(&self) -> Result<Vec<TargetId>> {
        let all = PROCESSORS.iter().map(|name| name.parse()).collect::<Result<_, _>>()?;
        Ok(self.arch.map_or(all, |target| vec![target]))
    }
}

/// Prints what `args` select, and fails if an aim is missed.
pub fn run(workspace: &Workspace, args: Args) -> Result<()> {
    if args.model {
        return model::run(workspace, &args);
    }
    let mut workloads = programs::workloads(workspace)?;
    let names = workloads.iter().map(|workload| workload.name.as_str());
    args.expect_among(names.chain([SHORT_LOOP, FORTRAN, COLD_PATHS, SYMBOLS, TIMINGS]))?;
    workloads.retain(|workload| args.selects(&workload.name));

    let gcnrt = Gcnrt::get(workspace)?;
    if args.check || args.save {
        workloads
            .extend(fortran::programs(workspace).into_iter().filter(|it| args.selects(&it.name)));
        return keep_baseline(workspace, &gcnrt, &workloads, &args);
    }
    let session = Session::new(workspace, &gcnrt)?;
    let mut missed = print_comparisons(workspace, &session, &workloads, &args)?;
    if args.selects(SHORT_LOOP) {
        let rows = args.targets()?.into_iter().map(|target| session.short_loop(target));
        let rows = Vec::from_iter(rows.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        print!("{}", tables::short_loop(&rows));
    }
    if args.selects(FORTRAN) {
        let mut pairs = Vec::new();
        for target in args.targets()? {
            pairs.extend(fortran::measure(workspace, &session.ours(target))?);
        }
        print!("{}", tables::fortran(&pairs));
        missed.extend(pairs.iter().filter_map(aims::missed_by_fortran));
    }
    let cold_target: TargetId = cold_paths::PROCESSOR.parse()?;
    if args.names(COLD_PATHS) || args.selects(COLD_PATHS) && args.targets()?.contains(&cold_target)
    {
        let paths = cold_paths::measure(workspace, &session.ours(cold_target))?;
        print!("{}", tables::cold_paths(&paths));
        missed.extend(paths.iter().flat_map(aims::missed_by_cold_path));
    }
    if args.selects(SYMBOLS) {
        missed.extend(symbols::print(workspace)?);
    }
    if args.names(TIMINGS) || args.selects_all() {
        let builder = session.ours(args.arch.unwrap_or_else(default_target));
        missed.extend(slowdown::print(workspace, &builder)?);
        timing::print_simulator_speed(workspace, &builder)?;
        timing::print_simulator_growth(workspace, &builder)?;
        if let Ok(gpu) = gpu::first() {
            println!("\nKernel times on the {gpu} GPU, with the copy back, gcnrt / LLVM 22.");
            let times = timing::kernel_times(&session, gpu.processor.into(), false, &workloads)?;
            times.iter().for_each(|time| println!("{time}"));
        }
    }
    expect_none_missed(&missed)
}

fn expect_none_missed(missed: &[String]) -> Result<()> {
    ensure!(missed.is_empty(), "these aims are missed:\n  {}", missed.join("\n  "));
    Ok(())
}

/// The times of the workloads for whose names `wanted` is true, on the GPU or with `rocm` on the simulator beneath ROCr.
pub fn kernel_times(
    workspace: &Workspace,
    gcnrt: &Gcnrt,
    target: TargetId,
    rocm: bool,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<KernelTime>> {
    let mut workloads = programs::workloads(workspace)?;
    workloads.retain(|workload| wanted(&workload.name));
    if workloads.is_empty() {
        return Ok(Vec::new());
    }
    timing::kernel_times(&Session::new(workspace, gcnrt)?, target, rocm, &workloads)
}

/// Returns the aims that are missed.
fn print_comparisons(
    workspace: &Workspace,
    session: &Session,
    workloads: &[Program],
    args: &Args,
) -> Result<Vec<String>> {
    if workloads.is_empty() {
        return Ok(Vec::new());
    }
    print!("{}", tables::LEGEND);
    let mut comparisons = Vec::new();
    for target in args.targets()? {
        eprintln!("measuring for {target}");
        for comparison in session.compare(target, workloads)? {
            print!("{}", tables::comparison(&comparison));
            comparisons.push(comparison);
        }
    }
    print!("{}", tables::summary(&comparisons));
    if args.selects_all() {
        let path = workspace.root.join(CHART);
        fs::write(&path, chart::draw(&comparisons[0])).at(&path)?;
        eprintln!("wrote {CHART}");
    }
    Ok(comparisons.iter().flat_map(aims::missed).collect())
}

fn keep_baseline(
    workspace: &Workspace,
    gcnrt: &Gcnrt,
    workloads: &[Program],
    args: &Args,
) -> Result<()> {
    ensure!(!workloads.is_empty(), "the baseline holds only workloads, and none is selected");
    let mut measured = baseline::Baseline::new();
    for target in args.targets()? {
        eprintln!("measuring for {target}");
        let builder = session::builder(workspace, gcnrt, None, target);
        let entries = workloads.par_iter().with_max_len(1).map(|workload| {
            let figures = builder.build(workload)?.measure(DEFAULT_UNITS)?.figures;
            Ok((format!("{target} {}", workload.name), figures))
        });
        measured.extend(entries.collect::<Result<Vec<_>>>()?);
    }
    let major = toolchain::Llvm::find()?.release().major;
    let path = workspace.root.join(format!("benches/baseline-{major}.json"));
    let mut saved = baseline::load(&path)?;
    if args.save {
        saved.extend(measured);
        return baseline::save(&path, &saved);
    }
    let regressions = baseline::regressions(&saved, &measured).join("\n");
    if !regressions.is_empty() {
        bail!("{regressions}\nif that is intended, run `cargo xtask bench --save`");
    }
    println!("all {} builds are within the baseline", measured.len());
    Ok(())
}
