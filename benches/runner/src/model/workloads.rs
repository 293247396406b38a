//! The workloads by estimate: with gcnrt, without the passes that only speed up, with LLVM 22's runtime, and by hand.

use anyhow::{Result, ensure};
use gcnrt_errata::OPTIMISATIONS;
use harness::gcnrt::Gcnrt;
use rayon::prelude::*;
use simulator_timing::Card;
use toolchain::Workspace;

use super::{Time, card, estimate};
use crate::comparison::Comparison;
use crate::markdown::{Column, ratio, section};
use crate::measure::Builder;
use crate::programs::{KERNELS, Program};
use crate::session::Session;

const CARDS: [&str; 2] = ["mi300a", "mi210"];
/// The most that each of the four loops may take, as a multiple of its hand-written twin.
const MAX_TO_HAND_WRITTEN: f64 = 1.10;
/// The same for any workload, and itself without the passes. Where buffers lie moves an estimate by a percent or so.
const MAX_TO_UNOPTIMISED: f64 = 1.03;
/// The most that the launch may be of the estimate for a large copy.
const MAX_OVERHEAD: f64 = 0.1;

/// How often its waves retry depends on the schedule, so its estimate is the median under five seeds.
const CONTENDED: &str = "heap_churn";

struct Row {
    name: String,
    ours: Time,
    unoptimised: Time,
    /// Only the [`KERNELS`] have these two.
    peer: Option<Time>,
    hand_written: Option<Time>,
}

impl Row {
    fn to(&self, other: Option<&Time>) -> Option<f64> {
        other.map(|other| self.ours.microseconds / other.microseconds)
    }

    fn missed(&self, card: &Card) -> impl Iterator<Item = String> {
        let is_loop = Comparison::LOOPS.contains(&&*self.name);
        let limits = [
            (
                self.hand_written.as_ref().filter(|_| is_loop),
                MAX_TO_HAND_WRITTEN,
                "the hand-written kernel",
            ),
            (Some(&self.unoptimised), MAX_TO_UNOPTIMISED, "without the passes"),
        ];
        limits.into_iter().filter_map(move |(other, limit, what)| {
            let ratio = self.to(other).filter(|&ratio| ratio > limit)?;
            Some(format!(
                "{} on the {} takes {ratio:.2} times as long as {what}, by estimate",
                self.name, card.name
            ))
        })
    }
}

fn row(workspace: &Workspace, session: &Session, card: &Card, workload: &Program) -> Result<Row> {
    let (processor, is_kernel) = (card.processor(), KERNELS.contains(&&*workload.name));
    let (ours, stock) = (session.ours(processor.into()), session.stock(processor.into()));
    let time = |builder: &Builder, program: &Program, variant: &str, flags: &[String]| {
        let name = format!("{}_{variant}", program.name);
        let flags = [&program.flags, flags, &["-DLARGE".into()]].concat();
        let path = builder.compile(&Program { name, flags, ..program.clone() })?;
        let units = Vec::from_iter(program.takes_units.then(|| card.compute_units.to_string()));
        let run = |seed| {
            let (launches, _) = estimate(builder.gcnrt, card, &path, &units, seed)?;
            let (time, overhead) = (
                Time::of(&launches),
                launches[0].estimate.as_ref().map_or(0.0, |it| it.launch_seconds),
            );
            ensure!(
                !is_kernel || 1e6 * overhead < MAX_OVERHEAD * time.microseconds,
                "{} is too short",
                path.display()
            );
            Ok(time)
        };
        if workload.name != CONTENDED {
            return run(None);
        }
        let mut times = (1..=5).map(Some).map(run).collect::<Result<Vec<_>>>()?;
        times.sort_by(|a, b| a.microseconds.total_cmp(&b.microseconds));
        Ok(times.swap_remove(2))
    };
    let without =
        Vec::from_iter(OPTIMISATIONS.iter().map(|it| format!("--disable-pass={}", it.name)));
    let twin = Program::hand_written(workspace, &workload.name, processor);
    Ok(Row {
        name: workload.name.clone(),
        ours: time(&ours, workload, "large", &[])?,
        unoptimised: time(&ours, workload, "unoptimised", &without)?,
        peer: is_kernel.then(|| time(&stock, workload, "large", &[])).transpose()?,
        hand_written: is_kernel.then(|| time(&stock, &twin, "large", &[])).transpose()?,
    })
}

/// Returns the aims that are missed.
pub fn print(workspace: &Workspace, gcnrt: &Gcnrt, workloads: &[Program]) -> Result<Vec<String>> {
    fn microseconds(time: Option<&Time>) -> String {
        time.map_or("-".into(), |it| format!("{:.1}", it.microseconds))
    }
    let columns: [Column<Row>; 8] = [
        ("Workload", |it| it.name.clone()),
        ("gcnrt", |it| microseconds(Some(&it.ours))),
        ("Bound", |it| it.ours.bound.clone()),
        ("Without passes", |it| microseconds(Some(&it.unoptimised))),
        ("LLVM 22", |it| microseconds(it.peer.as_ref())),
        ("Hand-written", |it| microseconds(it.hand_written.as_ref())),
        ("To LLVM 22", |it| ratio(it.to(it.peer.as_ref()))),
        ("To hand-written", |it| ratio(it.to(it.hand_written.as_ref()))),
    ];
    let (session, mut missed) = (Session::new(workspace, gcnrt)?, Vec::new());
    for name in CARDS {
        let card = card(name)?;
        eprintln!("estimating the workloads for the {}", card.product);
        let rows =
            workloads.par_iter().with_max_len(1).map(|it| row(workspace, &session, card, it));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        print!(
            "{}",
            section(format!("Estimated microseconds on the {}", card.product), &rows, &columns)
        );
        missed.extend(rows.iter().flat_map(|row| row.missed(card)));
    }
    Ok(missed)
}
