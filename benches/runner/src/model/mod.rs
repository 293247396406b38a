//! `cargo xtask bench --model`: the timing model against published measurements, and the workloads by its estimates.

mod cost;
mod plot;
mod published;
mod workloads;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use harness::gcnrt::Gcnrt;
use simulator_stats::{Launch, Stats};
use simulator_timing::{ACCURACY, Card};
use toolchain::process::output;
use toolchain::{At, Workspace};

use crate::Args;
use crate::measure::Builder;
use crate::session;

const PLOT: &str = "docs/timing.svg";

// What a filter can select besides the kernels and the workloads.
const CALIBRATION: &str = "calibration";
const VALIDATION: &str = "validation";
const WORKLOADS: &str = "workloads";
const COST: &str = "cost";

/// Prints what `args` select, and fails if an aim is missed.
pub fn run(workspace: &Workspace, args: &Args) -> Result<()> {
    let (mut points, mut programs) =
        (published::points(workspace)?, crate::programs::workloads(workspace)?);
    let names = points.iter().map(|it| &*it.kernel).chain(programs.iter().map(|it| &*it.name));
    args.expect_among(names.chain([CALIBRATION, VALIDATION, WORKLOADS, COST]))?;
    points.retain(|it| args.selects(VALIDATION) || args.names(&it.kernel));
    programs.retain(|it| args.selects(WORKLOADS) || args.names(&it.name));

    let (gcnrt, mut missed) = (Gcnrt::get(workspace)?, Vec::new());
    if args.selects(CALIBRATION) {
        published::print_calibration(workspace, &gcnrt)?;
    }
    if !points.is_empty() {
        let points = published::validate(workspace, &gcnrt, points)?;
        let accuracy = published::print_validation(&points);
        if args.selects(VALIDATION) {
            missed.extend(published::missed(accuracy));
            let path = workspace.root.join(PLOT);
            fs::write(&path, plot::draw(&points, accuracy)).at(&path)?;
            eprintln!("wrote {PLOT}");
        }
    }
    if !programs.is_empty() {
        missed.extend(workloads::print(workspace, &gcnrt, &programs)?);
        println!("These are estimates. {ACCURACY}\n");
    }
    if args.selects(COST) {
        missed.extend(cost::print(workspace, &gcnrt)?);
    }
    crate::expect_none_missed(&missed)
}

fn card(name: &str) -> Result<&'static Card> {
    Ok(name.parse()?)
}

fn builder<'a>(workspace: &Workspace, gcnrt: &'a Gcnrt, card: &Card) -> Builder<'a> {
    session::builder(workspace, gcnrt, None, card.processor().into())
}

/// Runs a program that checks itself on one host thread, so that the estimates repeat. Returns its launches, and what it
/// printed before `ok`.
fn estimate(
    gcnrt: &Gcnrt,
    card: &Card,
    program: &Path,
    arguments: &[String],
    seed: Option<u64>,
) -> Result<(Vec<Launch>, String)> {
    let file = tempfile::NamedTempFile::new()?;
    let mut command = gcnrt.command("run");
    command.args(["--host-threads=1", "--model", card.name, "--stats"]).arg(file.path());
    command.args(seed.map(|seed| format!("--seed={seed}")));
    let printed = output(command.arg(program).args(arguments))?;
    let printed = printed
        .trim_end()
        .strip_suffix("ok")
        .with_context(|| format!("{} did not print `ok`", program.display()))?;
    let launches = Stats::from_json(&fs::read_to_string(&file)?)?.launches;
    ensure!(!launches.is_empty(), "{} launched no kernel", program.display());
    Ok((launches, printed.trim().into()))
}

/// What some launches would take one after the other, and what bounds the longest.
#[derive(Clone)]
struct Time {
    microseconds: f64,
    bound: String,
}

impl Time {
    fn of(launches: &[Launch]) -> Self {
        let seconds = |launch: &Launch| launch.estimated_seconds.unwrap_or(f64::NAN);
        let longest = launches.iter().max_by(|a, b| seconds(a).total_cmp(&seconds(b)));
        let bound = longest.and_then(|it| it.bound.clone()).unwrap_or_default();
        Self { microseconds: 1e6 * launches.iter().map(seconds).sum::<f64>(), bound }
    }
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}
