//! The tables of `--profile`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::AddAssign;

use simulator_machine::{Location, SourceLine};
use simulator_timing::Cost;

use crate::Stats;
use crate::summary::{TRAFFIC_HEADINGS, traffic_cells};
use crate::text::{self, headings, or_dash};

/// The most rows in each table.
const ROWS: usize = 25;

/// What a line or a function has cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct LineCost {
    /// Those that waves executed.
    pub instructions: u64,
    /// The rest.
    pub cost: Cost,
}

impl AddAssign for LineCost {
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.cost += other.cost;
    }
}

/// The costs of all launches, by where in the source they arose.
#[derive(Clone, Debug, Default)]
pub struct Profile(pub BTreeMap<Location, LineCost>);

type Rows = Vec<(String, LineCost)>;

impl Profile {
    pub(crate) fn by<K: Ord>(&self, key: impl Fn(&Location) -> Option<K>) -> BTreeMap<K, LineCost> {
        let mut sums = BTreeMap::new();
        for (key, &cost) in
            self.0.iter().filter_map(|(location, cost)| Some((key(location)?, cost)))
        {
            *sums.entry(key).or_default() += cost;
        }
        sums
    }

    pub(crate) fn by_function(&self) -> Rows {
        Vec::from_iter(self.by(|it| Some(it.function.escape_debug().to_string())))
    }

    /// All its tables, and those of the kernels and copies in `stats`.
    pub fn to_text(&self, stats: &Stats) -> String {
        let total = self.0.values().map(|it| it.instructions).sum();
        let functions = self.by_function();
        let lines = Vec::from_iter(self.by(|it| it.line.as_ref().map(SourceLine::to_string)));
        let mut parts = vec![
            format!("profile: waves executed {total} instructions\n"),
            instructions("function", functions.clone(), total),
        ];
        if lines.is_empty() {
            parts.extend([
                "Compile with -g to see source lines.\n".into(),
                traffic("function", functions, stats),
            ]);
        } else {
            parts.extend([
                instructions("source line", lines.clone(), total),
                traffic("source line", lines, stats),
            ]);
        }
        parts.push(kernels(stats));
        parts.extend((!stats.copies.is_empty()).then(|| copies(stats)));
        parts.extend(stats.model.iter().map(|model| format!("{}\n", model.note)));
        parts.join("\n")
    }
}

impl Stats {
    /// Each kernel's estimate, and what bounds it.
    pub fn estimates(&self) -> String {
        let note = self.model.iter().map(|model| format!("\n{}\n", model.note));
        kernels(self) + &String::from_iter(note)
    }
}

/// The heaviest rows, and one for the rest.
pub(crate) fn heaviest(mut rows: Rows, weight: impl Fn(&LineCost) -> f64) -> Rows {
    rows.sort_by(|a, b| weight(&b.1).total_cmp(&weight(&a.1)));
    if rows.len() > ROWS {
        let (rest, mut sum) = (rows.split_off(ROWS - 1), LineCost::default());
        rest.iter().for_each(|row| sum += row.1);
        rows.push((format!("({} more)", rest.len()), sum));
    }
    rows
}

fn instructions(title: &str, rows: Rows, total: u64) -> String {
    let mut text = format!("{:>14} {:>6}  {title}\n", "instructions", "share");
    for (name, LineCost { instructions, .. }) in heaviest(rows, |it| it.instructions as f64) {
        let share = text::percent(instructions as f64 / total as f64);
        writeln!(text, "{instructions:>14} {share:>6}  {name}").expect("a string takes any text");
    }
    text
}

/// Without a model, it has no column of estimates.
fn table(mut rows: Vec<Vec<String>>, stats: &Stats) -> String {
    let is_wanted =
        |title: &String| stats.model.is_some() || !matches!(&**title, "estimate" | "bound");
    let wanted = Vec::from_iter(rows[0].iter().map(is_wanted));
    for row in &mut rows {
        let mut wanted = wanted.iter();
        row.retain(|_| wanted.next() == Some(&true));
    }
    text::table(&rows)
}

fn traffic(title: &str, rows: Rows, stats: &Stats) -> String {
    let weight = |it: &LineCost| {
        if stats.model.is_some() { it.cost.seconds } else { it.instructions as f64 }
    };
    let row = |(name, LineCost { cost, .. }): (String, LineCost)| {
        [text::time(cost.seconds)]
            .into_iter()
            .chain(traffic_cells(&cost.traffic))
            .chain([name])
            .collect()
    };
    let titles = headings(&[&["estimate"], &TRAFFIC_HEADINGS[..], &[title]].concat());
    table([titles].into_iter().chain(heaviest(rows, weight).into_iter().map(row)).collect(), stats)
}

fn kernels(stats: &Stats) -> String {
    let mut kernels = stats.kernels();
    let weight =
        |it: &crate::summary::Kernel| it.seconds().unwrap_or(it.sum(|it| it.instructions) as f64);
    kernels.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    let (mut rows, mut reasons) = (
        vec![headings(&[
            "launches",
            "teams with work",
            "threads with work",
            "estimate",
            "bound",
            "kernel",
        ])],
        String::new(),
    );
    for kernel in kernels.iter().take(ROWS) {
        let ([teams, threads], launches) = (kernel.work(), kernel.launches.len().to_string());
        let (seconds, bound) =
            (or_dash(kernel.seconds(), text::time), or_dash(kernel.bound(), String::from));
        rows.push(vec![launches, teams, threads, seconds, bound, kernel.name.clone()]);
        reasons.extend(kernel.reason().map(|reason| format!("\n{}:\n  {reason}", kernel.name)));
    }
    table(rows, stats)
        + &more(kernels.len())
        + &reasons
        + if reasons.is_empty() { "" } else { "\n" }
}

fn copies(stats: &Stats) -> String {
    let (groups, titles) =
        (stats.copies_by_variable(), headings(&["copies", "bytes", "estimate", "copied"]));
    table(
        [titles].into_iter().chain(groups.iter().take(ROWS).map(|it| it.cells())).collect(),
        stats,
    ) + &more(groups.len())
}

fn more(rows: usize) -> String {
    if rows > ROWS { format!("  ({} more)\n", rows - ROWS) } else { String::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_sums_by_function_and_by_line() {
        let at = |function: &str, line: Option<u32>, instructions| {
            let line = line.map(|line| SourceLine { file: "a.c".into(), line });
            (
                Location { function: function.into(), line },
                LineCost { instructions, ..LineCost::default() },
            )
        };
        let mut counts = [
            at("f", Some(1), 10),
            at("f", Some(2), 20),
            at("g\n", Some(2), 45),
            at("g\n", None, 25),
        ];
        for (_, LineCost { cost, .. }) in &mut counts[1..3] {
            (cost.traffic.global_bytes, cost.traffic.global_accesses, cost.traffic.cache_lines) =
                (1024, 2, 9);
        }
        let expected = r"profile: waves executed 100 instructions

  instructions  share  function
            70  70.0%  g\n
            30  30.0%  f

  instructions  share  source line
            65  65.0%  a.c:2
            10  10.0%  a.c:1

    global  LDS  scratch  lines/access  conflicts/access  active lanes  flops  source line
  2.00 KiB    -        -           4.5                 -             -      -  a.c:2
         -    -        -             -                 -             -      -  a.c:1

  launches  teams with work  threads with work  kernel
";
        assert_eq!(Profile(counts.into()).to_text(&Stats::default()), expected);
    }
}
