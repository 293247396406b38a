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
use crate::diagnosis::Kind;
use crate::history::Event;
use crate::model::Atomicity;
use crate::operands::{self, Register};
use crate::poison::Origin;
use crate::race::{Conflict, Detector};
use crate::request::{self, Bases, Request, SPACES, Spaces};
use crate::unwritten::{self, STACK_POINTER, Shadow};
use crate::{Diagnosis, Finding, Place, Scope, Shared, TeamState, WaveState, observer};

const BRANCH: &str = "a branch";
pub(crate) const ADDRESS: &str = "an address";

pub(crate) struct WaveChecker<'a, 'launch> {
    pub shared: &'a mut Shared<'launch>,
    pub team: &'a mut TeamState,
    pub wave: &'a mut WaveState,
    /// The instruction's address.
    pub pc: u64,
    /// The first active lane.
    pub lane: usize,
}

impl WaveChecker<'_, '_> {
    #[inline]
    pub fn check(&mut self, issue: &mut Issue) {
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
        self.wave.shadows.compute(operation, wave, rehearse);
        if let Some((lane, origin)) = self.wave.shadows.in_exec(&wave.registers) {
            self.uninitialised(BRANCH, origin, lane);
            operands::scalars(wave.registers.mask(sgpr::EXEC))
                .for_each(|half| self.wave.shadows.forgive(half));
        }
    }

    /// Reports a fault of `lane`, unless this instruction has had one of that kind.
    #[cold]
    pub fn report(&mut self, kind: Kind, lane: usize, diagnose: impl FnOnce(&Self) -> Diagnosis) {
        if self.shared.reported.insert((kind, self.pc)) {
            let found = (diagnose(self), self.site(lane, self.pc));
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
        let origin =
            origin.unwrap_or(Origin { pc: self.pc, lane, space: Space::Stack, address: 0 });
        let memory = match origin.space {
            Space::Global => "device memory",
            Space::Lds => "LDS",
            Space::Stack => "stack memory",
        };
        self.report(Kind::Uninitialised, lane, |this| {
            let load = this.site(origin.lane, origin.pc);
            let address = (origin.space == Space::Global).then_some(origin.address);
            Diagnosis { address, ..Finding::Uninitialised { memory, decides, load }.into() }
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
                    // A pointer into a buffer counts the bytes of all lanes.
                    let buffer = self.shared.launch.descriptor.properties.private_segment_buffer();
                    let scale = if buffer { registers.lanes() } else { 1 };
                    self.wave.stack.call(instruction.end(), registers.word(STACK_POINTER) / scale);
                }
            }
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
        let (registers, pc) = (&wave.registers, instruction.address);
        let lane = self.lane;
        let parts = operands::scalars(op.base).chain(operands::scalars(op.offset));
        self.expect_defined(parts, 1 << lane, ADDRESS);
        self.start(Counter::Scalar, Work::Other, instruction, registers);

        let address = registers.scalar_address(op);
        for (register, offset) in (usize::from(op.destination)..).zip((0..op.bytes).step_by(4)) {
            let address = address.wrapping_add(offset.into());
            let bits = self.shared.unwritten.load(lane, address, op.bytes.min(4)).0;
            let origin = Some(Origin { pc, lane, space: Space::Global, address });
            self.wave.shadows.change(register, |poison| poison.set(0, bits, origin));
        }

        self.wave.counters.issued = self.wave.counters.issued.saturating_add(1);
        let request = Request {
            space: Space::Global,
            active: 1 << lane,
            bases: &Bases::Uniform(address),
            offset: 0,
            bytes: op.bytes,
            action: Action::Load { to: 0, signed: false, half: None },
            vgprs: &[],
        };
        let atomicity = self.shared.idioms.atomicity(instruction, Atomicity::PLAIN, registers);
        self.tell_observer(&request, wave.first_thread);
        self.detect_races(&request, pc, atomicity, |_| None);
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
            atomicity = self.shared.model.atomicity(op);
            if !atomicity.certain && op.first.action.access() == Access::Read && op.bytes <= 8 {
                atomicity = self.shared.idioms.atomicity(instruction, atomicity, registers);
            }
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
    pub fn access(
        &mut self,
        executor: &mut Executor,
        team: &Workgroup,
        wave: &Wave,
        request: &Request,
        atomicity: Atomicity,
    ) {
        let (space, bytes, pc) = (request.space, request.bytes, self.pc);
        let shadows = &mut self.wave.shadows;
        let old = |address| executor.peek(team, space, address, bytes);
        match space {
            Space::Global => {
                unwritten::transfer(&mut self.shared.unwritten, request, pc, shadows, old);
                self.tell_observer(request, wave.first_thread);
            }
            Space::Lds => {
                unwritten::transfer(&mut self.team.unwritten, request, pc, shadows, old);
            }
            Space::Stack => {
                self.wave.stack.transfer(request, pc, shadows);
                return;
            }
        }
        let byte = |address| Some(executor.peek(team, space, address, 1)? as u8);
        self.detect_races(request, pc, atomicity, byte);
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

    fn detect_races(
        &mut self,
        request: &Request,
        pc: u64,
        Atomicity { reach, certain }: Atomicity,
        peek: impl FnMut(u64) -> Option<u8>,
    ) {
        let WaveState { order, counters, .. } = &mut *self.wave;
        let (space, access) = (request.space, request.action.access());
        let releases = access != Access::Read && reach > Scope::Wave;
        let release = releases.then(|| order.release(counters.complete(), space));
        let event = Event { wave: order.wave, time: counters.issued, pc, access, reach, release };
        let detector = Detector {
            request,
            event: Rc::new(event),
            certain,
            returns: !matches!(request.action, Action::Atomic { old_to: None, .. }),
            order,
            invalidated: &self.team.invalidated,
            peek,
            followed: None,
            conflict: None,
        };
        let history =
            if space == Space::Lds { &mut self.team.history } else { &mut self.shared.history };
        if let Some(conflict) = detector.run(history) {
            self.report(Kind::Race, conflict.lane, |this| this.race(space, access, &conflict));
        }
    }

    fn race(&self, space: Space, access: Access, conflict: &Conflict) -> Diagnosis {
        let Conflict { address, gap, ref earlier, earlier_lane, .. } = *conflict;
        let place = match space {
            Space::Lds => Place::Lds(address),
            _ => Place::Global(address, self.shared.launch.gpu.memory.find(address)),
        };
        let other = self.shared.site(earlier.wave, earlier_lane, earlier.pc);
        let finding = Finding::Race { access, place, gap, earlier: earlier.access, other };
        Diagnosis { address: (space == Space::Global).then_some(address), ..finding.into() }
    }

    fn tell_observer(&mut self, request: &Request, first_thread: u32) {
        let Some(observer) = &mut self.shared.observer else { return };
        let (team, access) = (self.wave.order.wave.team, request.action.access());
        observer::runs(request, |lane, addresses| {
            observer.access(self.pc, team, first_thread + lane as u32, access, addresses);
        });
    }
}
