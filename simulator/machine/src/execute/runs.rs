//! The short way through a basic block. Neighbouring instructions of the commonest kinds form runs,
//! which execute in tight loops with all that can be known in advance worked out. The effect is
//! that of one instruction at a time.

use std::ops::Range;

use simulator_isa::instruction::{
    Condition, Control, Instruction, Operand, Operation, Scalar, ScalarForm, ScalarOp, VectorOp,
    sgpr,
};
use simulator_isa::semantics::{Bitwise, SimdFn, Type, vectorised};

use super::broadcast::{Broadcasts, Source};
use super::carry::LongAdd;
use super::control::branch;
use super::{Registers, Wave};

/// Some instructions of a basic block.
pub(crate) struct Run {
    /// Their places in the block.
    pub instructions: Range<usize>,
    pub shortcut: Shortcut,
}

#[repr(u8)]
pub(crate) enum Shortcut {
    None,
    Bitwise(Bitwise),
    /// None of them changes EXEC.
    Vector(Vec<Direct>),
    Branch(Condition, u64),
    /// Vector loads, stores and atomic operations.
    Memory,
}

/// A vector instruction without modifiers, whose function writes straight to the destination.
#[derive(Clone, Copy)]
pub(crate) struct Direct {
    function: &'static SimdFn,
    destination: u16,
    sources: [Source; 3],
    /// It has no scalar source and no flags.
    only_vgprs: bool,
    flags_in: Option<u8>,
    flags_out: Option<u8>,
    /// If it and the next are the halves of one 64-bit addition, that.
    long_add: Option<LongAdd>,
    /// It starts a run that has such an addition. The loop for other runs is leaner.
    has_long_adds: bool,
}

impl Direct {
    fn new(op: &VectorOp) -> Option<Self> {
        let semantics = op.semantics;
        let direct = Self {
            function: semantics.simd.as_deref()?,
            destination: if semantics.result == Type::None { 0 } else { op.destination },
            sources: [0, 1, 2].map(|index| Source::new(op.sources[index], index)),
            only_vgprs: !semantics.reads_flag
                && !semantics.writes_flag
                && op.sources.iter().all(|source| matches!(source, Operand::Vector(_))),
            flags_in: match op.flags_in {
                _ if !semantics.reads_flag => None,
                Scalar::Word(register) | Scalar::Pair(register) => Some(register),
                Scalar::Constant(_) => return None,
            },
            flags_out: semantics.writes_flag.then_some(op.flags_out),
            long_add: None,
            has_long_adds: false,
        };
        let writes_exec =
            op.writes_exec || direct.flags_out.is_some_and(|register| register & !1 == sgpr::EXEC);
        (op.is_plain() && !writes_exec).then_some(direct)
    }

    /// Two operations one after the other, if the second reads nothing that the first writes.
    fn both(first: &VectorOp, second: &VectorOp) -> Option<Vec<Self>> {
        let mut independent = first.semantics.result.words() == 1 && !first.semantics.writes_flag;
        second.visit_vgprs(&mut |vgpr, count, _| {
            independent &= !(vgpr..vgpr + count as u16).contains(&first.destination)
        });
        independent.then_some(vec![Self::new(first)?, Self::new(second)?])
    }
}

/// A scalar instruction as bitwise steps.
fn bitwise(op: &ScalarOp) -> Option<Bitwise> {
    let own = Bitwise::new(op.semantics, &op.wiring)?;
    match op.form {
        ScalarForm::Plain => Some(own),
        // The old EXEC cannot be saved first if that would overwrite the source.
        ScalarForm::Exec { to, old: true }
            if to.abs_diff(op.wiring.registers[0]) >= op.semantics.result.words() as u8 =>
        {
            Some(own.after_copying(sgpr::EXEC, to))
        }
        _ => None,
    }
}

/// Such an instruction may be in a run of any kind.
fn does_nothing(instruction: &Instruction) -> bool {
    matches!(instruction.operation, Operation::Control(Control::Nop | Control::Wait(_)))
}

pub(crate) fn find_runs(instructions: &[Instruction]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (index, instruction) in instructions.iter().enumerate() {
        if let Some(run) = runs.last_mut().filter(|_| does_nothing(instruction)) {
            run.instructions.end = index + 1;
            continue;
        }
        let shortcut = match &instruction.operation {
            _ if does_nothing(instruction) => Some(Shortcut::Vector(Vec::new())),
            Operation::Memory(_) => Some(Shortcut::Memory),
            Operation::Scalar(op) => bitwise(op).map(Shortcut::Bitwise),
            Operation::Vector(op) => Direct::new(op).map(|direct| {
                let long_add = instructions[index + 1..]
                    .iter()
                    .find(|it| !does_nothing(it))
                    .and_then(|next| LongAdd::new(instruction, next));
                Shortcut::Vector(vec![Direct {
                    long_add,
                    has_long_adds: long_add.is_some(),
                    ..direct
                }])
            }),
            Operation::Control(Control::Branch(condition, target)) => {
                Some(Shortcut::Branch(*condition, *target))
            }
            Operation::Dual(ops) => Direct::both(&ops[0], &ops[1])
                .or_else(|| Direct::both(&ops[1], &ops[0]))
                .map(Shortcut::Vector),
            _ => None,
        };
        let shortcut = shortcut.unwrap_or(Shortcut::None);
        let joined = match (runs.last_mut().map(|run| &mut run.shortcut), &shortcut) {
            (Some(Shortcut::None), Shortcut::None) | (Some(Shortcut::Memory), Shortcut::Memory) => {
                true
            }
            (Some(Shortcut::Bitwise(steps)), Shortcut::Bitwise(more)) => steps.extend(more),
            (Some(Shortcut::Vector(ops)), Shortcut::Vector(more)) => {
                ops.extend(more);
                ops[0].has_long_adds |= more[0].has_long_adds;
                true
            }
            _ => false,
        };
        if !joined {
            runs.push(Run { instructions: index..index, shortcut });
        }
        runs.last_mut().into_iter().for_each(|run| run.instructions.end = index + 1);
    }
    runs
}

/// For each instruction, the length of the stretch that it starts, or 0. None starts inside a run that has a shortcut.
pub(crate) fn find_stretches(instructions: &[Instruction], runs: &[Run]) -> Vec<u32> {
    let (mut lengths, mut start, mut lanes_may_differ) = (vec![0; instructions.len()], 0, false);
    for run in runs {
        for index in run.instructions.clone() {
            let starts = match (&run.shortcut, &instructions[index].operation) {
                (Shortcut::Vector(_), _) => lanes_may_differ,
                (_, Operation::Memory(_) | Operation::Staged(_) | Operation::ScalarLoad(_)) => true,
                (_, Operation::Scalar(_) | Operation::Control(_)) => false,
                _ => lanes_may_differ,
            };
            if starts {
                (start, lanes_may_differ) = (index, false);
            }
            lengths[start] += 1;
            lanes_may_differ |= !matches!(run.shortcut, Shortcut::Vector(_) | Shortcut::Memory);
        }
    }
    lengths
}

impl Shortcut {
    /// Executes the run, unless it has to go one instruction at a time.
    #[inline(always)]
    pub(super) fn take(&self, wave: &mut Wave, broadcasts: &Broadcasts) -> bool {
        let registers = &mut wave.registers;
        if let Self::Bitwise(steps) = self {
            steps.apply(&mut registers.scalars);
        } else if let Self::Vector(ops) = self
            && registers.plain()
        {
            if ops.first().is_some_and(|first| first.has_long_adds) {
                with_long_adds(ops, registers, broadcasts);
            } else {
                without_long_adds(ops, registers, broadcasts);
            }
        } else if let Self::Branch(condition, target) = *self {
            branch(wave, condition, target);
        } else {
            return false;
        }
        true
    }
}

#[inline(never)]
fn with_long_adds(ops: &[Direct], registers: &mut Registers, broadcasts: &Broadcasts) {
    vectorised(
        #[inline(always)]
        || vector::<true>(ops, registers, broadcasts),
    );
}

#[inline(never)]
fn without_long_adds(ops: &[Direct], registers: &mut Registers, broadcasts: &Broadcasts) {
    vector::<false>(ops, registers, broadcasts)
}

#[inline(always)]
fn vector<const LONG_ADDS: bool>(
    ops: &[Direct],
    registers: &mut Registers,
    broadcasts: &Broadcasts,
) {
    let active = registers.exec();
    let mut ops = ops.iter();
    while let Some(op) = ops.next() {
        let [a, b, c] = &op.sources;
        if LONG_ADDS
            && let Some(both) = &op.long_add
            && ops.len() > 0
            && both.apply(registers, active)
        {
            ops.next();
            continue;
        }
        if op.only_vgprs {
            let [a, b, c] = [a, b, c].map(|source| registers.pair(source.index));
            (op.function)(registers.pair(op.destination), a, b, c, active, 0);
            continue;
        }
        let (a, b, c) = (
            broadcasts.fetch(registers, a),
            broadcasts.fetch(registers, b),
            broadcasts.fetch(registers, c),
        );
        let flags = op.flags_in.map_or(0, |register| registers.read(registers.mask(register)));
        let flags = (op.function)(registers.pair(op.destination), a, b, c, active, flags);
        if let Some(register) = op.flags_out {
            registers.write(registers.mask(register), flags);
        }
    }
}
