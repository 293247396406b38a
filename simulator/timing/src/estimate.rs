//! From the waves' clocks and the card's load to one time, and what bounds it.
//!
//! The teams would take one time if nothing made them queue, and the busiest part of the card needs another. The estimate is
//! the root of the sum of their squares, which is the shape of `gpu-stream`'s curves of bandwidth over occupancy.
//! A wave's own use of that part is already in the first time, and is taken out of the second.

use std::collections::BTreeMap;
use std::fmt;

use gcnrt_abi::processor::Limiter;
use serde::{Deserialize, Serialize};

use crate::load::{Load, STALLS, Stall};
use crate::measurement::{Costs, Measurement, Unit};
use crate::{Card, LINE_BYTES, Reading, atomics::Queues};

/// How far the model is from other people's measurements on the MI300A. `cargo xtask bench --model` holds it to these.
pub const ACCURACY: Accuracy = Accuracy { median_error: 0.12, within_factor_of_two: 0.95 };

/// The model's measured error.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    /// The median of the estimates' distances from the measured times, as a share of those.
    pub median_error: f64,
    /// The share of estimates between half the measured time and twice it.
    pub within_factor_of_two: f64,
}

impl fmt::Display for Accuracy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Against published MI300A timings the median error is {:.0}%, and {:.0}% are within a factor of two. \
             Other cards, barriers, atomics and copies are unvalidated.",
            100.0 * self.median_error,
            100.0 * self.within_factor_of_two
        )
    }
}

/// What holds a kernel back. It displays as `--stats` has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Bound {
    /// Instructions cannot be issued faster, or waves started.
    Issue,
    /// Waves wait for memory, and no part of the card is full.
    Latency,
    /// The bandwidth of the [`Level`](crate::Level) with this name.
    Level(&'static str),
    /// LDS is full, or waves wait for it.
    Lds,
    /// Atomic operations queue, or waves wait for them.
    Atomics,
    /// Waves wait for each other.
    Barriers,
    /// Too few waves are resident.
    Occupancy,
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Issue => "issue",
            Self::Latency => "latency",
            Self::Level(name) => name,
            Self::Lds => "LDS",
            Self::Atomics => "atomics",
            Self::Barriers => "barriers",
            Self::Occupancy => "occupancy",
        })
    }
}

/// How long a launch would take.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// With the overhead.
    pub seconds: f64,
    /// The overhead of any launch.
    pub launch_seconds: f64,
    /// What bounds the rest.
    pub bound: Bound,
    /// One sentence on that.
    pub reason: String,
    /// The seconds that each part of the card is busy for, and as `latency` those that the teams would take if none were.
    pub limits: BTreeMap<String, f64>,
    /// The bytes, in whole lines, that each cache and the memory have given or taken.
    pub bytes: BTreeMap<String, u64>,
}

/// A part of the card that waves queue for.
struct Part {
    bound: Bound,
    /// For the busiest of its kind.
    cycles: f64,
    /// The waves that use that one at once.
    sharers: f64,
    what: String,
}

struct Facts<'a> {
    measurement: &'a Measurement<'a>,
    card: &'a Card,
    costs: &'a Costs,
    total: Load,
    /// The waves that are resident at once.
    resident: u64,
}

pub(crate) fn of(
    measurement: &Measurement,
    card: &Card,
    units: &[Unit],
    readings: &[Reading],
    costs: &Costs,
) -> Estimate {
    let mut total = Load::default();
    units.iter().flat_map(|unit| unit.simds).for_each(|load| total += load);
    let teams = costs.work.teams;
    let resident = teams.min(measurement.places()) * u64::from(measurement.waves_in_team);
    let facts = Facts { measurement, card, costs, total, resident };

    let turnaround = f64::from(card.launch.turnaround);
    let mean_team = units.iter().map(|it| it.team_cycles).sum::<u64>() as f64 / teams as f64;
    let longest =
        units.iter().map(|it| it.longest_wave).max_by_key(|it| it.lives).unwrap_or_default();
    let rounds = teams.div_ceil(measurement.places()) as f64;
    let unhindered = (rounds * (mean_team + turnaround)).max(longest.lives as f64 + turnaround);

    let moved =
        |level: usize| readings.iter().map(|it| it.shared.moved[level] * LINE_BYTES).sum::<u64>();
    let bytes = Vec::from_iter((0..=card.caches.len()).map(moved));
    let atomics = Queues::longest(readings.iter().map(|it| &it.shared.atomics));
    let parts = facts.parts(units, &bytes, atomics);
    let queued = |part: &Part| part.cycles.powi(2) * (1.0 - part.sharers.max(1.0).powi(-2));
    let cycles = (unhindered.powi(2) + parts.iter().map(queued).fold(0.0, f64::max)).sqrt();
    let busiest =
        parts.iter().max_by(|a, b| a.cycles.total_cmp(&b.cycles)).expect("there are several");
    let cycles = cycles.max(busiest.cycles);

    let is_uneven = longest.lives as f64 > 2.0 * rounds * mean_team;
    // A wave that has a lock to itself takes as long as the queue for it.
    let is_full =
        busiest.cycles >= unhindered * if busiest.bound == Bound::Atomics { 0.5 } else { 1.0 };
    let (bound, mut reason) = if is_full {
        facts.what_is_full(busiest, cycles)
    } else if is_uneven {
        let ((bound, doing), times) = (spent_on(&longest), longest.lives as f64 / mean_team);
        (
            bound,
            format!("one team takes {times:.0} times as long as the average, and there {doing}"),
        )
    } else {
        facts.what_waves_wait_for()
    };
    reason.extend(facts.cause(bound).map(|cause| format!(", since {cause}")));
    let (launch_seconds, seconds) = (card.launch.seconds, cycles / card.hertz);
    if launch_seconds > seconds {
        reason = format!("most of its time is the launch itself; in the rest, {reason}");
    }
    let mut limits = BTreeMap::from([(Bound::Latency.to_string(), unhindered / card.hertz)]);
    for part in &parts {
        let limit = limits.entry(part.bound.to_string()).or_default();
        *limit = limit.max(part.cycles / card.hertz);
    }
    reason[..1].make_ascii_uppercase();
    let bytes = card.levels().map(|level| level.name.into()).zip(bytes).collect();
    Estimate {
        seconds: launch_seconds + seconds,
        launch_seconds,
        bound,
        reason: reason + ".",
        limits,
        bytes,
    }
}

impl Facts<'_> {
    fn parts(&self, units: &[Unit], bytes: &[u64], atomics: u64) -> Vec<Part> {
        let Self { measurement, card, .. } = *self;
        let (resident, width) = (self.resident as f64, measurement.residency.width);
        let teams_on_unit =
            self.costs.work.teams.min(measurement.places()).div_ceil(measurement.units());
        let on_unit = teams_on_unit * u64::from(measurement.waves_in_team);
        let on_simd = on_unit.div_ceil(measurement.simds()) as f64;
        let part = |bound, cycles: f64, sharers, what: &str| Part {
            bound,
            cycles,
            sharers,
            what: what.into(),
        };

        let alu = |index: usize| {
            units.iter().flat_map(|it| it.simds).map(|it| it.alus[index]).max().unwrap_or(0) as f64
        };
        let in_unit = |cycles: fn(&Load) -> u64| {
            let sums = units.iter().map(|unit| unit.simds.iter().map(cycles).sum::<u64>());
            sums.max().unwrap_or(0) as f64 / f64::from(width)
        };
        let first = card.caches[0].name;
        let mut parts = vec![
            part(Bound::Issue, alu(0), on_simd, "the vector ALUs are busy"),
            part(Bound::Issue, alu(1), on_simd, "the scalar ALUs are busy"),
            part(Bound::Issue, alu(2), on_simd, "the matrix cores are busy"),
            part(
                Bound::Issue,
                self.total.waves as f64 / card.launch.waves_per_cycle,
                resident,
                "its waves are so short that the card is busy starting them",
            ),
            part(
                Bound::Level(first),
                in_unit(|it| it.first_cache),
                on_unit as f64,
                &format!("the {first} caches are busy"),
            ),
            part(Bound::Lds, in_unit(|it| it.lds), on_unit as f64, "LDS is busy"),
            part(
                Bound::Atomics,
                atomics as f64,
                resident,
                "waves queue for one lock, or to update one cache line,",
            ),
        ];
        for (level, &bytes) in card.levels().zip(bytes).skip(1) {
            // A small grid does not reach every copy.
            let reached = (self.costs.work.teams as f64 / f64::from(level.copies)).min(1.0);
            let cycles = bytes as f64 / (level.bytes_per_second * reached) * card.hertz;
            let what = if level.bytes == 0 {
                "the memory is busy".into()
            } else {
                format!("the {} cache is busy", level.name)
            };
            parts.push(Part { bound: Bound::Level(level.name), cycles, sharers: resident, what });
        }
        parts
    }

    /// For a kernel that takes so many `cycles`. A compute unit's part being full says little if most units are empty.
    fn what_is_full(&self, part: &Part, cycles: f64) -> (Bound, String) {
        let doing = format!("{} {:.0}% of the time", part.what, 100.0 * part.cycles / cycles);
        let (teams, width) = (self.costs.work.teams, u64::from(self.measurement.residency.width));
        let is_own = [Bound::Issue, Bound::Lds, Bound::Level(self.card.caches[0].name)]
            .contains(&part.bound);
        if is_own && 2 * teams <= self.measurement.units() {
            let (used, all) = (teams * width, self.card.compute_units);
            return (
                Bound::Occupancy,
                format!("it has teams for only {used} of {all} compute units, and there {doing}"),
            );
        }
        (part.bound, doing)
    }

    /// For a kernel that fills no part of the card.
    fn what_waves_wait_for(&self) -> (Bound, String) {
        let (bound, doing) = spent_on(&self.total);
        match self.too_few_waves() {
            Some(why) if matches!(bound, Bound::Issue | Bound::Latency) => {
                (Bound::Occupancy, format!("{why}, and {doing}"))
            }
            _ => (bound, doing),
        }
    }

    fn too_few_waves(&self) -> Option<String> {
        let Measurement { residency, launch, .. } = self.measurement;
        let (teams, simds) =
            (self.costs.work.teams, self.measurement.units() * self.measurement.simds());
        let (waves, most) =
            (residency.occupancy.waves_per_simd, launch.gpu.processor.max_waves_per_simd);
        let limiter = residency.occupancy.limiter;
        if teams > self.measurement.places() && limiter != Limiter::WaveSlots && 2 * waves <= most {
            return Some(format!(
                "each SIMD holds only {waves} of {most} waves for lack of room ({limiter})"
            ));
        }
        (self.resident < simds)
            .then(|| format!("it has waves for only {} of {simds} SIMDs", self.resident))
    }

    /// What the counts show that makes `bound` worse than it need be.
    fn cause(&self, bound: Bound) -> Option<String> {
        let traffic = &self.costs.traffic;
        match bound {
            Bound::Lds => {
                let conflicts = traffic.conflicts_per_access().filter(|&it| it >= 1.0)?;
                Some(format!("bank conflicts add {conflicts:.0} cycles to each access"))
            }
            Bound::Issue => {
                let share = traffic.active_share().filter(|&it| it < 0.5)?;
                Some(format!("only {:.0}% of lanes are active", 100.0 * share))
            }
            Bound::Level(_) | Bound::Latency if traffic.scratch_bytes > traffic.global_bytes => {
                Some("it moves more to and from its stacks than global memory".into())
            }
            Bound::Level(_) | Bound::Latency => {
                let (lines, needed) =
                    (traffic.lines_per_access()?, traffic.needed_lines_per_access()?);
                (lines >= 2.0 * needed).then(|| format!("each access touches {lines:.0} cache lines where {needed:.0} would hold its bytes"))
            }
            _ => None,
        }
    }
}

/// What these waves spend most of their time on.
fn spent_on(load: &Load) -> (Bound, String) {
    let Load { lives, stalls, .. } = *load;
    let issuing = lives - stalls.iter().sum::<u64>();
    let (stall, cycles) =
        STALLS.into_iter().zip(stalls).max_by_key(|it| it.1).expect("there are several");
    let share =
        |cycles: u64| format!("{:.0}% of their time", 100.0 * cycles as f64 / lives.max(1) as f64);
    match stall {
        _ if issuing >= cycles => {
            (Bound::Issue, format!("waves issue instructions for {}", share(issuing)))
        }
        Stall::Memory => (Bound::Latency, format!("waves wait for memory for {}", share(cycles))),
        Stall::Lds => (Bound::Lds, format!("waves wait for LDS for {}", share(cycles))),
        Stall::Atomics => {
            (Bound::Atomics, format!("waves wait for atomic operations for {}", share(cycles)))
        }
        Stall::Barriers => {
            (Bound::Barriers, format!("waves wait at barriers for {}", share(cycles)))
        }
    }
}
