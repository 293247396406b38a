//! Checked runs: finds races, accesses out of bounds or to freed blocks, uses of uninitialised memory, divergent
//! barriers, missing waits and deadlocks.
//!
//! The [`Checker`] listens to each instruction just before it executes, and changes nothing that the kernel can see. One
//! host thread must run the whole dispatch. `docs/check.md` has the rules, and what they miss.
//!
//! | Question | Modules |
//! |---|---|
//! | What does the instruction touch, and is it atomic? | `operands`, `request`, `runs`, `model`, `idiom`, `notes` |
//! | What is complete, and who knows that? | `counters`, `order`, `clock`, `lanes` |
//! | Does it race? | `race`, `history` |
//! | Is it initialised? | `poison`, `unwritten`, `initialised`, `results` |
//! | Is it within something that lives? | `bounds`, `lifetime`, `blocks` |
//! | Does the whole team get here? | `barrier` |
//! | What does the source call it? | `names`, `variable`, `trace`, `diagnosis` |

mod barrier;
mod blocks;
mod bounds;
mod clock;
mod counters;
mod deadlock;
mod diagnosis;
mod finding;
mod history;
mod idiom;
mod initialised;
mod lanes;
mod lifetime;
mod model;
mod names;
mod notes;
mod observer;
mod operands;
mod order;
mod pieces;
mod poison;
mod race;
mod request;
mod results;
mod runs;
mod trace;
mod unwritten;
mod variable;
mod wave;

use std::collections::{HashSet, VecDeque};
use std::ops::{ControlFlow, Range};

use rustc_hash::FxHashMap;
use simulator_isa::instruction::Wait;
use simulator_machine::{
    Issue, Launch, Listener, Memory, Site, Space, Stop, Wave, Waves, Workgroup,
};

pub use diagnosis::{Diagnosis, KINDS};
pub use finding::{Finding, Gap, Place, Scope};
pub use observer::Observer;

use barrier::Attendance;
use blocks::Blocks;
use clock::{Clock, WaveId};
use counters::Counters;
use deadlock::Standstill;
use diagnosis::Kind;
use history::{History, WRITE};
use idiom::Idioms;
use initialised::Records;
use lanes::LaneOrder;
use lifetime::Allocating;
use model::Model;
use notes::Notes;
use order::Order;
use poison::ShadowRegisters;
use variable::Variable;
use wave::WaveChecker;

/// Starts to record which bytes of device memory have a value. What was allocated before counts as having one.
pub fn watch(memory: &Memory) {
    Records::of(memory);
}

/// The bytes of device memory among `addresses` that have no value, in ascending runs.
pub fn unwritten(memory: &Memory, addresses: Range<u64>) -> Vec<Range<u64>> {
    Records::of_values(memory).map_or_else(Vec::new, |records| records.unwritten(addresses))
}

/// The size of each block that the program has taken from a device's heap and not freed, and where it took it.
pub fn leaked_blocks(memory: &Memory) -> Vec<(u64, Site)> {
    Records::of(memory).map_or_else(Vec::new, |records| records.heap().leaks())
}

/// To be called when `addresses` are copied back to the host. It has a finding if a launch has left a value there
/// that was computed from device memory that nothing wrote. The site is that of the store.
pub fn spoilt_result(memory: &Memory, addresses: Range<u64>) -> Option<(Diagnosis, Site)> {
    let mut spoilt = Records::of_values(memory)?
        .among(addresses)
        .filter(|(record, part)| record.is_spoilt(part.clone()));
    spoilt.find_map(|(record, _)| record.taint().verdict.clone())
}

/// Checks one dispatch. At a finding it pauses the machine, which may be resumed once the finding has been taken. Each
/// kind is found once at each instruction. Those about its results are left to be taken when the dispatch has ended.
pub struct Checker<'a> {
    shared: Shared<'a>,
    /// The resident teams by number, but for the one that is running.
    teams: FxHashMap<u64, Box<Team>>,
    /// That one, and its running wave.
    running: Option<(Box<Team>, Box<WaveState>)>,
    standstill: Standstill,
    /// How many teams have yet to end.
    unfinished: u64,
}

/// What belongs to no team.
struct Shared<'a> {
    launch: &'a Launch<'a>,
    model: Model,
    idioms: Idioms<'a>,
    history: History,
    unwritten: unwritten::Global<'a>,
    records: Option<&'a Records>,
    /// The addresses and the notes of the image that has run last.
    image: (Range<u64>, &'a Notes),
    /// The variables in LDS, each with its offset.
    lds: Vec<(u64, &'a Variable)>,
    /// The heap's areas, as they were when the running wave was scheduled, with those that it has added.
    heap_areas: Vec<Range<u64>>,
    /// For each local array that was moved to LDS, what has been touched of the first thread's copy.
    promoted: FxHashMap<u32, Range<i64>>,
    /// Whether the atomic operation at each address is arithmetic.
    computing: FxHashMap<u64, bool>,
    /// Room for an instruction's runs.
    runs: Vec<runs::Run>,
    observer: Option<Box<dyn Observer + 'a>>,
    /// The findings that have not been taken.
    found: VecDeque<(Diagnosis, Site)>,
    /// The kind and the instruction of every finding so far.
    reported: HashSet<(Kind, u64)>,
}

struct Team {
    state: TeamState,
    /// Its waves by index, but for the one that is running.
    waves: Vec<Option<Box<WaveState>>>,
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
    attendance: Attendance,
    /// Those on its shared stack.
    blocks: Blocks,
}

struct WaveState {
    order: Order,
    counters: Counters,
    shadows: ShadowRegisters,
    stack: unwritten::Stack,
    lanes: LaneOrder,
    allocating: Allocating,
    first_thread: u32,
    at_barrier: bool,
    /// Its last instruction was a branch.
    has_branched: bool,
}

impl<'a> Checker<'a> {
    /// A checker that has seen nothing yet.
    pub fn new(launch: &'a Launch<'a>) -> Self {
        let notes = Notes::of(&launch.image);
        let shared = Shared {
            launch,
            model: Model::new(launch.gpu.processor.family, &launch.descriptor),
            idioms: Idioms::new(launch),
            history: History::default(),
            unwritten: unwritten::Global::new(Records::of_values(&launch.gpu.memory)),
            records: Records::of(&launch.gpu.memory),
            image: (launch.image.addresses(), notes),
            lds: names::lds_layout(launch, notes),
            heap_areas: Vec::new(),
            promoted: FxHashMap::default(),
            computing: FxHashMap::default(),
            runs: Vec::new(),
            observer: None,
            found: VecDeque::new(),
            reported: HashSet::new(),
        };
        Self {
            shared,
            teams: FxHashMap::default(),
            running: None,
            standstill: Standstill::default(),
            unfinished: launch.workgroups(),
        }
    }

    /// Has it tell `observer` of the accesses to global memory.
    pub fn observed_by(mut self, observer: Box<dyn Observer + 'a>) -> Self {
        self.shared.observer = Some(observer);
        self
    }

    /// The next finding for which it has paused the machine. One instruction can have several, and it pauses the machine
    /// again for as long as any is left.
    pub fn take_finding(&mut self) -> Option<(Diagnosis, Site)> {
        self.shared.found.pop_front()
    }

    /// To be called again and again while no wave runs. It has a finding if they will never go on.
    pub fn deadlock(&mut self, waves: &Waves) -> Option<(Diagnosis, Site)> {
        let Shared { launch, history, .. } = &self.shared;
        let polls_host = |wave: &Wave| wave.polled().any(|address| launch.is_hosts(address));
        if !self.standstill.has_lasted() || waves.parked().any(|(_, wave)| polls_host(wave)) {
            return None;
        }
        let (workgroup, wave) = waves.parked().find(|(_, wave)| wave.polled().next().is_some())?;
        let cells = wave.polled().filter_map(|address| history.cell(address));
        let writer = cells.filter(|cell| cell.atomic).find_map(|cell| {
            let write = cell.events[WRITE].as_ref()?;
            Some(self.shared.site(write.wave, cell.lanes[WRITE][0].into(), write.pc))
        });
        let site = launch.site(workgroup.number, wave.thread(None), wave.pc);
        let finding = Finding::Deadlock { unstarted: waves.unstarted(), writer };
        Some((Diagnosis::from(finding).at(Space::Global, wave.polled().next()?), site))
    }
}

impl Listener for Checker<'_> {
    const EACH_INSTRUCTION: bool = true;

    fn scheduled(&mut self, workgroup: &Workgroup, wave: &Wave) {
        deadlock::progress();
        self.shared.unwritten.forget();
        self.shared
            .records
            .inspect(|records| self.shared.heap_areas.clone_from(&records.heap().areas));
        let id = WaveId {
            team: workgroup.number,
            index: (wave.first_thread / wave.registers.lanes()) as usize,
        };
        let new = || {
            Box::new(Team {
                state: TeamState::new(self.shared.launch, workgroup),
                waves: Vec::new(),
            })
        };
        let mut team = self.teams.remove(&id.team).unwrap_or_else(new);
        team.waves.resize_with(team.waves.len().max(id.index + 1), || None);
        let new = || Box::new(WaveState::new(id, wave, &self.shared));
        let mut state = team.waves[id.index].take().unwrap_or_else(new);
        if std::mem::take(&mut state.at_barrier) {
            state.order.hear(&team.state.opened);
        }
        self.running = Some((team, state));
    }

    #[inline]
    fn issue(&mut self, issue: &mut Issue) -> ControlFlow<()> {
        let (team, wave) = self.running.as_mut().expect("a wave is scheduled before it issues");
        let (pc, lane) =
            (issue.instruction.address, issue.wave.registers.exec().trailing_zeros() as usize % 64);
        if !self.shared.image.0.contains(&pc) {
            let image = self.shared.launch.image_at(pc);
            self.shared.image = (image.addresses(), Notes::of(image));
        }
        let (notes, facts) = (self.shared.image.1, self.shared.image.1.at(pc));
        WaveChecker {
            shared: &mut self.shared,
            team: &mut team.state,
            wave,
            instruction: issue.instruction,
            notes,
            facts,
            pc,
            lane,
        }
        .check(issue);
        if self.shared.found.is_empty() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }

    fn descheduled(&mut self, workgroup: &Workgroup, _: &Wave, stop: Stop) {
        let (mut team, mut state) = self.running.take().expect("the wave was scheduled");
        if stop == Stop::Ended {
            // A wave ends only when its accesses have, and the barrier counts it as having arrived.
            let all = Some(0);
            state.counters.wait(Wait { loads: all, stores: all, lds: all, scalar: all });
        }
        if matches!(stop, Stop::Ended | Stop::Barrier { arrive: true, .. }) {
            let release = state.order.release(state.counters.complete(), Space::Lds);
            team.state.arrived = team.state.arrived.join(&release.clock());
        }
        state.at_barrier = matches!(stop, Stop::Barrier { wait: true, .. });
        let index = state.order.wave.index;
        team.waves[index] = Some(state);
        self.teams.insert(workgroup.number, team);
    }

    fn barrier_opened(&mut self, workgroup: &Workgroup) {
        let Some(team) = self.teams.get_mut(&workgroup.number) else { return };
        team.state.opened = team.state.arrived.clone();
        self.shared.report_absence(workgroup.number, team.state.attendance.call_roll());
    }

    fn workgroup_ended(&mut self, workgroup: &Workgroup) {
        let team = self.teams.remove(&workgroup.number);
        self.shared
            .report_absence(workgroup.number, team.and_then(|team| team.state.attendance.close()));
        self.unfinished = self.unfinished.saturating_sub(1);
        if self.unfinished == 0 {
            self.shared.judge_results();
        }
    }
}

impl Shared<'_> {
    fn site(&self, wave: WaveId, lane: usize, pc: u64) -> Site {
        let thread = wave.index as u32 * self.launch.descriptor.wave().lanes() + lane as u32;
        self.launch.site(wave.team, thread, pc)
    }
}

impl TeamState {
    fn new(launch: &Launch, team: &Workgroup) -> Self {
        let (history, invalidated, arrived, opened, blocks) = Default::default();
        let unwritten = unwritten::Lds::new(team.lds.len());
        Self {
            history,
            unwritten,
            invalidated,
            arrived,
            opened,
            attendance: Attendance::new(launch, team),
            blocks,
        }
    }
}

impl WaveState {
    fn new(id: WaveId, wave: &Wave, shared: &Shared) -> Self {
        let registers = operands::FIRST_VGPR + wave.registers.most_vgprs();
        Self {
            order: Order::new(id, shared.model),
            counters: Counters::new(shared.model.family.generation(), registers),
            shadows: ShadowRegisters::new(registers),
            stack: unwritten::Stack::new(shared.launch.packet.private_segment_size),
            lanes: LaneOrder::new(),
            allocating: Allocating::default(),
            first_thread: wave.first_thread,
            at_barrier: false,
            has_branched: false,
        }
    }
}
