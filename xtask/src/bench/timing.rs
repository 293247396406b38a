//! What is measured in seconds: the simulator's speed, and kernels on a GPU.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Deserialize;
use toolchain::process::run;
use toolchain::{At, Llvm};

use super::measure::{Builder, Workload, expect_ok};

/// Each time is the least of this many.
const RUNS: usize = 5;

/// Prints how `mandelbrot` simulates beside its native loop, and what starting a program costs.
pub fn print_simulator_speed(
    builder: &Builder,
    mandelbrot: &Workload,
    empty: &Workload,
) -> Result<()> {
    let native = builder.dir.join("mandelbrot-native");
    let mut clang = Llvm::find()?.command("clang")?;
    run(clang.args(["-O3", "-DON_HOST"]).arg(&mandelbrot.source).arg("-o").arg(&native))?;
    let native = least(|| wall_time(&mut Command::new(&native)))?;

    let program = builder.compile(mandelbrot)?;
    let simulated = |option| {
        least(|| Ok(builder.simulate(&program, option)?.iter().map(|launch| launch.seconds).sum()))
    };
    let (one, two) = (simulated("--host-threads=1")?, simulated("--host-threads=2")?);
    println!("mandelbrot natively on one thread: {native:.3} s");
    println!("  simulated on one thread: {one:.3} s, {:.2} times as long", one / native);
    println!("  simulated on two threads: {two:.3} s, {:.2} times as fast as on one", one / two);

    let mut start = builder.gcnrt.command("run");
    start.arg(format!("--simulate={}", builder.target)).arg(builder.compile(empty)?);
    println!("A program with one empty target region: {:.3} s", least(|| wall_time(&mut start))?);
    Ok(())
}

/// The seconds from a workload's launch on the GPU until its results are back, by libomptarget's
/// profile. That has no event for the end of the kernel alone.
pub fn kernel_time(builder: &Builder, program: &Path) -> Result<f64> {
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

fn wall_time(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    expect_ok(command)?;
    Ok(start.elapsed().as_secs_f64())
}

fn least(mut seconds: impl FnMut() -> Result<f64>) -> Result<f64> {
    (0..RUNS).try_fold(f64::INFINITY, |least, _| Ok(least.min(seconds()?)))
}
