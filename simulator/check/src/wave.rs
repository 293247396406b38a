//! Checks the instructions of one wave while it runs.

use std::ops::Range;
use std::rc::Rc;

use simulator_isa::Unit;
use simulator_isa::instruction::{
    Access, Action, Address, Condition, Control, Instruction, MemoryOp, Operation, ScalarLoad,
    Transfer, sgpr,
};
use simulator_isa::opcode::Level;
use simulator_machine::{Executor, Issue, Registers, Site, Space, Wave, Workgroup};

use crate::counters::{Counter, Outstanding, Work};
use crate::diagnosis::{Cause, Kind};
use crate::history::Event;
use crate::model::Atomicity;
use crate::notes::{self, Facts, Notes, Step};
use crate::operands::{self, Register};
use crate::poison::Origin;
use crate::race::{Conflict, Detector, Outcome};
use crate::request::{self, Bases, Request, SPACES, Spaces};
use crate::runs::{self, Run};
use crate::trace::Trace;
use crate::unwritten::{self, STACK_POINTER, Shadow, Shared as _};
use crate::variable::Home;
use crate::{Diagnosis, Finding, Gap, Place, Scope, Shared, TeamState, WaveState, results};

const BRANCH: &str = "a branch";
pub(crate) const ADDRESS: &str = "an address";

pub(crate) struct WaveChecker<'a, 'launch> {
    pub shared: &'a mut Shared<'launch>,
    pub team: &'a mut TeamState,
    pub wave: &'a mut WaveState,
    /// Those of the instruction's image, and what they say of it.
    pub notes: &'launch Notes,
    pub facts: Option<&'launch Facts>,
    pub instruction: &'a Instruction,
    /// Its address, or while a note is heeded, that of one with the note's line.
    pub pc: u64,
    /// The first active lane.
    pub lane: usize,
}

impl WaveChecker<'_, '_> {
    #[inline]
    pub fn check(&mut self, issue: &mut Issue) {
        if let Some(facts) = self.facts {
            self.heed(facts, issue);
        }
        self.wave.has_branched = false;
        let Issue { instruction, wave, workgroup: team, executor } = issue;
        let operation = &instruction.operation;
        if self.wave.counters.awaits_registers() {
            self.expect_loaded(operation, &wave.registers);
        }
        match operation {
            Operation::Memory(op) => return self.memory(executor, team, wave, instruction, op),
            Operation::Staged(op) => return self.staged(executor, team, wave, instruction, op),
            Operation::ScalarLoad(op) => return self.scalar_load(wave, instruction, op),
            Operation::Control(op) => return self.control(wave, instruction, op),
            Operation::Lanes(_) if instruction.opcode.is_some_and(|it| it.unit() == Unit::Lds) => {
                self.start(Counter::Lds, Work::Other, instruction, &wave.registers);
            }
            _ => {}
        }
        if self.wave.shadows.is_empty() {
            return;
        }
        let rehearse = |wave: &mut Wave| executor.rehearse(team, wave, instruction);
        self.wave.shadows.compute(instruction, wave, rehearse);
        if let Some((lane, origin)) = self.wave.shadows.in_exec(&wave.registers) {
            self.uninitialised(BRANCH, origin, lane);
            operands::scalars(wave.registers.mask(sgpr::EXEC))
                .for_each(|half| self.wave.shadows.forgive(half));
        }
    }

    /// Does what the notes say happens just before the instruction.
    fn heed(&mut self, facts: &Facts, issue: &Issue) {
        let registers = &issue.wave.registers;
        if facts.lanes_meet {
            self.wave.lanes.meet(self.wave.counters.issued);
        }
        for &Step { action, ends_block, stand_in } in &facts.steps {
            self.pc = stand_in.unwrap_or(issue.instruction.address);
            match action {
                _ if ends_block && self.wave.has_branched => {}
                notes::Action::Barrier(team) => {
                    self.arrive(team.map(|it| it.read(registers, self.lane)), registers.exec());
                }
                notes::Action::Holds(variable) => self.name_blocks(variable, registers.exec()),
                _ => self.allocator(action, issue),
            }
        }
        self.pc = issue.instruction.address;
    }

    pub fn trace(&self) -> Trace {
        Trace::new(self.pc, self.wave.stack.returns())
    }

    /// The number of a lane's thread in its team.
    #[inline]
    pub fn thread(&self, lane: usize) -> u32 {
        self.wave.first_thread + lane as u32
    }

    /// The offset in each lane's stack that a scalar register points to.
    pub fn stack_offset(&self, register: u8, registers: &Registers) -> u32 {
        // A pointer into a buffer counts the bytes of all lanes.
        let buffer = self.shared.launch.descriptor.properties.private_segment_buffer();
        registers.word(register) / if buffer { registers.lanes() } else { 1 }
    }

    #[inline]
    fn origin(&self, space: Space, lane: usize, address: u64) -> Origin {
        let team = self.wave.order.wave.team;
        Origin { pc: self.pc, team, thread: self.thread(lane), space, address, is_computed: false }
    }

    /// Reports a fault of `lane`, unless this instruction has had one of that kind.
    #[cold]
    pub fn report(&mut self, kind: Kind, lane: usize, diagnose: impl FnOnce(&Self) -> Diagnosis) {
        if self.shared.reported.insert((kind, self.pc)) {
            let site =
                self.trace().site(self.shared.launch, self.wave.order.wave.team, self.thread(lane));
            let found = (diagnose(self), site);
            self.shared.found.push_back(found);
        }
    }

    /// Describes one of this wave's lanes at an instruction.
    pub fn site(&self, lane: usize, pc: u64) -> Site {
        self.shared.site(self.wave.order.wave, lane, pc)
    }

    fn expect_loaded(&mut self, operation: &Operation, registers: &Registers) {
        let mut early = None;
        operands::visit(operation, registers, |register, written| {
            if !written && let Some(pc) = self.wave.counters.load_of(register) {
                early = Some((register, pc));
            }
        });
        let Some((register, pc)) = early else { return };
        self.report(Kind::MissingWait, self.lane, |this| {
            let load = this.site(this.lane, pc);
            Finding::NotWaitedFor { register: operands::name(register), load }.into()
        });
    }

    /// Counts an operation that completes later, and writes its registers only then.
    pub fn start(&mut self, counter: Counter, work: Work, of: &Instruction, registers: &Registers) {
        let mut to: Range<Register> = 0..0;
        operands::visit(&of.operation, registers, |register, written| {
            if written {
                to = if to.is_empty() { register } else { to.start }..register + 1;
            }
        });
        self.wave.counters.start(counter, Outstanding { pc: of.address, work, to });
    }

    #[cold]
    fn uninitialised(&mut self, decides: &'static str, origin: Option<Origin>, lane: usize) {
        let origin = origin.unwrap_or(self.origin(Space::Stack, lane, 0));
        let memory = match origin.space {
            Space::Global => "device memory",
            Space::Lds => "LDS",
            Space::Stack => "stack memory",
        };
        self.report(Kind::Uninitialised, lane, |this| {
            let Origin { pc, team, thread, space, address, .. } = origin;
            let element = if space == Space::Stack {
                let notes = Notes::of(this.shared.launch.image_at(pc));
                let variable =
                    notes.at(pc).and_then(|facts| notes.variables.get(&facts.touches?.variable));
                variable
                    .filter(|it| address < it.bytes)
                    .and_then(|it| it.shape.element(address as i64))
            } else {
                this.element_at(space, address)
            };
            let load = this.shared.launch.site(team, thread, pc);
            Diagnosis::from(Finding::Uninitialised { memory, decides, load })
                .at(space, address)
                .about(element)
        });
    }

    /// Reports it if one of `parts` is poisoned for one of the `active` lanes.
    #[inline]
    pub fn expect_defined(
        &mut self,
        parts: impl Iterator<Item = Register>,
        active: u64,
        decides: &'static str,
    ) {
        if self.wave.shadows.is_empty() {
            return;
        }
        for part in parts {
            if let lanes @ 1.. = self.wave.shadows.among(part, active) {
                let origin = self.wave.shadows.of(part).origin;
                self.uninitialised(decides, origin, lanes.trailing_zeros() as usize);
                self.wave.shadows.forgive(part);
            }
        }
    }

    fn control(&mut self, wave: &Wave, instruction: &Instruction, op: &Control) {
        let registers = &wave.registers;
        let first = 1 << self.lane;
        self.wave.has_branched = matches!(op, Control::Branch(..));
        match *op {
            Control::Branch(Condition::Scc(_), _) => {
                self.expect_defined([sgpr::SCC.into()].into_iter(), first, BRANCH);
            }
            Control::Branch(Condition::Any(mask, _), _) if !self.wave.shadows.is_empty() => {
                let halves = operands::scalars(registers.mask(mask));
                let settles =
                    |half| registers.scalars[half] & !self.wave.shadows.of(half).bits(0) != 0;
                if !halves.clone().any(settles) {
                    self.expect_defined(halves, first, BRANCH);
                }
            }
            Control::Jump { target, link } => {
                self.expect_defined(operands::scalars(target), first, BRANCH);
                if link == sgpr::DISCARD {
                    self.wave.stack.jump(registers.read(target));
                } else {
                    let lends = self.facts.iter().flat_map(|facts| &facts.lends);
                    let lends = Vec::from_iter(
                        lends.map(|&(variable, slot)| (variable, self.address_of(slot, registers))),
                    );
                    let used = self.stack_offset(STACK_POINTER, registers);
                    self.wave.stack.call(instruction.end(), used, &lends);
                }
            }
            Control::Barrier { .. } => self.wave.lanes.meet(self.wave.counters.issued),
            Control::Wait(wait) => {
                self.wave.counters.wait(wait);
                if self.shared.model.needs_write_back() && !self.wave.counters.is_writing_back() {
                    self.wave.order.finish_write_back();
                }
            }
            Control::Cache(effect, policy) if effect.level != Level::Scalar => {
                let stores = effect.writes_back && effect.level == Level::ByScope;
                let effect = self.shared.model.steering(effect, policy);
                let issued = self.wave.counters.issued;
                self.wave.lanes.synchronise(registers.exec(), issued);
                self.wave.order.steer_caches(effect, issued, &mut self.team.invalidated);
                let counter = if stores { Counter::Stores } else { Counter::Loads };
                let work = if effect.writes_back { Work::WriteBack } else { Work::Other };
                self.start(counter, work, instruction, registers);
            }
            Control::ReadClock(_) => {
                self.start(Counter::Scalar, Work::Other, instruction, registers)
            }
            _ => {}
        }
        if !self.wave.shadows.is_empty() {
            self.wave.shadows.clear_results(&instruction.operation, registers);
        }
    }

    fn scalar_load(&mut self, wave: &Wave, instruction: &Instruction, op: &ScalarLoad) {
        let (registers, lane) = (&wave.registers, self.lane);
        let parts = operands::scalars(op.base).chain(operands::scalars(op.offset));
        self.expect_defined(parts, 1 << lane, ADDRESS);
        self.start(Counter::Scalar, Work::Other, instruction, registers);

        let address = registers.scalar_address(op);
        for (register, offset) in (usize::from(op.destination)..).zip((0..op.bytes).step_by(4)) {
            let address = address.wrapping_add(offset.into());
            let (bits, origin) = self.shared.unwritten.load(lane, address, op.bytes.min(4));
            let origin = origin.or(Some(self.origin(Space::Global, lane, address)));
            self.wave.shadows.change(register, |poison| poison.set(0, bits, origin));
        }

        self.wave.counters.issued = self.wave.counters.issued.saturating_add(1);
        let request = Request {
            space: Space::Global,
            active: registers.exec() | 1 << lane,
            bases: &Bases::Uniform(address),
            offset: 0,
            bytes: op.bytes,
            action: Action::Load { to: 0, signed: false, half: None },
            vgprs: &[],
        };
        let runs = [(lane, request.addresses(lane))];
        // It is also made when no lane is active, and then for nobody.
        let is_wanted = registers.exec() != 0;
        if is_wanted {
            self.check_bounds(&request, &runs, registers);
        }
        self.tell_observer(&request, &runs);
        let atomicity =
            self.shared.idioms.atomicity(instruction, Atomicity::PLAIN, true, registers);
        self.detect_races(&request, atomicity, is_wanted && op.bytes <= 8, |_| None);
    }

    /// How atomic an access to global memory or LDS is.
    fn atomicity(
        &mut self,
        instruction: &Instruction,
        op: &MemoryOp,
        registers: &Registers,
    ) -> Atomicity {
        let looks = self.shared.model.atomicity(op);
        if let Some(scope) = self.facts.and_then(|facts| facts.atomic).filter(|_| !looks.certain) {
            return Atomicity::surely(looks.reach.min(scope));
        }
        let is_plain = self.notes.are_present && !self.facts.is_some_and(|facts| facts.is_volatile);
        match op.first.action.access() {
            _ if looks.certain || op.bytes > 8 => looks,
            Access::Read => self.shared.idioms.atomicity(instruction, looks, is_plain, registers),
            _ if is_plain => Atomicity::PLAIN,
            _ => looks,
        }
    }

    fn memory(
        &mut self,
        executor: &mut Executor,
        team: &Workgroup,
        wave: &Wave,
        instruction: &Instruction,
        op: &MemoryOp,
    ) {
        let registers = &wave.registers;
        let parts = operands::of_address(&op.address);
        self.expect_defined(parts, registers.exec(), ADDRESS);
        let Some((bases, spaces)) = request::locate(op, registers) else {
            return self.by_piece(executor, team, wave, instruction, op);
        };
        let mut atomicity = Atomicity::PLAIN;
        if spaces[Space::Global as usize] | spaces[Space::Lds as usize] != 0 {
            self.wave.counters.issued = self.wave.counters.issued.saturating_add(1);
            atomicity = self.atomicity(instruction, op, registers);
        }
        self.count(instruction, op, spaces, registers);

        for (space, active) in SPACES.into_iter().zip(spaces).filter(|part| part.1 != 0) {
            for &Transfer { offset, action } in [op.first].iter().chain(&op.second) {
                let (bases, bytes, vgprs) = (&bases, op.bytes, &*registers.vgprs);
                let request = Request { space, active, bases, offset, bytes, action, vgprs };
                self.access(executor, team, wave, &request, atomicity);
            }
        }
    }

    #[inline]
    fn move_poison(
        &mut self,
        request: &Request,
        runs: &[Run],
        registers: &Registers,
        old: impl FnMut(u64) -> Option<u64>,
    ) {
        let mut first = self.origin(request.space, 0, 0);
        if request.space == Space::Stack {
            let touched = self.touched().filter(|it| it.1.home == Home::Stack);
            first.address =
                touched.and_then(|it| self.instances(it.0, registers).next()).unwrap_or(0);
        } else if request.action.access() == Access::Atomic {
            first.is_computed = *self
                .shared
                .computing
                .entry(self.pc)
                .or_insert_with(|| results::computes(self.instruction, &self.wave.shadows));
        }
        let (global, lds, shadows) =
            (&mut self.shared.unwritten, &mut self.team.unwritten, &mut self.wave.shadows);
        match request.space {
            Space::Global if global.short_cut(request, runs, shadows) => {}
            Space::Global => unwritten::transfer(global, request, first, shadows, old),
            Space::Lds if lds.short_cut(request, runs, shadows) => {}
            Space::Lds => unwritten::transfer(lds, request, first, shadows, old),
            Space::Stack => self.wave.stack.transfer(request, first, shadows),
        }
    }

    #[inline]
    pub fn access(
        &mut self,
        executor: &mut Executor,
        team: &Workgroup,
        wave: &Wave,
        request: &Request,
        atomicity: Atomicity,
    ) {
        let (space, mut runs) = (request.space, std::mem::take(&mut self.shared.runs));
        runs::find(request, &mut runs);
        self.check_bounds(request, &runs, &wave.registers);
        let old = |address| executor.peek(team, space, address, request.bytes);
        self.move_poison(request, &runs, &wave.registers, old);
        if space == Space::Global {
            self.tell_observer(request, &runs);
        }
        if space != Space::Stack {
            let byte = |address| Some(executor.peek(team, space, address, 1)? as u8);
            self.detect_races(request, atomicity, true, byte);
        }
        self.shared.runs = runs;
    }

    /// Enters a vector memory operation in its counters. A flat one is in two, of which one usually has no work.
    pub fn count(
        &mut self,
        of: &Instruction,
        op: &MemoryOp,
        spaces: Spaces,
        registers: &Registers,
    ) {
        let [global, lds, stack] = spaces.map(|lanes| lanes != 0);
        let (returns, half) = match op.first.action {
            Action::Load { half, .. } => (true, half.is_some()),
            Action::Store { .. } => (false, false),
            Action::Atomic { old_to, .. } => (old_to.is_some(), false),
        };
        let vector = if returns { Counter::Loads } else { Counter::Stores };
        let (uses_vector, uses_lds) = match op.address {
            Address::Flat(_) => (true, true),
            Address::Lds(_) | Address::LdsByM0 { .. } => (false, true),
            _ => (true, false),
        };
        let access = Work::Access(self.wave.counters.issued);
        for (counter, used, shared, busy) in
            [(vector, uses_vector, global, global || stack), (Counter::Lds, uses_lds, lds, lds)]
        {
            let work = if shared { access } else { Work::Other };
            // The other half of a register may be read while one is being loaded.
            if used && busy && returns && !half {
                self.start(counter, work, of, registers);
            } else if used {
                self.wave.counters.start(counter, Outstanding { pc: of.address, work, to: 0..0 });
            }
        }
    }

    /// Unless it `is_exact`, a load may be of more than its lanes have asked for.
    fn detect_races(
        &mut self,
        request: &Request,
        Atomicity { reach, certain }: Atomicity,
        is_exact: bool,
        peek: impl FnMut(u64) -> Option<u8>,
    ) {
        let WaveState { order, counters, lanes, allocating, .. } = &mut *self.wave;
        let (space, access) = (request.space, request.action.access());
        let releases = access != Access::Read && reach > Scope::Wave;
        let release = releases.then(|| order.release(counters.complete(), space));
        let may_be_guess =
            matches!(request.bases, Bases::Uniform(_)) && self.facts.is_some_and(|it| it.is_moved);
        let (wave, time, is_meant) = (order.wave, counters.issued, is_exact && !may_be_guess);
        let detector = Detector {
            request,
            event: Rc::new(Event { wave, time, pc: self.pc, access, reach, is_meant, release }),
            certain,
            returns: !matches!(request.action, Action::Atomic { old_to: None, .. }),
            order,
            invalidated: &self.team.invalidated,
            peek,
            followed: None,
            lanes: (self.notes.are_present && request.active & allocating.inside == 0)
                .then_some(lanes),
            outcome: Outcome::default(),
        };
        let history =
            if space == Space::Lds { &mut self.team.history } else { &mut self.shared.history };
        let Outcome { conflict, within_wave, synchronises } = detector.run(history);
        if synchronises {
            lanes.synchronise(request.active, time);
        }
        if let Some(conflict) =
            conflict.or_else(|| within_wave.filter(|it| self.is_programs(space, it.address)))
        {
            self.report(Kind::Race, conflict.lane, |this| this.race(space, access, &conflict));
        }
    }

    fn race(&self, space: Space, access: Access, conflict: &Conflict) -> Diagnosis {
        let Conflict { address, gap, earlier: ref event, earlier_lane, .. } = *conflict;
        let place = match space {
            Space::Lds => Place::Lds(address),
            _ => Place::Global(address, self.shared.launch.gpu.memory.find(address)),
        };
        let (earlier, other) = (event.access, self.shared.site(event.wave, earlier_lane, event.pc));
        let cause = if event.wave == self.wave.order.wave && gap != Gap::Lanes {
            Cause::LaneRace { access, place, earlier, other }
        } else {
            Cause::Finding(Finding::Race { access, place, gap, earlier, other })
        };
        Diagnosis::new(cause).at(space, address).about(self.element_at(space, address))
    }

    fn tell_observer(&mut self, request: &Request, runs: &[Run]) {
        let Some(observer) = &mut self.shared.observer else { return };
        let (team, access) = (self.wave.order.wave.team, request.action.access());
        for (lane, addresses) in runs {
            observer.access(
                self.pc,
                team,
                self.wave.first_thread + *lane as u32,
                access,
                addresses.clone(),
            );
        }
    }
}
