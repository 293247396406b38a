//! Two runs side by side: by their estimates if both have those, and else by executed instructions.

use std::collections::BTreeMap;
use std::fmt;

use crate::Stats;
use crate::summary::Kernel;
use crate::text::{self, headings, or_dash, plain};

/// Why two runs cannot be held to a limit. A number is a run's place: 0 or 1.
#[derive(Debug, PartialEq, Eq)]
pub enum Incomparable {
    /// It has no launch.
    Empty(usize),
    /// One of its launches was cut short.
    Unfinished(usize),
    /// They are not for the same card. These are their cards, if they have any.
    Models([Option<String>; 2]),
}

/// A kernel, the copies or the whole, in each run that has it.
struct Row {
    name: String,
    figures: [Option<f64>; 2],
    launches: [Option<usize>; 2],
    bounds: [Option<String>; 2],
}

/// It displays as a table.
pub struct Comparison<'a> {
    runs: [&'a Stats; 2],
    by_estimate: bool,
    rows: Vec<Row>,
}

/// A region's name holds its line, and perhaps a lambda's number, and both move with an edit above it. So regions are grouped
/// by the rest of their names, and ordered by those numbers.
fn split(name: &str) -> (String, Vec<u64>) {
    let (mut rest, mut numbers, mut text) = (String::new(), Vec::new(), name);
    let next = |text: &str| {
        [", line ", "$_", "#"].iter().filter_map(|mark| Some(text.find(mark)? + mark.len())).min()
    };
    while let Some((before, after)) = next(text).map(|at| text.split_at(at)) {
        text = after.trim_start_matches(|c: char| c.is_ascii_digit());
        numbers.insert(0, after[..after.len() - text.len()].parse().unwrap_or(0));
        rest += before;
    }
    (rest + text, numbers)
}

type Pair<'a> = [Option<&'a Kernel<'a>>; 2];

fn pairs<'a>(runs: &'a [Vec<Kernel<'a>>; 2]) -> Vec<Pair<'a>> {
    let mut groups = BTreeMap::<_, [Vec<_>; 2]>::new();
    for (run, kernels) in runs.iter().enumerate() {
        kernels
            .iter()
            .for_each(|kernel| groups.entry(split(&kernel.name).0).or_default()[run].push(kernel));
    }
    groups.into_values().flat_map(pair_off).collect()
}

/// By their order if each run has as many. Otherwise those that execute as many instructions go first, and then those
/// with the same name.
fn pair_off<'a>(mut regions: [Vec<&'a Kernel<'a>>; 2]) -> Vec<Pair<'a>> {
    regions.iter_mut().for_each(|it| it.sort_by_cached_key(|kernel| split(&kernel.name).1));
    let ([mut first, mut second], mut pairs) = (regions, Vec::new());
    let by_place = first.len() == second.len();
    let rules: [&dyn Fn(&Kernel, &Kernel) -> bool; 2] = [
        &|a, b| by_place || a.sum(|it| it.instructions) == b.sum(|it| it.instructions),
        &|a, b| a.name == b.name,
    ];
    for are_twins in rules {
        first.retain(|&kernel| {
            let twin = second
                .iter()
                .position(|it| are_twins(kernel, it))
                .map(|place| second.remove(place));
            pairs.extend(twin.map(|twin| [Some(kernel), Some(twin)]));
            twin.is_none()
        });
    }
    let unpaired = first
        .into_iter()
        .map(|it| [Some(it), None])
        .chain(second.into_iter().map(|it| [None, Some(it)]));
    pairs.into_iter().chain(unpaired).collect()
}

impl<'a> Comparison<'a> {
    /// The second run is judged by the first.
    pub fn new(runs: [&'a Stats; 2]) -> Self {
        let by_estimate = runs.iter().all(|run| run.model.is_some());
        let figure = |kernel: &Kernel| match by_estimate {
            true => kernel.seconds().unwrap_or(0.0),
            false => kernel.sum(|it| it.instructions) as f64,
        };
        let kernels = runs.map(Stats::kernels);
        let row = |pair: [Option<&Kernel>; 2]| Row {
            name: pair[1].or(pair[0]).map(|it| it.name.clone()).unwrap_or_default(),
            figures: pair.map(|it| it.map(figure)),
            launches: pair.map(|it| it.map(|it| it.launches.len())),
            bounds: pair.map(|it| it?.bound().map(plain)),
        };
        let mut rows = Vec::from_iter(pairs(&kernels).into_iter().map(row));
        let largest = |row: &Row| row.figures.into_iter().flatten().fold(0.0, f64::max);
        rows.sort_by(|a, b| largest(b).total_cmp(&largest(a)));

        let sum = |name: &str, figures: [f64; 2], counts: [usize; 2]| Row {
            name: name.into(),
            figures: figures.map(Some),
            launches: counts.map(Some),
            bounds: [None, None],
        };
        rows.push(sum(
            "all kernels",
            kernels.each_ref().map(|it| it.iter().map(figure).sum()),
            runs.map(|it| it.launches.len()),
        ));
        if by_estimate {
            let seconds = runs.map(|run| {
                run.copies.iter().filter_map(|it| it.estimated_seconds).fold(0.0, |a, b| a + b)
            });
            rows.push(sum("all copies", seconds, runs.map(|it| it.copies.len())));
        }
        Self { runs, by_estimate, rows }
    }

    /// Says which kernels, and which sums, have grown by more than this share.
    pub fn grown_above(&self, share: f64) -> Result<Vec<String>, Incomparable> {
        for (place, run) in self.runs.into_iter().enumerate() {
            if run.launches.is_empty() {
                return Err(Incomparable::Empty(place));
            }
            if run.launches.iter().any(|it| it.finished == Some(false)) {
                return Err(Incomparable::Unfinished(place));
            }
        }
        let cards = self.runs.map(|run| run.model.as_ref().map(|it| it.card.clone()));
        if cards[0] != cards[1] {
            return Err(Incomparable::Models(cards));
        }
        let grown =
            self.rows.iter().filter(|row| row.growth().is_some_and(|growth| growth > share + 1e-9));
        Ok(grown.map(|row| format!("{}: {}", row.name, row.change())).collect())
    }
}

impl Row {
    fn growth(&self) -> Option<f64> {
        let (first, second) = (self.figures[0]?, self.figures[1]?);
        Some(if first == second { 0.0 } else { second / first - 1.0 })
    }

    fn change(&self) -> String {
        match self.growth() {
            Some(growth) if growth.is_finite() => format!("{:+.1}%", 100.0 * growth),
            _ if self.figures[1].is_some() => "new".into(),
            _ => "gone".into(),
        }
    }
}

/// One value if both runs have the same.
fn both(values: [Option<String>; 2]) -> String {
    match values.map(|it| or_dash(it, |it| it)) {
        [first, second] if first == second => first,
        [first, second] => format!("{first} → {second}"),
    }
}

impl fmt::Display for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, show): (_, fn(f64) -> String) = match self.by_estimate {
            true => ("estimate", text::time),
            false => ("instructions", |count| count.to_string()),
        };
        let mut rows = vec![headings(&[
            &format!("{what} A"),
            &format!("{what} B"),
            "change",
            "count",
            "bound",
            "kernel",
        ])];
        for row in &self.rows {
            let [first, second] = row.figures.map(|it| or_dash(it, show));
            let launches = both(row.launches.map(|it| it.map(|count| count.to_string())));
            rows.push(vec![
                first,
                second,
                row.change(),
                launches,
                both(row.bounds.clone()),
                row.name.clone(),
            ]);
        }
        rows.iter_mut().filter(|_| !self.by_estimate).for_each(|row| _ = row.remove(4));
        writeln!(f, "{}", text::table(&rows))?;
        match self.runs.map(|run| run.model.as_ref()) {
            [Some(first), Some(second)] if first == second => write!(f, "{}", plain(&first.note)),
            [Some(first), Some(second)] => {
                write!(f, "A: {}\nB: {}", plain(&first.note), plain(&second.note))
            }
            _ => write!(
                f,
                "These are counts, not times. With `--model` in both runs, their estimates would be compared."
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Launch, ModelNote};

    /// Regions of one function, each with its line and its instructions.
    fn run(inode: &str, regions: &[(u32, u64)]) -> Stats {
        let launch = |&(line, instructions): &(u32, u64)| Launch {
            kernel: format!("__omp_offloading_fe00_{inode}_main_l{line}"),
            instructions,
            ..Launch::default()
        };
        Stats { launches: regions.iter().map(launch).collect(), ..Stats::default() }
    }

    #[test]
    fn regions_are_matched_after_an_edit_has_moved_them() {
        let runs = [run("1a", &[(9, 100), (20, 1000)]), run("2b", &[(20, 106), (31, 1000)])];
        let comparison = Comparison::new(runs.each_ref());
        assert_eq!(
            comparison.grown_above(0.05).unwrap(),
            ["target region in main, line 20: +6.0%"]
        );
        assert_eq!(comparison.grown_above(0.06).unwrap(), [""; 0]);
    }

    #[test]
    fn a_new_lambda_does_not_take_the_place_of_the_others() {
        let lambdas = |counts: &[u64]| {
            let launch = |(number, &instructions)| Launch {
                kernel: format!("each<main::$_{number}>, line 4"),
                instructions,
                ..Launch::default()
            };
            Stats { launches: counts.iter().enumerate().map(launch).collect(), ..Stats::default() }
        };
        let runs = [lambdas(&[100, 900]), lambdas(&[500, 100, 900])];
        assert_eq!(
            Comparison::new(runs.each_ref()).grown_above(0.05).unwrap(),
            ["all kernels: +50.0%"]
        );
    }

    #[test]
    fn a_new_region_counts_in_the_sum() {
        let runs = [run("1a", &[(9, 100)]), run("1a", &[(5, 50), (9, 100)])];
        let comparison = Comparison::new(runs.each_ref());
        assert_eq!(comparison.grown_above(0.05).unwrap(), ["all kernels: +50.0%"]);
        assert!(
            comparison.to_string().contains("new  - → 1  target region in main, line 5"),
            "{comparison}"
        );
    }

    #[test]
    fn a_limit_is_refused_where_it_could_not_fail() {
        let whole = run("1a", &[(9, 100)]);
        let refusal =
            |second: Stats| Comparison::new([&whole, &second]).grown_above(0.05).unwrap_err();
        assert_eq!(refusal(run("1a", &[])), Incomparable::Empty(1));
        let mut cut = whole.clone();
        cut.launches[0].finished = Some(false);
        assert_eq!(refusal(cut), Incomparable::Unfinished(1));
        let model = Some(ModelNote::new("mi210".parse().unwrap()));
        assert_eq!(
            refusal(Stats { model, ..whole.clone() }),
            Incomparable::Models([None, Some("mi210".into())])
        );
    }
}
