//! The statistics file and the profile. They cover the whole process, however often HSA is started in it.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Mutex;

use serde_json::json;
use simulator::{Location, Report, SourceLine};

use crate::{lock, process};

/// The most rows in each table of a profile.
const PROFILE_ROWS: usize = 25;

const NO_LAUNCHES: &str = "{\"launches\": []}\n";

struct Records {
    stats_file: Option<PathBuf>,
    /// One line of JSON for each launch.
    launches: Vec<String>,
    /// Executed instructions that have not been shown yet.
    profile: BTreeMap<Location, u64>,
    /// Whether the file is out of date.
    unwritten: bool,
}

static RECORDS: Mutex<Records> = Mutex::new(Records {
    stats_file: None,
    launches: Vec::new(),
    profile: BTreeMap::new(),
    unwritten: false,
});

#[derive(Debug, thiserror::Error)]
#[error("cannot write the statistics to {0:?}: {1}")]
pub(crate) struct StatsError(PathBuf, std::io::Error);

/// Finds out early whether the file can be written.
pub(crate) fn start(stats_file: Option<PathBuf>) -> Result<(), StatsError> {
    // The program may change its working directory.
    let prepare = |path: PathBuf| {
        let path = simulator_report::output::path(&path);
        let absolute = std::fs::write(&path, NO_LAUNCHES).and_then(|()| std::path::absolute(&path));
        absolute.map_err(|error| StatsError(path, error))
    };
    let mut records = lock(&RECORDS);
    records.stats_file = stats_file.map(prepare).transpose()?;
    records.unwritten = true;
    Ok(())
}

/// Records a launch, or what it had done before it was stopped.
pub(crate) fn add(report: Report, has_finished: bool) {
    let mut records = lock(&RECORDS);
    if records.stats_file.is_some() {
        let mut launch = json!({
            "kernel": report.kernel,
            "instructions": report.counts.instructions,
            "memory_operations": report.counts.memory_operations,
            "atomics": report.counts.atomics,
            "barriers": report.counts.barriers,
            "vgprs": report.vgprs,
            "lds_bytes": report.lds_bytes,
            "stack_bytes": report.stack_bytes,
            "peak_stack_bytes": report.peak_stack_bytes,
            "seconds": report.seconds,
        });
        if !has_finished {
            launch["finished"] = false.into();
        }
        records.launches.push(format!("\n  {launch}"));
        records.unwritten = true;
    }
    for entry in report.profile {
        *records.profile.entry(entry.location).or_default() += entry.instructions;
    }
}

/// Brings the statistics file up to date, and shows the profile.
pub fn write() {
    if process::is_forked() {
        return;
    }
    let mut records = lock(&RECORDS);
    if !records.profile.is_empty() {
        process::say(&profile(&std::mem::take(&mut records.profile)));
    }
    if std::mem::take(&mut records.unwritten)
        && let Some(path) = &records.stats_file
        && let Err(error) =
            std::fs::write(path, format!("{{\"launches\": [{}\n]}}\n", records.launches.join(",")))
    {
        process::fail(process::USAGE, StatsError(path.clone(), error));
    }
}

fn profile(counts: &BTreeMap<Location, u64>) -> String {
    let total = counts.values().sum();
    let rows = |name: fn(&Location) -> Option<String>| {
        let mut rows = BTreeMap::new();
        for (name, count) in
            counts.iter().filter_map(|(location, count)| Some((name(location)?, count)))
        {
            *rows.entry(name).or_default() += count;
        }
        rows
    };
    let functions = rows(|location| Some(location.function.escape_debug().to_string()));
    let lines = rows(|location| location.line.as_ref().map(SourceLine::to_string));
    let lines = if lines.is_empty() {
        "Compile with -g to see source lines.\n".into()
    } else {
        table("source line", lines, total)
    };
    format!(
        "profile: waves executed {total} instructions\n\n{}\n{lines}",
        table("function", functions, total)
    )
}

fn table(title: &str, rows: BTreeMap<String, u64>, total: u64) -> String {
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    if rows.len() > PROFILE_ROWS {
        let rest = rows.split_off(PROFILE_ROWS - 1);
        rows.push((format!("({} more)", rest.len()), rest.iter().map(|(_, count)| count).sum()));
    }
    let mut text = format!("{:>14} {:>6}  {title}\n", "instructions", "share");
    for (name, count) in rows {
        let share = 100.0 * count as f64 / total as f64;
        writeln!(text, "{count:>14} {share:>5.1}%  {name}").expect("a string takes any text");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_sums_by_function_and_by_line() {
        let at = |function: &str, line: Option<u32>| Location {
            function: function.into(),
            line: line.map(|line| SourceLine { file: "a.c".into(), line }),
        };
        let counts = [
            (at("f", Some(1)), 10),
            (at("f", Some(2)), 20),
            (at("g\n", Some(2)), 45),
            (at("g\n", None), 25),
        ];
        let expected = r"profile: waves executed 100 instructions

  instructions  share  function
            70  70.0%  g\n
            30  30.0%  f

  instructions  share  source line
            65  65.0%  a.c:2
            10  10.0%  a.c:1
";
        assert_eq!(profile(&counts.into()), expected);
    }
}
