//! Checked runs: finds races, uses of uninitialised memory, missing waits and deadlocks.
//!
//! The checker looks at each instruction just before it executes, and changes nothing that the kernel can see. One
//! host thread runs the whole dispatch. `docs/check.md` has the rules, and what they miss.
//!
//! | Question | Modules |
//! |---|---|
//! | What does the instruction touch, and is it atomic? | [`operands`], [`request`], [`model`], [`idiom`] |
//! | What is complete, and who knows that? | [`counters`], [`order`], [`clock`] |
//! | Does it race? | [`race`], [`history`] |
//! | Is it initialised? | [`doubt`], [`unwritten`] |

mod clock;
mod counters;
mod deadlock;
mod doubt;
mod finding;
mod history;
mod idiom;
mod model;
mod operands;
mod order;
mod race;
mod request;
mod turn;
mod unwritten;

use std::collections::HashMap;

pub use finding::{Finding, Gap, Place, Scope};

use crate::engine::Launch;
use crate::execute::{Executor, Outcome, Space, Stop, Team, Wave};
use crate::instruction::Wait;
use crate::{AllocationKind, Memory, Site};
use clock::{Clock, WaveId};
use counters::Counters;
use deadlock::Standstill;
use doubt::Doubts;
use history::{History, WRITE};
use idiom::Idioms;
use model::Model;
use order::Order;
use turn::Turn;

/// What is known of one dispatch.
pub(crate) struct Checker<'a> {
    shared: Shared<'a>,
    /// The resident teams, by number, and their waves.
    teams: HashMap<u64, (TeamState, Vec<Option<WaveState>>)>,
    standstill: Standstill,
}

/// What belongs to no team.
struct Shared<'a> {
    launch: &'a Launch<'a>,
    memory: &'a Memory,
    model: Model,
    idioms: Idioms<'a>,
    history: History,
    unwritten: unwritten::Global<'a>,
}

struct TeamState {
    history: History,
    unwritten: unwritten::Lds,
    /// What its waves had heard when they invalidated the caches that they share.
    invalidated: Clock,
    /// What the waves that have reached the barrier pass on.
    arrived: Clock,
    /// What that was when the barrier last opened.
    opened: Clock,
}

struct WaveState {
    order: Order,
    counters: Counters,
    doubts: Doubts,
    stack: unwritten::Stack,
    at_barrier: bool,
}

impl<'a> Checker<'a> {
    pub fn new(launch: &'a Launch<'a>, memory: &'a Memory) -> Self {
        let shared = Shared {
            launch,
            memory,
            model: Model::new(launch.config.processor.family, &launch.descriptor),
            idioms: Idioms::new(launch.image.code()),
            history: History::default(),
            unwritten: unwritten::Global::new(memory),
        };
        Self { shared, teams: HashMap::new(), standstill: Standstill::default() }
    }

    /// Like [`Executor::run`], with each instruction checked.
    pub fn run(
        &mut self,
        executor: &mut Executor,
        team: &mut Team,
        wave: &mut Wave,
        budget: u64,
    ) -> Outcome<Stop> {
        deadlock::progress();
        self.shared.unwritten.forget();
        let index = (wave.first_thread / wave.registers.lanes()) as usize;
        let (team_state, waves) =
            self.teams.entry(team.number).or_insert_with(|| (TeamState::new(team), Vec::new()));
        waves.resize_with(waves.len().max(index + 1), || None);
        let id = WaveId { team: team.number, index };
        let state = waves[index].get_or_insert_with(|| WaveState::new(id, wave, &self.shared));
        if std::mem::take(&mut state.at_barrier) {
            state.order.hear(&team_state.opened);
        }

        let mut turn = Turn { shared: &mut self.shared, team: team_state, wave: state };
        let stop = executor.run(team, wave, budget, &mut turn)?;

        if stop == Stop::Ended {
            // A wave ends only when its accesses have, and the barrier counts it as having arrived.
            let all = Some(0);
            state.counters.wait(Wait { loads: all, stores: all, lds: all, scalar: all });
        }
        if matches!(stop, Stop::Ended | Stop::Barrier { arrive: true, .. }) {
            let release = state.order.release(state.counters.complete(), Space::Lds);
            team_state.arrived = team_state.arrived.join(&release.clock());
        }
        state.at_barrier = matches!(stop, Stop::Barrier { wait: true, .. });
        Ok(stop)
    }

    /// Every wave of `team` has arrived at the barrier, or has ended.
    pub fn open_barrier(&mut self, team: &Team) {
        if let Some((state, _)) = self.teams.get_mut(&team.number) {
            state.opened = state.arrived.clone();
        }
    }

    pub fn end_team(&mut self, team: &Team) {
        self.teams.remove(&team.number);
    }

    /// Called again and again while no wave runs, with all that are parked. If they will never go on, this gives the
    /// index of one and the report.
    pub fn deadlock(
        &mut self,
        parked: &[(&Team, &Wave)],
        unstarted: u64,
    ) -> Option<(usize, Finding)> {
        let Shared { launch, memory, history, .. } = &self.shared;
        // The host may write its own memory at any time, but not what describes the launch.
        let fixed =
            [launch.packet.kernarg_address, launch.dispatch.packet].map(|at| memory.find(at));
        let is_hosts = |address| {
            let found = memory.find(address);
            let kind = found.map(|allocation| allocation.kind);
            !matches!(kind, Some(AllocationKind::Device | AllocationKind::Image))
                && (found.is_none() || !fixed.contains(&found))
        };
        let polled = |wave: &'_ Wave| -> Vec<u64> {
            let global = wave.poll.watched.iter().filter(|watched| watched.space == Space::Global);
            global.map(|watched| watched.address).collect()
        };
        if !self.standstill.has_lasted()
            || parked.iter().any(|(_, wave)| polled(wave).into_iter().any(is_hosts))
        {
            return None;
        }
        let index = parked.iter().position(|(_, wave)| !polled(wave).is_empty())?;
        let cells = polled(parked[index].1).into_iter().filter_map(|address| history.cell(address));
        let writer = cells.filter(|cell| cell.atomic).find_map(|cell| {
            let write = cell.events[WRITE].as_ref()?;
            Some(self.shared.site(write.wave, cell.lanes[WRITE].into(), write.pc))
        });
        Some((index, Finding::Deadlock { unstarted, writer }))
    }
}

impl Shared<'_> {
    fn site(&self, wave: WaveId, lane: usize, pc: u64) -> Site {
        let launch = self.launch;
        let thread = wave.index as u32 * launch.descriptor.wave().lanes() + lane as u32;
        Site::new(&launch.image, launch.team_id(wave.team), thread, pc)
    }
}

impl TeamState {
    fn new(team: &Team) -> Self {
        let (history, invalidated, arrived, opened) = Default::default();
        let unwritten = unwritten::Lds::new(team.lds.len());
        Self { history, unwritten, invalidated, arrived, opened }
    }
}

impl WaveState {
    fn new(id: WaveId, wave: &Wave, shared: &Shared) -> Self {
        let registers = operands::FIRST_ROW + wave.registers.most_rows();
        Self {
            order: Order::new(id, shared.model),
            counters: Counters::new(shared.model.family.generation(), registers),
            doubts: Doubts::new(registers),
            stack: unwritten::Stack::new(shared.launch.packet.private_segment_size),
            at_barrier: false,
        }
    }
}
