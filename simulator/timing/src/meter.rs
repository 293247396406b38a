//! The listener. It keeps each instruction's counts, and with a model has the [`Timer`] follow the running wave.

use std::ops::ControlFlow;
use std::sync::MutexGuard;

use rustc_hash::FxHashMap;
use simulator_isa::instruction::{Access, Instruction, MemoryOp, Operation};
use simulator_isa::semantics::vectorised;
use simulator_isa::{Opcode, Unit as Part};
use simulator_machine::{Issue, Listener, Registers, Space, Stop, Wave, Workgroup};

use crate::class::{Cycles, Flops, works_on_lanes};
use crate::footprint::{self, LINE_BYTES, Request};
use crate::load::Stall;
use crate::measurement::{Measurement, Team, Unit};
use crate::model::{Asker, Route};
use crate::timer::{OwnCaches, Shared, Timer};
use crate::wave::{Pending, WaveClock};
use crate::{Card, Traffic};

/// The line at which the model puts the waves' stacks, beyond any address that a process has.
const STACKS: u64 = (1 << 56) / LINE_BYTES;

/// One instruction.
#[derive(Default)]
struct Slot {
    address: u64,
    /// The slot that came after it last time, which saves most searches.
    next: usize,
    executions: u64,
    lanes: u64,
    cycles: Cycles,
    flops: Flops,
    works_on_lanes: bool,
    traffic: Traffic,
}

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
    timed: Option<Timed<'a>>,
}

struct Timed<'a> {
    route: Route<'a>,
    asker: Asker,
    first_stack_line: u64,
}

/// Listens on one host thread.
pub struct Meter<'a> {
    measurement: &'a Measurement<'a>,
    card: Option<&'static Card>,
    lanes: u32,
    /// The first stands for no instruction.
    slots: Vec<Slot>,
    places: FxHashMap<u64, usize>,
    last: usize,
    running: Option<Running<'a>>,
    /// The running wave's, which is put back when it stops.
    clock: WaveClock,
    shared: Shared,
    lines: Vec<u64>,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(measurement: &'a Measurement<'a>) -> Self {
        let (places, last, running, clock, shared, lines) = Default::default();
        let (card, lanes) =
            (measurement.model.map(|it| it.card), measurement.launch.descriptor.wave().lanes());
        let slots = vec![Slot::default()];
        Self { measurement, card, lanes, slots, places, last, running, clock, shared, lines }
    }

    /// It must be called as soon as the thread stops, since after a fault others may be waiting for this one's unit.
    pub fn finish(self) -> Reading {
        let read = |slot: &Slot| {
            let mut traffic = slot.traffic;
            slot.flops.add_to(&mut traffic, slot.executions, slot.lanes);
            if slot.works_on_lanes {
                (traffic.active_lanes, traffic.issued_lanes) =
                    (slot.lanes, slot.executions * u64::from(self.lanes));
            }
            (slot.address, traffic, slot.executions * u64::from(slot.cycles.issue))
        };
        Reading { instructions: self.slots[1..].iter().map(read).collect(), shared: self.shared }
    }

    #[inline(never)]
    fn search(&mut self, instruction: &Instruction) -> usize {
        let place = *self.places.entry(instruction.address).or_insert_with(|| {
            self.slots.push(Slot {
                address: instruction.address,
                cycles: self.card.map_or_else(Cycles::default, |it| {
                    Cycles::of(instruction, &it.alu, self.lanes)
                }),
                flops: Flops::of(instruction),
                works_on_lanes: works_on_lanes(instruction),
                ..Slot::default()
            });
            self.slots.len() - 1
        });
        self.slots[self.last].next = place;
        place
    }

    /// All but arithmetic.
    #[inline(always)]
    fn follow(&mut self, instruction: &Instruction, registers: &Registers) {
        let Some(Running { unit, workers, timed, .. }) = &mut self.running else { return };
        let (traffic, processor) =
            (&mut self.slots[self.last].traffic, self.measurement.launch.gpu.processor);
        let mut timer =
            self.card.zip(timed.as_ref()).zip(unit.caches.as_ref()).map(|((card, timed), own)| {
                Timer {
                    card,
                    processor,
                    route: &timed.route,
                    own,
                    asker: Asker { now: self.clock.now, ..timed.asker },
                    wave: &mut self.clock,
                    shared: &mut self.shared,
                    lanes: self.lanes,
                    address: instruction.address,
                }
            });
        let (op, staged): (&MemoryOp, _) = match (&instruction.operation, &mut timer) {
            (Operation::Memory(op), _) => (op, None),
            (Operation::Staged(op), _) => {
                (&op.memory, Some(registers.stage(op).unwrap_or_default().1))
            }
            (Operation::ScalarLoad(op), timer) => {
                traffic.scalar_bytes += u64::from(op.bytes);
                let address = registers.scalar_address(op);
                return timer
                    .iter_mut()
                    .for_each(|it| it.scalar_load(address, self.measurement.is_launchs(address)));
            }
            (Operation::Control(control), Some(timer)) => return timer.control(control),
            (Operation::Lanes(_), Some(timer))
                if instruction.opcode.map(Opcode::unit) == Some(Part::Lds) =>
            {
                return timer.lane_move(self.lanes / 32);
            }
            _ => return,
        };

        let banks = if processor.name == "gfx950" { 64 } else { 32 };
        let swaps = op.first.action.access() == Access::Atomic
            && instruction.opcode.is_some_and(Opcode::compares_and_swaps);
        let (lines, mut done) = (&mut self.lines, Pending::default());
        let mut visit = |request: &Request| {
            let pending = match request.space {
                Space::Global => {
                    request.lines(lines);
                    traffic.global_bytes += request.total_bytes();
                    traffic.global_accesses += 1;
                    traffic.cache_lines += lines.len() as u64;
                    *workers |= workers_of(request);
                    timer.as_mut().map(|it| it.memory(request, lines, swaps))
                }
                Space::Lds => {
                    let (least, conflicts) = request.bank_cycles(banks);
                    traffic.lds_bytes += request.total_bytes();
                    traffic.lds_accesses += 1;
                    traffic.bank_conflicts += u64::from(conflicts);
                    timer.as_mut().map(|it| it.lds(least + conflicts))
                }
                Space::Stack => {
                    traffic.scratch_bytes += request.total_bytes();
                    timer.as_mut().zip(timed.as_ref()).map(|(timer, timed)| {
                        request.stack_lines(timed.first_stack_line, timer.lanes, lines);
                        timer.memory(request, lines, swaps)
                    })
                }
            };
            done = pending.filter(|it| it.until > done.until).unwrap_or(done);
        };
        match staged {
            Some(pieces) => footprint::of_pieces(&pieces, op.policy, &mut visit),
            None => footprint::requests(op, registers, &mut visit),
        }
        timer.iter_mut().for_each(|it| it.outstanding(op, done));
    }

    #[inline(never)]
    fn follow_access(&mut self, instruction: &Instruction, registers: &Registers) {
        vectorised(
            #[inline(always)]
            || self.follow(instruction, registers),
        )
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

/// See [`Work`](crate::Work).
#[inline(always)]
fn workers_of(request: &Request) -> u64 {
    match request.access {
        Access::Write => request.active,
        Access::Read if !request.is_uniform() => request.active,
        _ => 0,
    }
}

impl Listener for Meter<'_> {
    const EACH_INSTRUCTION: bool = true;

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
            Timed {
                route: model.route((number % measurement.units()) as u32),
                asker: Asker { launch: measurement.number, round: round as u32, now: 0 },
                first_stack_line: STACKS
                    + (place * u64::from(measurement.waves_in_team) + wave as u64) * stack_lines,
            }
        });
        self.running = Some(Running { unit, team, wave, workers: 0, timed });
    }

    #[inline(always)]
    fn issue(&mut self, issue: &mut Issue) -> ControlFlow<()> {
        let (instruction, registers) = (issue.instruction, &issue.wave.registers);
        let guess = self.slots[self.last].next;
        self.last = if self.slots[guess].address == instruction.address {
            guess
        } else {
            self.search(instruction)
        };
        let slot = &mut self.slots[self.last];
        slot.executions += 1;
        slot.lanes += u64::from(registers.exec().count_ones());
        if let Some(card) = self.card {
            self.clock.issue(instruction.address, instruction.end(), slot.cycles, card);
        }
        match instruction.operation {
            Operation::Scalar(_) | Operation::Vector(_) | Operation::Dual(_) => {}
            Operation::Control(_) if self.card.is_none() => {}
            _ => self.follow_access(instruction, registers),
        }
        ControlFlow::Continue(())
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
        unit.longest_team = unit.longest_team.max(cycles);
        // A unit's waves take turns among its SIMDs.
        let first = team.number / measurement.units() * u64::from(measurement.waves_in_team);
        for (index, (clock, _)) in (first..).zip(&team.waves).filter(|(_, it)| it.0.now > 0) {
            unit.simds[(index % measurement.simds()) as usize] +=
                crate::load::Load { waves: 1, lives: clock.now, ..clock.load };
        }
        unit.spare.push(team);
    }
}
