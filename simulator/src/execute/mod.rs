//! Runs one wave until it ends, must wait, or has had its share.

mod broadcast;
mod control;
mod lanes;
mod memory;
mod poll;
mod runs;
mod scalar;
mod stack;
mod transfer;
mod vector;
mod wave;

pub(crate) use control::check_mode;
pub(crate) use memory::{Space, address_parts};
pub(crate) use runs::{Run, find_runs};
pub(crate) use wave::{Registers, WAVE_SCRATCH, Wave};

use crate::decode::Code;
use crate::instruction::{Instruction, Operation};
use crate::memory::{Memory, View};
use crate::{Config, FaultKind};

/// Why a wave has stopped running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// It can go on at any time.
    Yielded,
    /// Likewise, but it has read global memory for the first time since a barrier.
    Stalled,
    Barrier {
        arrive: bool,
        wait: bool,
    },
    /// It would spin until [`Executor::try_wake`] says otherwise.
    Parked,
    Ended,
}

/// A fault, before it is known which wave and instruction it belongs to.
#[derive(Debug)]
pub(crate) struct Failure {
    pub kind: FaultKind,
    /// `None` if it is the whole wave's.
    pub lane: Option<usize>,
}

impl From<FaultKind> for Box<Failure> {
    #[cold]
    fn from(kind: FaultKind) -> Self {
        Box::new(Failure { kind, lane: None })
    }
}

pub(crate) type Outcome<T = ()> = Result<T, Box<Failure>>;

/// What the waves of a workgroup share.
pub(crate) struct Team {
    /// Its place in the order of launch.
    pub number: u64,
    pub id: [u32; 3],
    pub compute_unit: u32,
    pub lds: Vec<u8>,
}

/// Sees each instruction just before it executes, and may stop the wave there.
pub(crate) trait Observer {
    /// Without this it sees nothing, and costs nothing.
    const WATCHES: bool;

    fn observe(
        &mut self,
        _: &mut Executor,
        _: &mut Team,
        _: &mut Wave,
        _: &Instruction,
    ) -> Outcome {
        Ok(())
    }
}

impl Observer for () {
    const WATCHES: bool = false;
}

/// What one host thread needs to run the waves of one dispatch.
pub(crate) struct Executor<'a> {
    code: &'a Code,
    memory: &'a Memory,
    view: View<'a>,
    /// The size of each work-item's stack.
    stack_bytes: u32,
    profile: bool,
    alu: Box<vector::Alu>,
}

impl<'a> Executor<'a> {
    pub fn new(code: &'a Code, memory: &'a Memory, config: &Config, stack_bytes: u32) -> Self {
        let (view, profile) = (View::new(memory, config.index), config.profile);
        Self { code, memory, view, stack_bytes, profile, alu: Box::default() }
    }

    /// Runs whole blocks until at least `budget` instructions have run. After a failure, the wave's
    /// `pc` is the instruction that failed.
    pub fn run<O: Observer>(
        &mut self,
        team: &mut Team,
        wave: &mut Wave,
        budget: u64,
        observer: &mut O,
    ) -> Outcome<Stop> {
        let in_step = wave.in_step;
        let limit = wave.counts.instructions + budget;
        let mut block = self.code.block(wave.pc).ok_or(FaultKind::WildJump(wave.pc))?;
        loop {
            let start = wave.pc;
            wave.registers.check_rows(block.rows)?;
            wave.counts += block.counts;
            if self.profile {
                wave.trail.push(start);
            }
            wave.pc = block.end;
            let mut stop = None;
            for run in &block.runs {
                if !O::WATCHES && run.shortcut.take(wave, &self.alu.broadcasts) {
                    continue;
                }
                for instruction in &block.instructions[run.instructions.clone()] {
                    if O::WATCHES {
                        observer
                            .observe(self, team, wave, instruction)
                            .inspect_err(|_| wave.pc = instruction.address)?;
                    }
                    stop = self
                        .step(team, wave, instruction)
                        .inspect_err(|_| wave.pc = instruction.address)?;
                }
            }
            if let Some(stop) = stop {
                return Ok(stop);
            }
            let (target, end) = (wave.pc, block.end);
            block = match self.code.block(target) {
                Some(next) => next,
                None => {
                    wave.pc = block.instructions.last().map_or(start, |jump| jump.address);
                    return Err(FaultKind::WildJump(target).into());
                }
            };
            if target < end && wave.only_waits() {
                return Ok(Stop::Parked);
            }
            if wave.in_step != in_step {
                return Ok(Stop::Stalled);
            }
            if wave.counts.instructions >= limit {
                return Ok(Stop::Yielded);
            }
        }
    }

    /// Executes arithmetic or a move between lanes out of turn. If it fails, so will the real
    /// thing.
    pub fn rehearse(&mut self, team: &mut Team, wave: &mut Wave, instruction: &Instruction) {
        _ = self.step(team, wave, instruction);
    }

    #[inline(always)]
    fn step(
        &mut self,
        team: &mut Team,
        wave: &mut Wave,
        instruction: &Instruction,
    ) -> Outcome<Option<Stop>> {
        match &instruction.operation {
            Operation::Scalar(op) => scalar::execute(&mut wave.registers, op),
            Operation::Vector(op) => self.alu.single(&mut wave.registers, op)?,
            Operation::Dual(ops) => self.alu.dual(&mut wave.registers, ops)?,
            Operation::Lanes(op) => lanes::execute(&mut wave.registers, op)?,
            Operation::ScalarLoad(op) => self.scalar_load(team, wave, op)?,
            Operation::Memory(op) => self.memory_operation(team, wave, op)?,
            Operation::Control(op) => return control::execute(team, wave, op),
            Operation::Fail(kind) => return Err(FaultKind::clone(kind).into()),
        }
        Ok(None)
    }
}
