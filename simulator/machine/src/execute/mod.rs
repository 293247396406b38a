//! Runs one wave until it ends, must wait, or has used its time slice.

mod broadcast;
mod buffer;
mod carry;
mod contiguous;
mod control;
mod lanes;
mod memory;
mod pieces;
mod poll;
mod runs;
mod scalar;
mod snapshot;
mod stack;
mod transfer;
mod vector;
mod wave;

use std::ops::ControlFlow;

use simulator_isa::instruction::{Instruction, Operation};

pub(crate) use control::check_mode;
pub use memory::Space;
pub use pieces::Piece;
pub(crate) use runs::{Run, find_runs, find_stretches};
pub(crate) use snapshot::Writes;
pub(crate) use wave::WAVE_SCRATCH;
pub use wave::{Registers, State, Wave};

use crate::memory::{Memory, View};
use crate::{BasicBlock, Clock, Code, Exception, Issue, Launch, Listener, Workgroup};

/// Why a wave has stopped running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It can go on at any time.
    Yielded,
    /// A listener has paused the machine.
    Paused,
    /// It has executed an instruction of the workgroup's barrier. Before gfx12, one does both.
    Barrier {
        /// It counts as having arrived.
        arrive: bool,
        /// It waits for the others.
        wait: bool,
    },
    /// It would only spin until something that it polls changes.
    Parked,
    /// It has finished.
    Ended,
}

/// A fault, before it is known which wave and instruction it belongs to.
#[derive(Debug)]
pub(crate) struct Failure {
    pub kind: Exception,
    /// `None` if it is the whole wave's.
    pub lane: Option<usize>,
}

impl From<Exception> for Box<Failure> {
    #[cold]
    fn from(kind: Exception) -> Self {
        Box::new(Failure { kind, lane: None })
    }
}

pub(crate) type Outcome<T = ()> = Result<T, Box<Failure>>;

/// What one host thread needs to run the waves of one dispatch.
pub struct Executor<'a> {
    launch: &'a Launch<'a>,
    /// That of the kernel's own image.
    code: &'a Code,
    memory: &'a Memory,
    view: View<'a>,
    clock: &'a Clock,
    /// The instructions of the running wave's slice that the clock has not been told of.
    unclocked: u64,
    /// The size of each work-item's stack.
    stack_bytes: u32,
    alu: Box<vector::Alu>,
    strides: contiguous::Strides,
}

impl<'a> Executor<'a> {
    pub(crate) fn new(launch: &'a Launch<'a>) -> Self {
        let memory = &*launch.gpu.memory;
        Self {
            launch,
            code: launch.image.code(),
            memory,
            view: View::new(memory, launch.gpu.index),
            clock: &launch.gpu.clock,
            unclocked: 0,
            stack_bytes: launch.packet.private_segment_size,
            alu: Box::default(),
            strides: contiguous::Strides::default(),
        }
    }

    /// Runs whole basic blocks until the wave's slice is used up. After a failure or a pause, its `pc` is
    /// the instruction in question.
    pub(crate) fn run(
        &mut self,
        workgroup: &mut Workgroup,
        wave: &mut Wave,
        listener: &mut impl Listener,
    ) -> Outcome<Stop> {
        let stop = self.run_blocks(workgroup, wave, listener);
        wave.slice = wave.slice.saturating_sub(self.unclocked);
        self.clock.advance(std::mem::take(&mut self.unclocked));
        // The next wave may have waited for this one's stores.
        wave.order_stores();
        if matches!(stop, Ok(Stop::Ended)) {
            self.retire_trail(wave, listener);
        }
        stop
    }

    fn run_blocks<L: Listener>(
        &mut self,
        workgroup: &mut Workgroup,
        wave: &mut Wave,
        listener: &mut L,
    ) -> Outcome<Stop> {
        let start = wave.paused_in.unwrap_or(wave.pc);
        let mut block = self.block(start).ok_or(Exception::WildJump(start))?;
        loop {
            wave.registers.check_vgprs(block.vgprs)?;
            wave.poll.preserve(&block.writes, &wave.registers);
            let stop = if L::EACH_INSTRUCTION || wave.paused_in.is_some() {
                self.by_instruction(block, workgroup, wave, listener)?
            } else if L::EACH_STRETCH {
                self.by_stretch(block, workgroup, wave, listener)?
            } else {
                self.by_run(block, workgroup, wave)?
            };
            if stop == Some(Stop::Paused) {
                return Ok(Stop::Paused);
            }
            self.unclocked += block.counts.instructions;
            if wave.poll.may_rewind() {
                wave.trail.push(block.start);
            } else {
                if !wave.trail.is_empty() {
                    self.retire_trail(wave, listener);
                }
                listener.retired(block);
            }
            if let Some(stop) = stop {
                return Ok(stop);
            }
            let (target, end) = (wave.pc, block.end);
            block = match self.block(target) {
                Some(next) => next,
                None => {
                    wave.pc = block.instructions.last().map_or(block.start, |jump| jump.address);
                    return Err(Exception::WildJump(target).into());
                }
            };
            if target < end && wave.only_waits() {
                return Ok(Stop::Parked);
            }
            if self.unclocked >= wave.slice {
                return Ok(Stop::Yielded);
            }
        }
    }

    #[inline(always)]
    fn block(&self, address: u64) -> Option<&'a BasicBlock> {
        self.code.block(address).or_else(|| self.launch.image_at(address).code().block(address))
    }

    /// Reports the basic blocks that were held back while the wave seemed to spin.
    #[inline(never)]
    fn retire_trail(&self, wave: &mut Wave, listener: &mut impl Listener) {
        let blocks = wave.trail.drain(..).filter_map(|start| self.block(start));
        blocks.for_each(|block| listener.retired(block));
    }

    #[inline(always)]
    fn by_run(
        &mut self,
        block: &BasicBlock,
        workgroup: &mut Workgroup,
        wave: &mut Wave,
    ) -> Outcome<Option<Stop>> {
        wave.pc = block.end;
        let mut stop = None;
        for run in &block.runs {
            if run.shortcut.take(wave, &self.alu.broadcasts) {
                continue;
            }
            let instructions = &block.instructions[run.instructions.clone()];
            // A fourth test of the shortcut would turn them all into one jump, which the host predicts badly.
            if let Operation::Memory(_) = instructions[0].operation {
                self.memory_operations(workgroup, wave, instructions)?;
                continue;
            }
            for instruction in instructions {
                stop = self
                    .step(workgroup, wave, instruction)
                    .inspect_err(|_| wave.pc = instruction.address)?;
            }
        }
        Ok(stop)
    }

    #[inline(always)]
    fn by_stretch(
        &mut self,
        block: &BasicBlock,
        workgroup: &mut Workgroup,
        wave: &mut Wave,
        listener: &mut impl Listener,
    ) -> Outcome<Option<Stop>> {
        wave.pc = block.end;
        let mut stop = None;
        for run in &block.runs {
            for index in run.instructions.clone() {
                block.announce(index, wave, listener);
                if index == run.instructions.start && run.shortcut.take(wave, &self.alu.broadcasts)
                {
                    break;
                }
                let instruction = &block.instructions[index];
                stop = self
                    .step(workgroup, wave, instruction)
                    .inspect_err(|_| wave.pc = instruction.address)?;
            }
        }
        Ok(stop)
    }

    /// Executes the basic block, or after a pause the rest of it.
    fn by_instruction(
        &mut self,
        block: &BasicBlock,
        workgroup: &mut Workgroup,
        wave: &mut Wave,
        listener: &mut impl Listener,
    ) -> Outcome<Option<Stop>> {
        let (mut announced, first, mut stop) = (wave.paused_in.take().is_some(), wave.pc, None);
        for (index, instruction) in
            block.instructions.iter().enumerate().skip_while(|it| it.1.address < first)
        {
            if !std::mem::take(&mut announced)
                && let ControlFlow::Break(()) =
                    listener.issue(&mut Issue { instruction, wave, workgroup, executor: self })
            {
                wave.paused_in = Some(block.start);
                return Ok(Some(Stop::Paused));
            }
            block.announce(index, wave, listener);
            wave.pc = instruction.end();
            stop = self
                .step(workgroup, wave, instruction)
                .inspect_err(|_| wave.pc = instruction.address)?;
        }
        Ok(stop)
    }

    /// Executes arithmetic or a move between lanes ahead of its time, for a listener that then restores the
    /// registers. If it fails, so will the real thing.
    pub fn rehearse(
        &mut self,
        workgroup: &mut Workgroup,
        wave: &mut Wave,
        instruction: &Instruction,
    ) {
        _ = self.step(workgroup, wave, instruction);
    }

    fn now(&self) -> u64 {
        self.clock.after(self.unclocked)
    }

    #[inline(always)]
    fn step(
        &mut self,
        workgroup: &mut Workgroup,
        wave: &mut Wave,
        instruction: &Instruction,
    ) -> Outcome<Option<Stop>> {
        match &instruction.operation {
            Operation::Scalar(op) => scalar::execute(&mut wave.registers, op),
            Operation::Vector(op) => self.alu.single(&mut wave.registers, op)?,
            Operation::Dual(ops) => self.alu.dual(&mut wave.registers, ops)?,
            Operation::Lanes(op) => lanes::execute(&mut wave.registers, op)?,
            Operation::ScalarLoad(op) => self.scalar_load(workgroup, wave, op)?,
            Operation::Memory(_) => {
                self.memory_operations(workgroup, wave, std::slice::from_ref(instruction))?
            }
            Operation::Staged(op) => self.staged(workgroup, wave, op)?,
            Operation::Matrix(op) => vector::multiply(&mut wave.registers, op)?,
            Operation::Control(op) => return self.control(workgroup, wave, op),
            Operation::Invalid(error) => return Err(Exception::Invalid(*error).into()),
        }
        Ok(None)
    }
}

impl BasicBlock {
    /// Tells the listener if a stretch starts at this instruction.
    #[inline(always)]
    fn announce<L: Listener>(&self, index: usize, wave: &Wave, listener: &mut L) {
        if L::EACH_STRETCH
            && let length @ 1.. = self.stretches[index] as usize
        {
            listener.stretch(&self.instructions[index..][..length], wave);
        }
    }
}
