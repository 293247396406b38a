//! The registers that an instruction reads and writes, with one numbering for both kinds.

use std::ops::Range;

use crate::execute::Registers;
use crate::instruction::{
    Address, Condition, Control, FIRST_AGPR, LaneOp, Operand, Operation, Pattern, Scalar,
    ScalarForm, ScalarOp, VectorOp, sgpr,
};
use crate::meaning::Type;

/// A scalar register's number, or a vector register's row plus [`FIRST_ROW`].
pub(super) type Register = usize;

pub(super) const FIRST_ROW: Register = 257;

/// Its name in assembly language.
pub(super) fn name(register: Register) -> String {
    let first_agpr = FIRST_ROW + usize::from(FIRST_AGPR);
    match register {
        _ if register >= first_agpr => format!("a{}", register - first_agpr),
        FIRST_ROW.. => format!("v{}", register - FIRST_ROW),
        _ if register & !1 == sgpr::VCC.into() => "vcc".into(),
        _ => format!("s{register}"),
    }
}

pub(super) fn row(row: u16) -> Register {
    FIRST_ROW + usize::from(row)
}

pub(super) fn scalars(scalar: Scalar) -> Range<Register> {
    match scalar {
        Scalar::Word(register) => register.into()..usize::from(register) + 1,
        Scalar::Pair(register) => register.into()..usize::from(register) + 2,
        Scalar::Constant(_) => 0..0,
    }
}

/// Calls `visit` with each register that `operation` names or implies, and whether it is written. EXEC counts only
/// where it is an operand, and M0 is not added to any number.
pub(super) fn visit(
    operation: &Operation,
    registers: &Registers,
    mut visit: impl FnMut(Register, bool),
) {
    operation.visit_rows(&mut |rows, written| rows.for_each(|number| visit(row(number), written)));
    let mut scalar = |scalar, written| scalars(scalar).for_each(|number| visit(number, written));
    match operation {
        Operation::Scalar(op) => visit_scalar(op, &mut scalar),
        Operation::Vector(op) => visit_vector(op, registers, &mut scalar),
        Operation::Dual(ops) => ops.iter().for_each(|op| visit_vector(op, registers, &mut scalar)),
        Operation::Lanes(op) => visit_lanes(op, &mut scalar),
        Operation::ScalarLoad(op) => {
            [op.base, op.offset].into_iter().for_each(|source| scalar(source, false));
            let words = (op.destination..=u8::MAX).take(op.bytes.div_ceil(4) as usize);
            words.for_each(|word| scalar(Scalar::Word(word), true));
        }
        Operation::Memory(op) => scalar(address_scalar(&op.address), false),
        Operation::Control(op) => visit_control(op, registers, &mut scalar),
        Operation::Fail(_) => {}
    }
}

/// The registers that an address is made from.
pub(super) fn of_address(address: &Address) -> impl Iterator<Item = Register> {
    let rows = match *address {
        Address::Flat(first) | Address::Global(first) => row(first)..row(first + 2),
        Address::Based(_, only) | Address::Lds(only) => row(only)..row(only + 1),
        Address::Scratch(_, only) | Address::Buffer { lane_offset: only, .. } => {
            only.map_or(0..0, |only| row(only)..row(only + 1))
        }
    };
    rows.chain(scalars(address_scalar(address)))
}

fn address_scalar(address: &Address) -> Scalar {
    match *address {
        Address::Based(base, _)
        | Address::Scratch(base, _)
        | Address::Buffer { wave_offset: base, .. } => base,
        Address::Flat(_) | Address::Global(_) | Address::Lds(_) => Scalar::ZERO,
    }
}

/// The registers of an arithmetic operation's source.
pub(super) fn of_source(operation: &Operation, index: usize) -> Range<Register> {
    match operation {
        Operation::Scalar(op) => scalars(scalar_source(op, index)),
        Operation::Vector(op) => match op.sources[index] {
            Operand::Vector(first) => row(first)..row(first) + op.meaning.sources[index].words(),
            Operand::Scalar(scalar) => scalars(scalar),
        },
        _ => 0..0,
    }
}

fn typed(register: u8, kind: Type) -> Scalar {
    if kind == Type::None || register == sgpr::ZERO {
        Scalar::ZERO
    } else {
        Scalar::register(register, kind)
    }
}

fn scalar_source(op: &ScalarOp, index: usize) -> Scalar {
    typed(op.wiring.registers[index], op.meaning.sources[index])
}

fn visit_scalar(op: &ScalarOp, scalar: &mut impl FnMut(Scalar, bool)) {
    (0..3).for_each(|index| scalar(scalar_source(op, index), false));
    scalar(typed(op.wiring.destination, op.meaning.result), true);
    if let ScalarForm::Exec { to, .. } = op.form {
        scalar(typed(to, op.meaning.result), true);
    }
    if op.meaning.reads_flag {
        scalar(Scalar::Word(sgpr::SCC), false);
    }
    if op.meaning.writes_flag {
        scalar(Scalar::Word(sgpr::SCC), true);
    }
}

fn visit_vector(op: &VectorOp, registers: &Registers, scalar: &mut impl FnMut(Scalar, bool)) {
    for (source, kind) in op.sources.into_iter().zip(op.meaning.sources) {
        if let (Operand::Scalar(source), true) = (source, kind != Type::None) {
            scalar(source, false);
        }
    }
    if let (Scalar::Word(mask) | Scalar::Pair(mask), true) = (op.flags_in, op.meaning.reads_flag) {
        scalar(registers.mask(mask), false);
    }
    if op.meaning.writes_flag {
        scalar(registers.mask(op.flags_out), true);
    }
    if op.writes_exec {
        scalar(registers.mask(sgpr::EXEC), true);
    }
    if op.to_scalar {
        scalar(Scalar::Word(op.destination as u8), true);
    }
}

fn visit_lanes(op: &LaneOp, scalar: &mut impl FnMut(Scalar, bool)) {
    let sources = match *op {
        LaneOp::Read { to, lane, .. } => {
            scalar(Scalar::Word(to), true);
            [lane.unwrap_or(Scalar::ZERO), Scalar::ZERO]
        }
        LaneOp::Write { value, lane, .. } => [value, lane],
        LaneOp::Gather { pattern: Pattern::Sixteen { selectors, .. }, .. } => selectors,
        _ => return,
    };
    sources.into_iter().for_each(|source| scalar(source, false));
}

fn visit_control(op: &Control, registers: &Registers, scalar: &mut impl FnMut(Scalar, bool)) {
    match *op {
        Control::Branch(Condition::Scc(_), _) => scalar(Scalar::Word(sgpr::SCC), false),
        Control::Branch(Condition::Any(mask, _), _) => scalar(registers.mask(mask), false),
        Control::Jump { target, link } => {
            scalar(target, false);
            scalar(Scalar::Pair(link), true);
        }
        Control::ReadClock(to) => scalar(to, true),
        Control::GetRegister(to, _) => scalar(Scalar::Word(to), true),
        Control::SetRegister(_, from) | Control::Indexing { index: Some(from), .. } => {
            scalar(from, false);
        }
        _ => {}
    }
}
