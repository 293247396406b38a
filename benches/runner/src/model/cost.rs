//! What a modelled run costs beside a plain one.

use anyhow::Result;
use harness::gcnrt::Gcnrt;
use toolchain::Workspace;

use super::{builder, card, median};
use crate::programs::Program;
use crate::slowdown::{KERNELS, launch_time};
use crate::timing::time_and_memory;

const RUNS: usize = 5;
const MAX_SLOWDOWN: f64 = 5.0;
const TEAMS: u32 = 20_000;
/// The most memory that ten times as many teams may take, as a multiple.
const MAX_GROWTH: f64 = 1.05;

/// Returns the aims that are missed.
pub fn print(workspace: &Workspace, gcnrt: &Gcnrt) -> Result<Vec<String>> {
    let card = card("mi300a")?;
    let compile = |name| builder(workspace, gcnrt, card).compile(&Program::new(workspace, name));
    let (speed, grid, mut missed) = (compile("simulator_speed")?, compile("grid")?, Vec::new());
    let stats = tempfile::NamedTempFile::new()?;
    let simulated = |options: &[&str]| {
        let mut command = gcnrt.command("run");
        command
            .args(["--simulate=gfx942", "--host-threads=1"])
            .args(options)
            .args(options.contains(&"--stats").then(|| stats.path()));
        command
    };
    let modelled = ["--model", card.name, "--stats"];

    println!(
        "The processor time of a launch on one host thread, as a multiple of a plain run's; the median of {RUNS}."
    );
    let units = format!("--compute-units={}", card.compute_units);
    for (kernel, _) in KERNELS {
        let time =
            |options: &[&str]| launch_time(simulated(options).arg(&speed).args([kernel, "2"]));
        let runs = (0..RUNS)
            .map(|_| Ok([time(&[])?, time(&["--stats"])?, time(&[&units])?, time(&modelled)?]));
        let runs = runs.collect::<Result<Vec<_>>>()?;
        let [counted, to_default, to_same] = [(1, 0), (3, 0), (3, 2)]
            .map(|(over, under)| median(runs.iter().map(|run| run[over] / run[under])));
        println!(
            "  {kernel}: {counted:.1} with --stats; {to_default:.1} with --model, or {to_same:.1} of one with {units}"
        );
        missed.extend(
            (to_same > MAX_SLOWDOWN)
                .then(|| format!("--model makes {kernel} {to_same:.1} times as slow")),
        );
    }
    let memory = |teams: u32| {
        Ok::<_, anyhow::Error>(
            time_and_memory(simulated(&modelled).arg(&grid).arg(teams.to_string()))?.1,
        )
    };
    let (small, large) = (memory(TEAMS)?, memory(10 * TEAMS)?);
    println!(
        "A modelled grid of {TEAMS} teams takes {small:.1} MiB, and one of ten times as many {large:.1} MiB."
    );
    missed.extend(
        (large > MAX_GROWTH * small).then(|| "a modelled run's memory grows with the grid".into()),
    );
    Ok(missed)
}
