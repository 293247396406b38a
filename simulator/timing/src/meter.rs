//! The listener. It keeps each instruction's counts, and with a model has the [`Timer`] follow the running wave.

use std::sync::MutexGuard;

use simulator_isa::instruction::{Instruction, Operation};
use simulator_machine::{Listener, Stop, Wave, Workgroup};

use crate::access::Access;
use crate::load::{Load, Stall};
use crate::measurement::{Measurement, Team, Unit};
use crate::model::Asker;
use crate::stretch::Stretches;
use crate::timer::{OwnCaches, Seat, Shared, Timer};
use crate::wave::{Pending, WaveClock};
use crate::{Card, LINE_BYTES, Traffic};

/// The line at which the model puts the waves' stacks, beyond any address that a process has.
const STACKS: u64 = (1 << 56) / LINE_BYTES;

/// What one host thread has measured.
pub struct Reading {
    /// Each instruction's address, counts, and the cycles that waves took to issue it.
    pub(crate) instructions: Vec<(u64, Traffic, u64)>,
    pub(crate) shared: Shared,
}

/// The wave that is running. Its compute unit is this thread's alone meanwhile.
struct Running<'a> {
    unit: MutexGuard<'a, Unit>,
    team: usize,
    wave: usize,
    workers: u64,
    timed: Option<Seat<'a>>,
}

/// Listens on one host thread.
pub struct Meter<'a> {
    measurement: &'a Measurement<'a>,
    card: Option<&'static Card>,
    lanes: u32,
    stretches: Stretches,
    running: Option<Running<'a>>,
    /// The running wave's, which is put back when it stops.
    clock: WaveClock,
    shared: Shared,
    lines: Vec<u64>,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(measurement: &'a Measurement<'a>) -> Self {
        let (running, clock, shared, lines) = Default::default();
        let (card, lanes) =
            (measurement.model.map(|it| it.card), measurement.launch.descriptor.wave().lanes());
        Self {
            measurement,
            card,
            lanes,
            stretches: Stretches::new(card, lanes),
            running,
            clock,
            shared,
            lines,
        }
    }

    /// It must be called as soon as the thread stops, since after a fault others may be waiting for this one's unit.
    pub fn finish(self) -> Reading {
        Reading { instructions: self.stretches.instructions(), shared: self.shared }
    }

    fn team_of(&self, unit: &mut Unit, number: u64) -> usize {
        unit.teams.iter().position(|team| team.number == number).unwrap_or_else(|| {
            let (mut team, waves) =
                (unit.spare.pop().unwrap_or_default(), self.measurement.waves_in_team as usize);
            team.workers.clear();
            team.workers.resize(waves, 0);
            team.waves.resize_with(if self.card.is_some() { waves } else { 0 }, Default::default);
            for (clock, is_running) in &mut team.waves {
                clock.reset();
                *is_running = false;
            }
            unit.teams.push(Team { number, ..team });
            unit.teams.len() - 1
        })
    }
}

impl Listener for Meter<'_> {
    const EACH_STRETCH: bool = true;

    fn scheduled(&mut self, workgroup: &Workgroup, wave: &Wave) {
        let (measurement, number) = (self.measurement, workgroup.number);
        let mut unit = measurement.unit_of(number);
        let (team, wave) =
            (self.team_of(&mut unit, number), (wave.first_thread / self.lanes) as usize);
        let timed = measurement.model.map(|model| {
            unit.caches.get_or_insert_with(|| OwnCaches::new(model.card));
            std::mem::swap(&mut self.clock, &mut unit.teams[team].waves[wave].0);
            let (round, place) = (number / measurement.places(), number % measurement.places());
            let stack_bytes = u64::from(measurement.launch.packet.private_segment_size);
            let stack_lines = stack_bytes.div_ceil(4) * u64::from(self.lanes) * 4 / LINE_BYTES;
            Seat {
                card: model.card,
                processor: measurement.launch.gpu.processor,
                lanes: self.lanes,
                route: model.route((number % measurement.units()) as u32),
                asker: Asker { launch: measurement.number, round: round as u32, now: 0 },
                first_stack_line: STACKS
                    + (place * u64::from(measurement.waves_in_team) + wave as u64) * stack_lines,
            }
        });
        self.running = Some(Running { unit, team, wave, workers: 0, timed });
    }

    #[inline(always)]
    fn stretch(&mut self, instructions: &[Instruction], Wave { registers, .. }: &Wave) {
        let Some(Running { unit, workers, timed, .. }) = &mut self.running else { return };
        let (stretch, first) = (self.stretches.get(instructions), &instructions[0]);
        stretch.executions += 1;
        stretch.lanes += u64::from(registers.exec().count_ones());
        let accesses = matches!(
            first.operation,
            Operation::Memory(_) | Operation::Staged(_) | Operation::ScalarLoad(_)
        );
        if let Some(card) = self.card {
            self.clock.enter(stretch, card);
        }
        if accesses || self.card.is_some() && !stretch.halts.is_empty() {
            let mut timer = timed.as_ref().zip(unit.caches.as_ref()).map(|(seat, own)| Timer {
                seat,
                own,
                wave: &mut self.clock,
                shared: &mut self.shared,
                address: first.address,
            });
            if accesses {
                let (measurement, traffic, lines) =
                    (self.measurement, &mut stretch.traffic, &mut self.lines);
                Access { measurement, traffic, workers, lines, timer: timer.as_mut() }
                    .follow(first, registers);
            }
            timer
                .iter_mut()
                .for_each(|timer| stretch.halts.iter().for_each(|halt| timer.halt(halt)));
        }
        self.clock.now += u64::from(stretch.rest);
    }

    fn descheduled(&mut self, _: &Workgroup, _: &Wave, stop: Stop) {
        let Some(Running { mut unit, team, wave, workers, .. }) = self.running.take() else {
            return;
        };
        let team = &mut unit.teams[team];
        team.workers[wave] |= workers;
        if let Some((clock, is_running)) = team.waves.get_mut(wave) {
            std::mem::swap(&mut self.clock, clock);
            *is_running = stop != Stop::Ended;
        }
    }

    fn barrier_opened(&mut self, workgroup: &Workgroup) {
        let Some(card) = self.card else { return };
        let mut unit = self.measurement.unit_of(workgroup.number);
        let team = self.team_of(&mut unit, workgroup.number);
        let waves = &mut unit.teams[team].waves;
        let until =
            waves.iter().map(|it| it.0.now).max().unwrap_or(0) + u64::from(card.alu.barrier);
        for (clock, _) in waves.iter_mut().filter(|(_, is_running)| *is_running) {
            self.shared.blame(clock.stall(Pending {
                until,
                stall: Stall::Barriers,
                cause: clock.barrier,
            }));
        }
    }

    fn workgroup_ended(&mut self, workgroup: &Workgroup) {
        let measurement = self.measurement;
        let mut unit = measurement.unit_of(workgroup.number);
        let team = self.team_of(&mut unit, workgroup.number);
        let team = unit.teams.swap_remove(team);
        let workers: u32 = team.workers.iter().map(|it| it.count_ones()).sum();
        unit.teams_with_work += u64::from(workers > 0);
        unit.threads_with_work += u64::from(workers);

        let cycles = team.waves.iter().map(|it| it.0.now).max().unwrap_or(0);
        unit.team_cycles += cycles;
        if cycles > unit.longest_wave.lives {
            let waves = team.waves.iter().map(|it| Load { lives: it.0.now, ..it.0.load });
            let slowest = waves.max_by_key(|it| it.lives - it.stalls[Stall::Barriers as usize]);
            unit.longest_wave = Load { lives: cycles, ..slowest.unwrap_or_default() };
        }
        // A unit's waves take turns among its SIMDs.
        let first = team.number / measurement.units() * u64::from(measurement.waves_in_team);
        for (index, (clock, _)) in (first..).zip(&team.waves).filter(|(_, it)| it.0.now > 0) {
            unit.simds[(index % measurement.simds()) as usize] +=
                Load { waves: 1, lives: clock.now, ..clock.load };
        }
        unit.spare.push(team);
    }
}
