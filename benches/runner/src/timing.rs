//! What is measured in seconds: the simulator's speed, and kernels on a GPU.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gcnrt_abi::processor::TargetId;
use serde::Deserialize;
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
        let printed = output(command.arg(&program).arg(teams.to_string()))?;
        let (seconds, kib) = printed.trim().split_once(' ').context("grid.c prints two numbers")?;
        Ok((seconds.parse()?, kib.parse::<f64>()? / 1024.0))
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

/// Prints the times on a GPU. The peer is not let loose there with a kernel that fails when simulated.
pub fn print_kernel_times(session: &Session, gpu: TargetId, workloads: &[Program]) -> Result<()> {
    let (ours, stock) = (session.ours(gpu), session.stock(gpu));
    println!("\nKernel times on the {gpu} GPU, with the copy back, gcnrt / LLVM 22.");
    for workload in workloads {
        let time = |builder: &Builder| -> Result<String> {
            Ok(format!("{:.6} s", kernel_time(builder, &builder.compile(workload)?)?))
        };
        let peer = match session.peer_failure(workload)? {
            Some(failure) => failure.verb().into(),
            None => time(&stock).unwrap_or_else(|error| format!("fails: {error}")),
        };
        println!("{:20} {} / {peer}", workload.name, time(&ours)?);
    }
    Ok(())
}

/// The seconds from a workload's launch on the GPU until its results are back, by libomptarget's
/// profile. That has no event for the end of the kernel alone.
fn kernel_time(builder: &Builder, program: &Path) -> Result<f64> {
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
    command.arg("--hardware").arg(program);
    command.env("LIBOMPTARGET_PROFILE", &path).env("LIBOMPTARGET_PROFILE_GRANULARITY", "0");
    least(|| {
        expect_ok(&mut command)?;
        let Trace { trace_events } = serde_json::from_slice(&fs::read(&path).at(&path)?)?;
        let event = |name| {
            let found = trace_events.iter().find(|event| event.name == name);
            found.with_context(|| format!("{} has no `{name}`", path.display()))
        };
        let (launch, region) = (event("Kernel Target")?, event("Runtime: target exe")?);
        Ok((region.ts + region.dur - launch.ts) / 1e6)
    })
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
