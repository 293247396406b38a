//! What the host threads share while they measure one launch, and what comes of it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use simulator_machine::{Launch, Residency};

use crate::load::Load;
use crate::meter::{Meter, Reading};
use crate::timer::OwnCaches;
use crate::wave::WaveClock;
use crate::{Cost, Estimate, Model, Traffic, estimate};

/// The most SIMDs that a workgroup spreads over.
pub(crate) const MAX_SIMDS: usize = 4;

/// How many teams and threads a launch had, and how many had work.
///
/// A thread has had work if it stored to global memory, or read or updated it other than at one address for its whole wave, as
/// idle threads do in reductions and schedules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the type's text covers them")]
pub struct Work {
    pub teams: u64,
    pub teams_with_work: u64,
    pub threads: u64,
    pub threads_with_work: u64,
}

/// All that was measured of a launch.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Costs {
    /// That of all its instructions.
    pub traffic: Traffic,
    /// Its teams and threads.
    pub work: Work,
    /// With a model, its time.
    pub estimate: Option<Estimate>,
    /// That of the instruction at each address.
    pub by_address: FxHashMap<u64, Cost>,
}

/// A team that has started and not ended.
#[derive(Default)]
pub(crate) struct Team {
    pub number: u64,
    /// For each wave, the lanes that have had work.
    pub workers: Vec<u64>,
    /// With a model, each wave's clock, and whether it has started and not ended.
    pub waves: Vec<(WaveClock, bool)>,
}

/// A compute unit, or in WGP mode a pair. Teams take turns among them, as they do among the dies.
#[derive(Default)]
pub(crate) struct Unit {
    pub teams: Vec<Team>,
    /// Teams that have ended, for their buffers.
    pub spare: Vec<Team>,
    pub caches: Option<OwnCaches>,
    pub simds: [Load; MAX_SIMDS],
    /// Of the teams that have ended: the sum of their cycles, and the wave that the longest waited for.
    pub team_cycles: u64,
    pub longest_wave: Load,
    pub teams_with_work: u64,
    pub threads_with_work: u64,
}

/// One launch that is being measured. Its memory grows with the teams that are resident, and not with the grid.
pub struct Measurement<'a> {
    pub(crate) launch: &'a Launch<'a>,
    pub(crate) model: Option<&'a Model>,
    /// Its number among the model's launches.
    pub(crate) number: u32,
    pub(crate) residency: Residency,
    pub(crate) waves_in_team: u32,
    units: Vec<Mutex<Unit>>,
}

impl<'a> Measurement<'a> {
    /// With a `model`, the launch's device must have that card's processor and compute units.
    pub fn new(launch: &'a Launch<'a>, model: Option<&'a Model>) -> Self {
        let residency = launch.residency();
        let units = launch.gpu.compute_units.get() / residency.width;
        Self {
            launch,
            model,
            number: model.map_or(0, Model::start_launch),
            residency,
            waves_in_team: launch.workgroup_size().div_ceil(launch.descriptor.wave().lanes()),
            units: (0..units).map(|_| Mutex::default()).collect(),
        }
    }

    /// The listener for one host thread.
    pub fn meter(&self) -> Meter<'_> {
        Meter::new(self)
    }

    pub(crate) fn units(&self) -> u64 {
        self.units.len() as u64
    }

    /// How many teams are resident at once on a full card.
    pub(crate) fn places(&self) -> u64 {
        self.units() * u64::from(self.residency.capacity)
    }

    pub(crate) fn simds(&self) -> u64 {
        (self.residency.width * self.launch.gpu.processor.simds_per_compute_unit()).into()
    }

    /// Whether `address` is in the launch's packet or its arguments, the implicit ones included.
    pub(crate) fn is_launchs(&self, address: u64) -> bool {
        let Launch { request, packet, descriptor, .. } = self.launch;
        address.wrapping_sub(packet.kernarg_address) < descriptor.kernarg_size.into()
            || address.wrapping_sub(request.packet) < 64
    }

    pub(crate) fn unit_of(&self, team: u64) -> MutexGuard<'_, Unit> {
        self.units[(team % self.units()) as usize].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Puts together what every host thread has read.
    pub fn finish(mut self, readings: Vec<Reading>) -> Costs {
        let units = self
            .units
            .iter_mut()
            .map(|it| std::mem::take(it.get_mut().unwrap_or_else(PoisonError::into_inner)));
        let units = Vec::from_iter(units);
        let work = Work {
            teams: self.launch.workgroups(),
            teams_with_work: units.iter().map(|it| it.teams_with_work).sum(),
            threads: self
                .launch
                .packet
                .grid_size
                .into_iter()
                .map(u64::from)
                .fold(1, u64::saturating_mul),
            threads_with_work: units.iter().map(|it| it.threads_with_work).sum(),
        };
        let mut costs = Costs { work, ..Costs::default() };
        for (address, traffic, _) in readings.iter().flat_map(|it| &it.instructions) {
            costs.traffic += *traffic;
            costs.by_address.entry(*address).or_default().traffic += *traffic;
        }
        let Some(model) = self.model else { return costs };

        let estimate = estimate::of(&self, model.card, &units, &readings, &costs);
        let issued = readings.iter().flat_map(|it| &it.instructions).map(|it| (it.0, it.2));
        let blamed = readings.iter().flat_map(|it| &it.shared.blame).map(|it| (*it.0, *it.1));
        let all = issued.chain(blamed);
        let total = all.clone().map(|it| it.1).sum::<u64>().max(1);
        let each = (estimate.seconds - estimate.launch_seconds) / total as f64;
        for (address, cycles) in all {
            costs.by_address.entry(address).or_default().seconds += each * cycles as f64;
        }
        Costs { estimate: Some(estimate), ..costs }
    }
}
