//! The bits of a wave's registers that depend on uninitialised memory.
//!
//! Such bits may be copied and computed with; only a branch or an address must not depend on them. To find where they
//! go, an instruction that reads some is rehearsed with other values in their place. The bits of the result that then
//! change are poisoned too. That needs no second definition of any operation, and never blames a bit wrongly.

use simulator_isa::instruction::{
    Instruction, Operand, Operation, Rest, ScalarForm, VectorOp, sgpr,
};
use simulator_isa::semantics::{Type, Vgpr, lanes};
use simulator_machine::{Registers, Space, Wave};

use crate::operands::{self, FIRST_VGPR, Register};
use crate::results;

/// The load that read uninitialised memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub pc: u64,
    pub team: u64,
    pub thread: u32,
    pub space: Space,
    /// On the stack, it is the offset in the variable that the load is meant for, if that is known.
    pub address: u64,
    /// The value has been through arithmetic since.
    pub is_computed: bool,
}

/// The poisoned bits of one word in each lane. A scalar register has only lane 0.
#[derive(Clone, Default)]
pub(crate) struct Poison {
    /// The lanes that have any.
    pub lanes: u64,
    /// The bits of those lanes. Without it they have all.
    bits: Option<Box<[u32; 64]>>,
    /// It is `None` for memory that nothing has written.
    pub origin: Option<Origin>,
}

impl Poison {
    pub const UNWRITTEN: Self = Self { lanes: u64::MAX, bits: None, origin: None };

    #[inline]
    pub fn bits(&self, lane: usize) -> u32 {
        match &self.bits {
            _ if self.lanes >> lane & 1 == 0 => 0,
            Some(bits) => bits[lane],
            None => u32::MAX,
        }
    }

    #[inline]
    pub fn set(&mut self, lane: usize, bits: u32, origin: Option<Origin>) {
        self.lanes &= !(1 << lane);
        if bits != 0 {
            if bits != u32::MAX || self.bits.is_some() {
                self.bits.get_or_insert_with(|| Box::new([u32::MAX; 64]))[lane] = bits;
            }
            self.lanes |= 1 << lane;
            self.origin = origin;
        }
    }
}

/// What goes in place of the poisoned bits.
#[derive(Clone, Copy)]
enum Fill {
    /// What is there.
    Nothing,
    Word(u32),
    /// Another word for each register.
    Mixed(u32),
    /// The other side of a comparison, since no guess would be equal to it.
    Opposite,
}

/// With the garbage that is there, these have the extremes of signed, unsigned and floating-point order.
const FILLS: [Fill; 7] = [
    Fill::Nothing,
    Fill::Word(0),
    Fill::Word(u32::MAX),
    Fill::Word(0x7f7f_7f7f),
    Fill::Mixed(0x9e37_79b9),
    Fill::Mixed(0x85eb_ca6b),
    Fill::Opposite,
];

/// Values to try in place of the poisoned bits, where no registers are involved.
pub(crate) const WIDE_FILLS: [u64; 3] = [0, u64::MAX, 0x9e37_79b9_7f4a_7c15];

pub(crate) struct ShadowRegisters {
    registers: Vec<Poison>,
    /// How many of them have a poisoned lane.
    count: usize,
}

impl ShadowRegisters {
    /// Registers start free of poison: compilers read some that they never set, where the value cannot matter.
    pub fn new(registers: usize) -> Self {
        Self { registers: vec![Poison::default(); registers], count: 0 }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn of(&self, register: Register) -> &Poison {
        &self.registers[register]
    }

    #[inline]
    pub fn change(&mut self, register: Register, change: impl FnOnce(&mut Poison)) {
        let poison = &mut self.registers[register];
        self.count -= usize::from(poison.lanes != 0);
        change(poison);
        self.count += usize::from(poison.lanes != 0);
    }

    /// The lanes of `active` for which `register` is poisoned.
    #[inline]
    pub fn among(&self, register: Register, active: u64) -> u64 {
        match self.registers[register].lanes {
            0 => 0,
            lanes if register >= FIRST_VGPR => lanes & active,
            _ => active,
        }
    }

    /// Ends the poison in the registers that `operation` writes.
    pub fn clear_results(&mut self, operation: &Operation, registers: &Registers) {
        let exec = registers.exec();
        operands::visit(operation, registers, |register, written| {
            if written {
                let cleared = if register >= FIRST_VGPR { exec } else { 1 };
                self.change(register, |poison| poison.lanes &= !cleared);
            }
        });
    }

    /// Follows the poison through arithmetic or a move between lanes. `rehearse` executes it.
    pub fn compute(
        &mut self,
        instruction: &Instruction,
        wave: &mut Wave,
        rehearse: impl FnMut(&mut Wave),
    ) {
        let (operation, registers) = (&instruction.operation, &wave.registers);
        let (lanewise, indexed) = shape(operation, registers);
        let active = if lanewise { registers.exec() | u64::from(is_scalar(operation)) } else { !0 };
        let (mut sources, mut results) = (false, false);
        operands::visit(operation, registers, |register, written| {
            *if written { &mut results } else { &mut sources } |= self.among(register, active) != 0;
        });
        if indexed {
            let all: Vec<_> = (0..self.registers.len()).collect();
            self.rehearse(instruction, active, &all, &all, wave, rehearse);
        } else if sources || results && !lanewise {
            let (mut all, mut written) = (Vec::new(), Vec::new());
            operands::visit(operation, registers, |register, is_written| {
                all.push(register);
                written.extend(is_written.then_some(register));
            });
            self.rehearse(instruction, active, &all, &written, wave, rehearse);
        } else if results {
            self.clear_results(operation, registers);
        }
    }

    #[inline(never)]
    fn rehearse(
        &mut self,
        instruction: &Instruction,
        active: u64,
        all: &[Register],
        written: &[Register],
        wave: &mut Wave,
        mut rehearse: impl FnMut(&mut Wave),
    ) {
        let poisoned: Vec<_> = all.iter().copied().filter(|&it| self.of(it).lanes != 0).collect();
        let origin =
            poisoned.iter().min_by_key(|&&it| (self.among(it, active) == 0, written.contains(&it)));
        let mut origin = origin.and_then(|&register| self.of(register).origin);
        if let Some(origin) =
            origin.as_mut().filter(|it| it.space == Space::Global && !it.is_computed)
        {
            origin.is_computed = results::computes(instruction, self);
        }
        let operation = &instruction.operation;
        let before: Vec<_> = all.iter().map(|&register| read(&wave.registers, register)).collect();
        let mut actual = Vec::new();
        let mut changes = vec![[0; 64]; written.len()];
        for fill in FILLS {
            for &register in &poisoned {
                self.fill(register, fill, operation, &mut wave.registers);
            }
            rehearse(wave);
            let results = written.iter().map(|&register| read(&wave.registers, register));
            if actual.is_empty() {
                actual.extend(results);
            } else {
                for ((changes, actual), result) in changes.iter_mut().zip(&actual).zip(results) {
                    (0..64).for_each(|at| changes[at] |= actual.0[at].get() ^ result.0[at].get());
                }
            }
            all.iter().zip(&before).for_each(|(&to, vgpr)| write(&mut wave.registers, to, vgpr));
        }
        for (&register, changes) in written.iter().zip(changes) {
            let count = if register >= FIRST_VGPR { 64 } else { 1 };
            self.change(register, |poison| {
                (0..count).for_each(|lane| poison.set(lane, changes[lane], origin));
            });
        }
    }

    fn fill(&self, register: Register, fill: Fill, operation: &Operation, to: &mut Registers) {
        let filling = match fill {
            Fill::Nothing => return,
            Fill::Word(word) => Vgpr::filled(word),
            Fill::Mixed(key) => Vgpr::filled(key.wrapping_mul(register as u32 + 1).rotate_left(13)),
            Fill::Opposite => match opposite(operation, register, to) {
                Some(vgpr) => vgpr,
                None => return,
            },
        };
        let (poison, vgpr) = (self.of(register), read(to, register));
        for lane in lanes(poison.lanes) {
            let bits = poison.bits(lane);
            vgpr.0[lane].update(|word| word & !bits | filling.0[lane].get() & bits);
        }
        write(to, register, &vgpr);
    }

    /// Takes `register` to have a value, so that one fault is not reported at each later use.
    pub fn forgive(&mut self, register: Register) {
        self.change(register, |poison| poison.lanes = 0);
    }

    /// The first lane for which EXEC is poisoned.
    pub fn in_exec(&self, registers: &Registers) -> Option<(usize, Option<Origin>)> {
        let halves = operands::scalars(registers.mask(sgpr::EXEC)).map(|half| self.of(half));
        let (half, poison) = halves.enumerate().find(|(_, poison)| poison.lanes != 0)?;
        Some((32 * half + poison.bits(0).trailing_zeros() as usize, poison.origin))
    }
}

fn is_scalar(operation: &Operation) -> bool {
    matches!(operation, Operation::Scalar(_))
}

/// Whether each active lane computes whole words from its own, and whether M0 chooses the registers.
fn shape(operation: &Operation, registers: &Registers) -> (bool, bool) {
    let lanewise =
        |op: &VectorOp| op.dpp.is_none() && !op.to_scalar && op.finish.rest != Rest::Preserve;
    match operation {
        Operation::Scalar(op) => (true, matches!(op.form, ScalarForm::Relative { .. })),
        Operation::Vector(op) => (lanewise(op), op.relative | registers.indexing != 0),
        Operation::Dual(ops) => (ops.iter().all(lanewise), false),
        _ => (false, false),
    }
}

/// The word that `register` is compared with, if `operation` compares it.
fn opposite(operation: &Operation, register: Register, registers: &Registers) -> Option<Vgpr> {
    let (side, word) = (0..2).find_map(|side| {
        Some((side, operands::of_source(operation, side).position(|it| it == register)?))
    })?;
    let value = match operation {
        Operation::Scalar(op) if op.semantics.result == Type::None => {
            op.wiring.source(&registers.scalars, 1 - side, op.semantics.sources[1 - side])
        }
        Operation::Vector(op) if op.semantics.result == Type::None => match op.sources[1 - side] {
            Operand::Scalar(scalar) => registers.read(scalar),
            Operand::Vector(vgpr) => {
                return Some(registers.vgpr(vgpr + word as u16).clone());
            }
        },
        _ => return None,
    };
    Some(Vgpr::filled((value >> (32 * word)) as u32))
}

/// A register's words. A scalar one has the same in every lane.
fn read(registers: &Registers, register: Register) -> Vgpr {
    match register.checked_sub(FIRST_VGPR) {
        Some(vgpr) => registers.vgprs[vgpr].clone(),
        None => Vgpr::filled(registers.scalars[register]),
    }
}

fn write(registers: &mut Registers, register: Register, from: &Vgpr) {
    match register.checked_sub(FIRST_VGPR) {
        Some(vgpr) => registers.vgprs[vgpr].clone_from(from),
        None => registers.scalars[register] = from.0[0].get(),
    }
}
