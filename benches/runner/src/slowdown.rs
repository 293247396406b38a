//! How much slower the simulator is than the host, and what `--profile` and `printf` add.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use toolchain::process::{output, run};
use toolchain::{Llvm, Workspace};

use crate::measure::Builder;
use crate::programs::Program;

/// The kernels of `simulator_speed.c`, each with the most that it may take on one host thread, in
/// multiples of its native time.
pub const KERNELS: [(&str, f64); 5] =
    [("axpy", 8.0), ("dot", 8.0), ("stencil", 12.0), ("gather", 4.0), ("mandel", 2.25)];
const LAUNCHES: &str = "1000";
const MAX_PROFILE_COST: f64 = 2.0;
const LINES: u32 = 5000;
/// The most that ten times as many lines may take.
const MAX_LINES_GROWTH: f64 = 12.0;
const RUNS: usize = 7;

/// Prints the figures, and returns the aims that they miss.
pub fn print(workspace: &Workspace, builder: &Builder) -> Result<Vec<String>> {
    let source = Program { flags: vec!["-g".into()], ..Program::new(workspace, "simulator_speed") };
    let (speed, lines) =
        (builder.compile(&source)?, builder.compile(&Program::new(workspace, "lines"))?);
    let native = builder.dir.join("simulator_speed-native");
    run(Llvm::find()?.command("clang")?.arg("-O3").arg(&source.source).arg("-o").arg(&native))?;
    let simulated = |options: &[&str]| {
        let mut command = builder.gcnrt.command("run");
        command.arg(format!("--simulate={}", builder.target)).arg("--host-threads=1").args(options);
        command
    };

    println!(
        "On one host thread, in seconds. Each figure is the median of {RUNS} runs that take turns."
    );
    let mut missed = Vec::new();
    let mut compare = |what: &str, aim: f64, pair: &dyn Fn() -> Result<[f64; 2]>| -> Result<()> {
        let runs = (0..RUNS).map(|_| pair()).collect::<Result<Vec<_>>>()?;
        let median = |figure: fn(&[f64; 2]) -> f64| {
            let mut values = Vec::from_iter(runs.iter().map(figure));
            values.sort_by(f64::total_cmp);
            values[RUNS / 2]
        };
        let (first, second, ratio) =
            (median(|it| it[0]), median(|it| it[1]), median(|it| it[1] / it[0]));
        println!(
            "  {what}: {first:.4} and {second:.4}, {ratio:.2} times as long; the aim is {aim}"
        );
        missed.extend(
            (ratio > aim).then(|| format!("{what}: {ratio:.2} times as long, above {aim}")),
        );
        Ok(())
    };
    for (kernel, aim) in KERNELS {
        compare(&format!("a launch of {kernel}, native and simulated"), aim, &|| {
            let native = launch_time(Command::new(&native).args([kernel, "4"]))?;
            Ok([native, launch_time(simulated(&[]).arg(&speed).args([kernel, "4"]))?])
        })?;
    }
    compare(
        &format!("{LAUNCHES} small launches, plain and with --profile"),
        MAX_PROFILE_COST,
        &|| {
            let time =
                |options| wall_time(simulated(options).arg(&speed).args(["small", LAUNCHES]));
            Ok([time(&[])?, time(&["--profile"])?])
        },
    )?;
    compare(&format!("printing {LINES} lines, and ten times as many"), MAX_LINES_GROWTH, &|| {
        let time = |count: u32| wall_time(simulated(&[]).arg(&lines).arg(count.to_string()));
        let start = time(1)?;
        Ok([time(LINES)? - start, time(10 * LINES)? - start])
    })?;
    Ok(missed)
}

/// The processor time of one launch, from `NAME user MS ms sys MS ms ...`.
pub fn launch_time(command: &mut Command) -> Result<f64> {
    let printed = output(command)?;
    let number =
        |index| printed.split(' ').nth(index).context("simulator_speed.c prints two times");
    Ok((number(2)?.parse::<f64>()? + number(5)?.parse::<f64>()?) / 1e3)
}

fn wall_time(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    output(command.stderr(Stdio::null()))?;
    Ok(start.elapsed().as_secs_f64())
}
