//! What is measured in seconds: the simulator's speed, and kernels on a GPU.

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use gcnrt_abi::processor::TargetId;
use serde::{Deserialize, Serialize};
use toolchain::process::{output, run};
use toolchain::{At, Llvm, Workspace};

use super::DEFAULT_UNITS;
use super::measure::Builder;
use super::programs::Program;
use super::session::Session;

/// How often each time is taken.
const RUNS: usize = 21;

/// The teams of the smaller grid. The larger has ten times as many.
const TEAMS: u32 = 2000;

/// Prints how `mandelbrot` simulates beside its native loop, and what starting a program costs.
pub fn print_simulator_speed(workspace: &Workspace, builder: &Builder) -> Result<()> {
    let mandelbrot = Program::new(workspace, "workloads/mandelbrot");
    let built = builder.build(&mandelbrot)?;
    let native = builder.dir.join("mandelbrot-native");
    let mut clang = Llvm::find()?.command("clang")?;
    run(clang.args(["-O3", "-DON_HOST"]).arg(&mandelbrot.source).arg("-o").arg(&native))?;
    let simulated = |option| -> Result<f64> {
        Ok(built.simulate(DEFAULT_UNITS, option)?.iter().map(|launch| launch.seconds).sum())
    };
    let times = sorted_runs(|| {
        let native = wall_time(&mut Command::new(&native))?;
        Ok([native, simulated("--host-threads=1")?, simulated("--host-threads=2")?])
    })?;
    // On a shared machine the least flatters one thread, which needs only one core to be undisturbed.
    for (name, rank) in [("least", 0), ("median", RUNS / 2)] {
        let [native, one, two] = times.each_ref().map(|times| times[rank]);
        println!("mandelbrot, the {name} of {RUNS} runs, natively on one thread: {native:.3} s");
        println!("  simulated on one thread: {one:.3} s, {:.2} times as long", one / native);
        println!("  simulated on two: {two:.3} s, {:.2} times as fast as on one", one / two);
    }

    let empty = builder.compile(&Program::new(workspace, "empty"))?;
    let mut start = builder.gcnrt.command("run");
    start.arg(format!("--simulate={}", builder.target)).arg(empty);
    println!("A program with one empty target region: {:.3} s", least(|| wall_time(&mut start))?);
    Ok(())
}

/// Prints how the simulator's time and memory grow with the number of teams.
pub fn print_simulator_growth(workspace: &Workspace, builder: &Builder) -> Result<()> {
    let program = builder.compile(&Program::new(workspace, "grid"))?;
    let measure = |teams: u32| -> Result<(f64, f64)> {
        let mut command = builder.gcnrt.command("run");
        command.arg(format!("--simulate={}", builder.target)).arg("--host-threads=1");
        time_and_memory(command.arg(&program).arg(teams.to_string()))
    };
    let figures = sorted_runs(|| {
        let (few, many) = (measure(TEAMS)?, measure(10 * TEAMS)?);
        Ok([few.0, few.1, many.0, many.1])
    })?;
    let [short, small, long, large] = figures.map(|figures| figures[0]);
    println!("A grid of {TEAMS} teams: {short:.3} s, {small:.1} MiB");
    println!("  of ten times as many: {:.1} times as long, {large:.1} MiB", long / short);
    Ok(())
}

/// The seconds and the MiB that a run of `grid.c` says it took.
pub fn time_and_memory(command: &mut Command) -> Result<(f64, f64)> {
    let printed = output(command)?;
    let (seconds, kib) = printed.trim().split_once(' ').context("grid.c prints two numbers")?;
    Ok((seconds.parse()?, kib.parse::<f64>()? / 1024.0))
}

/// The seconds from a workload's launch until its results are back, or why there are none.
#[derive(Serialize)]
pub struct KernelTime {
    workload: String,
    gcnrt: Time,
    llvm: Time,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Time {
    Seconds(f64),
    Failure(String),
}

impl fmt::Display for KernelTime {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [ours, peer] = [&self.gcnrt, &self.llvm].map(|time| match time {
            Time::Seconds(seconds) => format!("{seconds:.6} s"),
            Time::Failure(why) => why.clone(),
        });
        write!(f, "{:20} {ours} / {peer}", self.workload)
    }
}

/// The times on the GPU, or with `rocm` on the simulator beneath ROCr. The peer is not let loose on a GPU with a
/// kernel that fails when simulated.
pub fn kernel_times(
    session: &Session,
    gpu: TargetId,
    rocm: bool,
    workloads: &[Program],
) -> Result<Vec<KernelTime>> {
    let (ours, stock) = (session.ours(gpu), session.stock(gpu));
    let times = workloads.iter().map(|workload| {
        let time = |builder: &Builder| {
            let seconds = builder.compile(workload).and_then(|it| kernel_time(builder, &it, rocm));
            seconds.map_or_else(|error| Time::Failure(format!("fails: {error}")), Time::Seconds)
        };
        let llvm = match session.peer_failure(workload)? {
            Some(failure) => Time::Failure(failure.verb().into()),
            None => time(&stock),
        };
        Ok(KernelTime { workload: workload.name.clone(), gcnrt: time(&ours), llvm })
    });
    times.collect()
}

/// It is by libomptarget's profile, which has no event for the end of the kernel alone.
fn kernel_time(builder: &Builder, program: &Path, rocm: bool) -> Result<f64> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Trace {
        trace_events: Vec<Event>,
    }
    #[derive(Deserialize)]
    struct Event {
        name: String,
        /// Its start, in microseconds.
        ts: f64,
        #[serde(default)]
        dur: f64,
    }
    let path = program.with_extension("trace");
    let mut command = builder.gcnrt.command("run");
    command.arg(if rocm { "--rocm" } else { "--hardware" }).arg(program);
    command.env("LIBOMPTARGET_PROFILE", &path).env("LIBOMPTARGET_PROFILE_GRANULARITY", "0");
    let mut seconds = || {
        expect_ok(&mut command)?;
        let Trace { trace_events } = serde_json::from_slice(&fs::read(&path).at(&path)?)?;
        let event = |name| {
            let found = trace_events.iter().find(|event| event.name == name);
            found.with_context(|| format!("{} has no `{name}`", path.display()))
        };
        let (launch, region) = (event("Kernel Target")?, event("Runtime: target exe")?);
        Ok((region.ts + region.dur - launch.ts) / 1e6)
    };
    // The simulator's time says nothing about a GPU, and is not worth repeating.
    if rocm { seconds() } else { least(seconds) }
}

/// Runs a program that checks its own result.
fn expect_ok(command: &mut Command) -> Result<()> {
    let printed = output(command)?;
    ensure!(printed == "ok\n", "the program printed {printed:?}");
    Ok(())
}

fn wall_time(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    expect_ok(command)?;
    Ok(start.elapsed().as_secs_f64())
}

fn least(mut seconds: impl FnMut() -> Result<f64>) -> Result<f64> {
    Ok(sorted_runs(|| Ok([seconds()?]))?[0][0])
}

/// Each figure's values, in rising order. Figures that are compared are taken in turn, so that a busy
/// spell of the machine affects them all.
fn sorted_runs<const N: usize>(
    mut figures: impl FnMut() -> Result<[f64; N]>,
) -> Result<[Vec<f64>; N]> {
    let runs = (0..RUNS).map(|_| figures()).collect::<Result<Vec<_>>>()?;
    Ok(std::array::from_fn(|index| {
        let mut values = Vec::from_iter(runs.iter().map(|run| run[index]));
        values.sort_by(f64::total_cmp);
        values
    }))
}
