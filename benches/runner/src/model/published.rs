//! The model beside other people's measurements: those that set its constants, and those that had no part in them.

use std::path::PathBuf;

use anyhow::{Context, Result};
use harness::gcnrt::Gcnrt;
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use simulator_timing::{ACCURACY, Accuracy, CARDS, Card};
use toolchain::Workspace;

use super::{Time, builder, card, estimate, median};
use crate::markdown::{Column, section};
use crate::programs::Program;

const AIM: Accuracy = Accuracy { median_error: 0.25, within_factor_of_two: 0.8 };
/// How far the accuracy that users are told may be from what is measured.
const TOLERANCE: f64 = 0.025;

/// A row of `mi300a.csv`.
#[derive(Deserialize)]
pub struct Point {
    pub kernel: String,
    size: u64,
    pub measured: f64,
}

pub struct Validated {
    pub point: Point,
    pub estimate: Time,
}

impl Validated {
    fn ratio(&self) -> f64 {
        self.estimate.microseconds / self.point.measured
    }
}

fn read<T: DeserializeOwned>(workspace: &Workspace, name: &str) -> Result<Vec<T>> {
    let path = workspace.root.join("benches/model").join(name);
    let reader = csv::ReaderBuilder::new().has_headers(false).comment(Some(b'#')).from_path(&path);
    reader
        .and_then(|mut it| it.deserialize().collect())
        .with_context(|| format!("cannot read {}", path.display()))
}

/// With the flags that give HIP's defaults.
fn compile(workspace: &Workspace, gcnrt: &Gcnrt, card: &Card, name: &str) -> Result<PathBuf> {
    let flags = ["-O2", "-fopenmp-extensions", "-ffp-contract=fast", "-fno-math-errno"]
        .map(String::from)
        .into();
    builder(workspace, gcnrt, card)
        .compile(&Program { flags, ..Program::new(workspace, &format!("model/{name}")) })
}

pub fn points(workspace: &Workspace) -> Result<Vec<Point>> {
    read(workspace, "mi300a.csv")
}

/// One at a time, since the largest take 5 GB.
pub fn validate(
    workspace: &Workspace,
    gcnrt: &Gcnrt,
    points: Vec<Point>,
) -> Result<Vec<Validated>> {
    let card = card("mi300a")?;
    let program = compile(workspace, gcnrt, card, "validation")?;
    let validate = |point: Point| {
        let (launches, timed) =
            estimate(gcnrt, card, &program, &[point.kernel.clone(), point.size.to_string()], None)?;
        let estimate = Time::of(&launches[launches.len() - timed.parse::<usize>()?..]);
        eprintln!("{} of {}: {:.1} µs", point.kernel, point.size, estimate.microseconds);
        Ok(Validated { point, estimate })
    };
    points.into_iter().map(validate).collect()
}

fn error(ratio: f64) -> String {
    format!("{:+.0}%", 100.0 * (ratio - 1.0))
}

pub fn print_validation(points: &[Validated]) -> Accuracy {
    let columns: [Column<Validated>; 6] = [
        ("Kernel", |it| it.point.kernel.clone()),
        ("Size", |it| it.point.size.to_string()),
        ("Measured", |it| format!("{:.1}", it.point.measured)),
        ("Estimate", |it| format!("{:.1}", it.estimate.microseconds)),
        ("Error", |it| error(it.ratio())),
        ("Bound", |it| it.estimate.bound.clone()),
    ];
    print!(
        "{}",
        section(
            "Microseconds on an MI300A, as the MGPUSim project measured them and as estimated",
            points,
            &columns
        )
    );
    let near = points.iter().filter(|it| (0.5..=2.0).contains(&it.ratio())).count();
    let median_error = median(points.iter().map(|it| (it.ratio() - 1.0).abs()));
    println!(
        "The median error is {:.1}%, and {near} of {} are within a factor of two.\n",
        100.0 * median_error,
        points.len()
    );
    Accuracy { median_error, within_factor_of_two: near as f64 / points.len() as f64 }
}

pub fn missed(found: Accuracy) -> Vec<String> {
    let is_stale = (found.median_error - ACCURACY.median_error).abs() > TOLERANCE
        || (found.within_factor_of_two - ACCURACY.within_factor_of_two).abs() > TOLERANCE;
    let faults = [
        (found.median_error > AIM.median_error, "the median error is above 25%"),
        (
            found.within_factor_of_two < AIM.within_factor_of_two,
            "fewer than 80% of estimates are within a factor of two",
        ),
        (
            is_stale,
            "`ACCURACY` in simulator/timing, which users are shown, is not what was measured",
        ),
    ];
    faults.into_iter().filter(|it| it.0).map(|it| it.1.into()).collect()
}

/// A row of `microbenchmarks.csv`.
#[derive(Deserialize)]
struct Stream {
    card: String,
    kernel: String,
    threads: u32,
    teams_on_unit: u32,
    measured: f64,
}

impl Stream {
    /// In GB/s. The long ones were measured on so many elements that the launch did not count.
    fn estimate(&self, gcnrt: &Gcnrt, card: &Card, program: &std::path::Path) -> Result<f64> {
        let is_short = self.kernel == "again";
        let elements = if is_short {
            4096
        } else {
            16 * card.compute_units * self.threads * self.teams_on_unit
        };
        let lds = card.processor().lds_bytes / self.teams_on_unit;
        let arguments =
            [self.kernel.clone(), elements.to_string(), self.threads.to_string(), lds.to_string()];
        let (launches, _) = estimate(gcnrt, card, program, &arguments, None)?;
        let last = launches.last().context("there is a launch")?;
        let overhead =
            last.estimate.as_ref().filter(|_| !is_short).map_or(0.0, |it| it.launch_seconds);
        Ok(last.traffic.global_bytes as f64
            / (last.estimated_seconds.unwrap_or(f64::NAN) - overhead)
            / 1e9)
    }
}

pub fn print_calibration(workspace: &Workspace, gcnrt: &Gcnrt) -> Result<()> {
    let (streams, mut rows) = (read::<Stream>(workspace, "microbenchmarks.csv")?, Vec::new());
    for card in &CARDS {
        let program = compile(workspace, gcnrt, card, "calibration")?;
        let own = streams.par_iter().filter(|it| it.card == card.name);
        rows.extend(
            own.map(|it| Ok((it, it.estimate(gcnrt, card, &program)?)))
                .collect::<Result<Vec<_>>>()?,
        );
    }
    let columns: [Column<(&Stream, f64)>; 6] = [
        ("Card", |it| it.0.card.clone()),
        ("Kernel", |it| it.0.kernel.clone()),
        ("Threads on a compute unit", |it| (it.0.threads * it.0.teams_on_unit).to_string()),
        ("Measured", |it| it.0.measured.to_string()),
        ("Estimate", |it| format!("{:.0}", it.1)),
        ("Error", |it| error(it.1 / it.0.measured)),
    ];
    print!(
        "{}",
        section("GB/s in the microbenchmarks that the cards were calibrated on", &rows, &columns)
    );
    let errors = || rows.iter().map(|it| 100.0 * (it.1 / it.0.measured - 1.0).abs());
    println!(
        "The median error is {:.1}%, and the largest {:.0}%.\n",
        median(errors()),
        errors().fold(0.0, f64::max)
    );
    Ok(())
}
