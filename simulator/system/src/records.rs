//! The statistics file, the profile and the page. They cover the whole process, however often HSA is started in it.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use simulator::timing::Card;
use simulator::{Measured, Report};
use simulator_mapping::Copied;
use simulator_settings::{Measures, Settings};
use simulator_stats::{Direction, Launch, ModelNote, Profile, Stats, Transfer};

use crate::{lock, process};

#[derive(Default)]
struct Records {
    is_wanted: bool,
    stats_file: Option<PathBuf>,
    page_file: Option<PathBuf>,
    shows_profile: bool,
    card: Option<&'static Card>,
    stats: Stats,
    profile: Profile,
    /// Whether the files are out of date.
    unwritten: bool,
    /// How many launches there had been when the profile was last shown.
    shown: usize,
}

static RECORDS: LazyLock<Mutex<Records>> = LazyLock::new(Mutex::default);

#[derive(Debug, thiserror::Error)]
#[error("cannot write the {0} to {1:?}: {2}")]
pub(crate) struct StatsError(&'static str, PathBuf, std::io::Error);

/// Finds out early whether the files can be written.
pub(crate) fn start(
    settings: &Settings,
    measures: &Measures,
    card: Option<&'static Card>,
) -> Result<(), StatsError> {
    // The program may change its working directory.
    let resolve = |what, name: &Option<PathBuf>| {
        let path = name.as_deref().map(simulator_report::output::path);
        path.map(|path| std::path::absolute(&path).map_err(|error| StatsError(what, path, error)))
            .transpose()
    };
    let mut records = lock(&RECORDS);
    records.stats_file = resolve("statistics", &settings.stats)?;
    records.page_file = resolve("report", &measures.report)?;
    (records.is_wanted, records.shows_profile) = (measures.are_wanted(settings), settings.profile);
    (records.card, records.stats.model) = (card, card.map(ModelNote::new));
    records.write_files()
}

/// Records a launch, or what it had done before it was stopped.
pub(crate) fn add(report: Report, measured: Measured, has_finished: bool) {
    let launch = Launch {
        kernel: report.kernel,
        instructions: report.counts.instructions,
        memory_operations: report.counts.memory_operations,
        atomics: report.counts.atomics,
        barriers: report.counts.barriers,
        vgprs: report.vgprs,
        lds_bytes: report.lds_bytes,
        stack_bytes: report.stack_bytes,
        peak_stack_bytes: report.peak_stack_bytes,
        seconds: report.seconds,
        finished: (!has_finished).then_some(false),
        work: measured.costs.work,
        traffic: measured.costs.traffic,
        ..Launch::default()
    };
    let launch = measured
        .costs
        .estimate
        .into_iter()
        .filter(|_| has_finished)
        .fold(launch, Launch::estimated);
    let records = &mut *lock(&RECORDS);
    records.stats.launches.push(launch);
    records.unwritten = true;
    for entry in report.profile {
        records.profile.0.entry(entry.location).or_default().instructions += entry.instructions;
    }
    for (location, cost) in measured.by_location {
        records.profile.0.entry(location).or_default().cost += cost;
    }
}

pub(crate) fn add_copy(copied: Copied) {
    let records = &mut *lock(&RECORDS);
    let (Copied { device, bytes, line, .. }, is_known) = (&copied, copied.line.is_known());
    records.stats.copies.extend(records.is_wanted.then(|| Transfer {
        direction: if copied.is_to_device { Direction::ToDevice } else { Direction::FromDevice },
        device: *device,
        bytes: *bytes,
        variable: Some(copied.variable.clone()).filter(|it| !it.is_empty()),
        file: is_known.then(|| line.file.clone()),
        line: is_known.then_some(line.number),
        launches_before: records.stats.launches.len(),
        estimated_seconds: records.card.map(|card| card.copy_seconds(*bytes)),
    }));
    records.unwritten = true;
}

/// Brings the files up to date, and shows the profile.
pub fn write() {
    if process::is_forked() {
        return;
    }
    let records = &mut *lock(&RECORDS);
    let launches = records.stats.launches.len();
    if std::mem::replace(&mut records.shown, launches) < launches {
        if records.shows_profile {
            process::say(&records.profile.to_text(&records.stats));
        } else if records.stats_file.is_none() && records.page_file.is_none() {
            process::say(&records.stats.estimates());
        }
    }
    if std::mem::take(&mut records.unwritten) {
        records.write_files().unwrap_or_else(|error| process::fail(process::USAGE, error));
    }
}

impl Records {
    fn write_files(&self) -> Result<(), StatsError> {
        let write = |what, path: &Path, text: String| {
            std::fs::write(path, text).map_err(|error| StatsError(what, path.into(), error))
        };
        if let Some(path) = &self.stats_file {
            write("statistics", path, self.stats.to_json())?;
        }
        if let Some((path, card)) = self.page_file.as_ref().zip(self.card) {
            let program = PathBuf::from(std::env::args_os().next().unwrap_or_default());
            let program = program.file_name().unwrap_or_default().to_string_lossy();
            write(
                "report",
                path,
                simulator_stats::page(&program, card, &self.stats, &self.profile),
            )?;
        }
        Ok(())
    }
}
