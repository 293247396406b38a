//! A run's launches by kernel, and its copies by variable.

use std::collections::{BTreeMap, HashMap};

use simulator_timing::Traffic;

use crate::text::{self, plain};
use crate::{Direction, Launch, Stats, Transfer};

/// All the launches of one kernel.
pub(crate) struct Kernel<'a> {
    /// As the source has it.
    pub name: String,
    pub launches: Vec<&'a Launch>,
}

/// Those of one variable, in one direction, at one line.
pub(crate) struct Copies<'a>(pub Vec<&'a Transfer>);

impl Stats {
    /// In the order of their first launches.
    pub(crate) fn kernels(&self) -> Vec<Kernel<'_>> {
        let names = code_object::demangle_all(self.launches.iter().map(|it| &*it.kernel));
        let (mut kernels, mut places) = (Vec::new(), HashMap::new());
        for launch in &self.launches {
            let name = names.get(&launch.kernel).unwrap_or(&launch.kernel);
            let place = *places.entry(&launch.kernel).or_insert_with(|| {
                kernels.push(Kernel { name: plain(name), launches: Vec::new() });
                kernels.len() - 1
            });
            kernels[place].launches.push(launch);
        }
        kernels
    }

    /// Most bytes first.
    pub(crate) fn copies_by_variable(&self) -> Vec<Copies<'_>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for copy in &self.copies {
            groups
                .entry((&copy.file, copy.line, &copy.variable, copy.direction))
                .or_default()
                .push(copy);
        }
        let mut groups = Vec::from_iter(groups.into_values().map(Copies));
        groups.sort_by_key(|it| std::cmp::Reverse(it.bytes()));
        groups
    }
}

impl Kernel<'_> {
    pub fn sum(&self, figure: fn(&Launch) -> u64) -> u64 {
        self.launches.iter().map(|it| figure(it)).fold(0, u64::saturating_add)
    }

    pub fn traffic(&self) -> Traffic {
        let mut sum = Traffic::default();
        self.launches.iter().for_each(|launch| sum += launch.traffic);
        sum
    }

    /// A launch that was cut short has no estimate, and adds nothing.
    pub fn seconds(&self) -> Option<f64> {
        self.launches.iter().filter_map(|it| it.estimated_seconds).reduce(|a, b| a + b)
    }

    /// The median launch by time spent: half of the estimate is in launches at least as long.
    pub fn typical(&self) -> Option<&Launch> {
        let mut timed = Vec::from_iter(
            self.launches.iter().filter_map(|&it| Some((it.estimated_seconds?, it))),
        );
        timed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut left = self.seconds()? / 2.0;
        let is_past_half = |(seconds, _): &(f64, _)| {
            left -= seconds;
            left <= 0.0
        };
        timed.into_iter().find(is_past_half).map(|it| it.1)
    }

    pub fn bound(&self) -> Option<&str> {
        self.typical()?.bound.as_deref()
    }

    pub fn reason(&self) -> Option<&str> {
        Some(&self.typical()?.estimate.as_ref()?.reason)
    }

    /// How many teams, and how many threads, had work: `3 of 4`.
    pub fn work(&self) -> [String; 2] {
        [
            format!(
                "{} of {}",
                self.sum(|it| it.work.teams_with_work),
                self.sum(|it| it.work.teams)
            ),
            format!(
                "{} of {}",
                self.sum(|it| it.work.threads_with_work),
                self.sum(|it| it.work.threads)
            ),
        ]
    }
}

impl Transfer {
    /// Such as ``to the device: `a[0:n]` at heat.c:12``.
    pub(crate) fn describe(&self) -> String {
        let way = if self.direction == Direction::ToDevice { "to" } else { "from" };
        let variable =
            self.variable.as_deref().map_or("unnamed data".into(), |it| format!("`{}`", plain(it)));
        let line = self
            .file
            .as_deref()
            .zip(self.line)
            .map(|(file, line)| format!(" at {}:{line}", plain(file)));
        format!("{way} the device: {variable}{}", line.unwrap_or_default())
    }
}

impl Copies<'_> {
    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|it| it.bytes).sum()
    }

    /// How many there are, their bytes, their estimate, and what they are.
    pub fn cells(&self) -> Vec<String> {
        let seconds = self.0.iter().map(|it| it.estimated_seconds).sum::<Option<f64>>();
        vec![
            self.0.len().to_string(),
            text::size(self.bytes()),
            text::or_dash(seconds, text::time),
            self.0[0].describe(),
        ]
    }
}

pub(crate) const TRAFFIC_HEADINGS: [&str; 7] =
    ["global", "LDS", "scratch", "lines/access", "conflicts/access", "active lanes", "flops"];

/// What goes below [`TRAFFIC_HEADINGS`].
pub(crate) fn traffic_cells(traffic: &Traffic) -> [String; 7] {
    let some = |count: u64| Some(count).filter(|&it| it > 0);
    let tenths = |value: f64| format!("{value:.1}");
    [
        text::or_dash(some(traffic.global_bytes), text::size),
        text::or_dash(some(traffic.lds_bytes), text::size),
        text::or_dash(some(traffic.scratch_bytes), text::size),
        text::or_dash(traffic.lines_per_access(), tenths),
        text::or_dash(traffic.conflicts_per_access(), tenths),
        text::or_dash(traffic.active_share(), |share| format!("{:.0}%", 100.0 * share)),
        text::or_dash(some(traffic.flops()), |flops| text::amount(flops as f64)),
    ]
}
