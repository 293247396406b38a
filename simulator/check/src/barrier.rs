//! Holds a team to its barriers: all of its threads must reach each one.
//!
//! The hardware counts waves, and counts one that has ended as having arrived, so it lets a part of the team through.

use simulator_machine::{Launch, Workgroup};

use crate::Shared;
use crate::diagnosis::{Cause, Diagnosis, Kind};
use crate::trace::Trace;
use crate::wave::WaveChecker;

/// A wave's latest arrival at a barrier.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    trace: Trace,
    thread: u32,
    /// The size of the team that it is for.
    threads: u32,
    /// How many it has made.
    count: u64,
}

/// What a workgroup's waves have arrived at since the hardware's barrier last opened.
pub(crate) struct Attendance {
    threads: u32,
    lanes: u32,
    /// For each wave, barriers of a team that may be narrower than the workgroup, and the one of the whole workgroup.
    waves: Vec<[Option<Arrival>; 2]>,
    /// How many of the latter each wave has passed in all.
    totals: Vec<u64>,
    /// The first wave that was missing from one. The optimiser's own barriers can put a wave out of step, so that is
    /// a fault only if it never makes up for it.
    suspect: Option<Absence>,
}

/// A thread that has not come to a barrier.
#[derive(Clone, Copy)]
pub(crate) struct Absence {
    barrier: Arrival,
    thread: u32,
    /// The barrier that it is at instead.
    other: Option<Arrival>,
}

impl Shared<'_> {
    pub fn report_absence(&mut self, team: u64, absence: Option<Absence>) {
        if let Some(Absence { barrier, thread, other }) = absence
            && self.reported.insert((Kind::Barrier, barrier.trace.pc()))
        {
            let site = |at: Arrival| at.trace.site(self.launch, team, at.thread);
            let cause =
                Cause::Barrier { absent: thread, threads: barrier.threads, other: other.map(site) };
            self.found.push_back((Diagnosis::new(cause), site(barrier)));
        }
    }
}

impl Attendance {
    pub fn new(launch: &Launch, workgroup: &Workgroup) -> Self {
        let side = |axis: usize| {
            let whole = u32::from(launch.packet.workgroup_size[axis]);
            whole.min(launch.packet.grid_size[axis] - workgroup.id[axis] * whole)
        };
        let (threads, lanes) =
            ((0..3).map(side).product::<u32>(), launch.descriptor.wave().lanes());
        Self {
            threads,
            lanes,
            waves: Vec::new(),
            totals: vec![0; threads.div_ceil(lanes) as usize],
            suspect: None,
        }
    }

    /// Called when the hardware's barrier opens.
    pub fn call_roll(&mut self) -> Option<Absence> {
        let [narrow, whole] = [0, 1].map(|kind| {
            let arrivals = || self.waves.iter().map(|wave| wave[kind]);
            let barrier = arrivals().flatten().rev().max_by_key(|arrival| arrival.count)?;
            let is_absent = |own: Option<Arrival>| {
                own.is_none_or(|own| {
                    own.count < barrier.count || kind == 1 && own.trace.pc() != barrier.trace.pc()
                })
            };
            let mut team = (0..barrier.threads).step_by(self.lanes as usize).zip(&self.waves);
            let (thread, wave) = team.find(|(_, wave)| is_absent(wave[kind]))?;
            Some(Absence { barrier, thread, other: wave[1] })
        });
        self.waves.clear();
        let (elsewhere, missing) =
            if whole.is_some_and(|it| it.other.is_some()) { (whole, None) } else { (None, whole) };
        self.suspect = self.suspect.or(missing);
        narrow.or(elsewhere)
    }

    /// Called when the workgroup has ended.
    pub fn close(self) -> Option<Absence> {
        self.suspect.filter(|_| self.totals.windows(2).any(|pair| pair[0] != pair[1]))
    }
}

impl WaveChecker<'_, '_> {
    /// The `active` lanes reach a barrier for the workgroup's first `team` threads, or for all.
    pub fn arrive(&mut self, team: Option<u64>, active: u64) {
        // Outside a parallel region, the runtime gives the size as 0.
        if active == 0 || team.is_some_and(|threads| threads <= 1) {
            return;
        }
        let (trace, thread, first) = (self.trace(), self.thread(self.lane), self.thread(0));
        let Attendance { threads: all, lanes, ref mut waves, ref mut totals, .. } =
            self.team.attendance;
        totals[self.wave.order.wave.index] += u64::from(team.is_none());
        let threads = team.map_or(all, |threads| threads.min(all.into()) as u32);
        waves.resize(all.div_ceil(lanes) as usize, [None; 2]);
        let own = &mut waves[self.wave.order.wave.index][usize::from(team.is_none())];
        let count = own.filter(|_| team.is_some()).map_or(1, |before| before.count + 1);
        let barrier = *own.insert(Arrival { trace, thread, threads, count });
        let expected = !u64::MAX.unbounded_shl(threads.saturating_sub(first).min(lanes));
        if let absent @ 1.. = expected & !active {
            let absence = Absence { barrier, thread: first + absent.trailing_zeros(), other: None };
            self.shared.report_absence(self.wave.order.wave.team, Some(absence));
        }
    }
}
