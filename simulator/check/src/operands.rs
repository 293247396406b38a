//! The registers that an instruction reads and writes, with one numbering for both kinds.

use std::ops::Range;

use simulator_isa::instruction::{
    Address, Condition, Control, FIRST_AGPR, LaneOp, Operand, Operation, Pattern, Scalar,
    ScalarForm, ScalarOp, StagedOp, Staging, VectorOp, sgpr,
};
use simulator_isa::semantics::Type;
use simulator_machine::Registers;

/// A scalar register's number, or a vector register's plus [`FIRST_VGPR`].
pub(crate) type Register = usize;

pub(crate) const FIRST_VGPR: Register = 257;

/// Its name in assembly language.
pub(crate) fn name(register: Register) -> String {
    let first_agpr = FIRST_VGPR + usize::from(FIRST_AGPR);
    match register {
        _ if register >= first_agpr => format!("a{}", register - first_agpr),
        FIRST_VGPR.. => format!("v{}", register - FIRST_VGPR),
        _ if register & !1 == sgpr::VCC.into() => "vcc".into(),
        _ => format!("s{register}"),
    }
}

pub(crate) fn vgpr(vgpr: u16) -> Register {
    FIRST_VGPR + usize::from(vgpr)
}

pub(crate) fn scalars(scalar: Scalar) -> Range<Register> {
    match scalar {
        Scalar::Word(register) => register.into()..usize::from(register) + 1,
        Scalar::Pair(register) => register.into()..usize::from(register) + 2,
        Scalar::Constant(_) => 0..0,
    }
}

/// Calls `visit` with each register that `operation` names or implies, and whether it is written. EXEC counts only
/// where it is an operand, and M0 is not added to any number.
pub(crate) fn visit(
    operation: &Operation,
    registers: &Registers,
    mut visit: impl FnMut(Register, bool),
) {
    let mut vgprs =
        |vgprs: Range<u16>, written| vgprs.for_each(|number| visit(vgpr(number), written));
    match operation {
        // If it names more than the wave has, it is about to fault.
        Operation::Matrix(op) => {
            op.visit_vgprs(registers.lanes() as usize, &mut |first, count, written| {
                vgprs(first..(first + count as u16).min(registers.vgprs.len() as u16), written)
            })
        }
        _ => operation.visit_vgprs(&mut vgprs),
    }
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
        Operation::Memory(op) => visit_address(&op.address, &mut scalar),
        Operation::Staged(op) => visit_staged(op, &mut scalar),
        Operation::Control(op) => visit_control(op, registers, &mut scalar),
        Operation::Matrix(_) | Operation::Invalid(_) => {}
    }
}

/// The registers that an address is made from.
pub(crate) fn of_address(address: &Address) -> impl Iterator<Item = Register> {
    let [a, b] = address_scalars(address);
    address.vgprs().map(vgpr).chain(a).chain(b)
}

fn address_scalars(address: &Address) -> [Range<Register>; 2] {
    match *address {
        Address::Based(base, _) | Address::Scratch(base, _) | Address::GlobalByLane(base) => {
            [scalars(base), 0..0]
        }
        Address::Buffer { descriptor, wave_offset: offset, .. }
        | Address::ScalarBuffer { descriptor, offset } => {
            [descriptor.into()..usize::from(descriptor) + 4, scalars(offset)]
        }
        Address::Scalar { base, offset } => [base, offset].map(scalars),
        Address::LdsByM0 { .. } => [scalars(Scalar::Word(sgpr::M0)), 0..0],
        Address::Flat(_) | Address::Global(_) | Address::Lds(_) => [0..0, 0..0],
    }
}

fn visit_address(address: &Address, scalar: &mut impl FnMut(Scalar, bool)) {
    let words = address_scalars(address).into_iter().flatten();
    words.for_each(|word| scalar(Scalar::Word(word as u8), false));
}

fn visit_staged(op: &StagedOp, scalar: &mut impl FnMut(Scalar, bool)) {
    visit_address(&op.memory.address, scalar);
    match op.staging {
        Staging::Scalars(first) => {
            for (count, written) in op.words().into_iter().zip([false, true]) {
                (first..first + count).for_each(|word| scalar(Scalar::Word(word), written));
            }
        }
        Staging::Lds { .. } => scalar(Scalar::Word(sgpr::M0), false),
        Staging::Count { .. } => {}
    }
}

/// The registers of an arithmetic operation's source.
pub(crate) fn of_source(operation: &Operation, index: usize) -> Range<Register> {
    match operation {
        Operation::Scalar(op) => scalars(scalar_source(op, index)),
        Operation::Vector(op) => match op.sources[index] {
            Operand::Vector(first) => {
                vgpr(first)..vgpr(first) + op.semantics.sources[index].words()
            }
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
    typed(op.wiring.registers[index], op.semantics.sources[index])
}

fn visit_scalar(op: &ScalarOp, scalar: &mut impl FnMut(Scalar, bool)) {
    (0..3).for_each(|index| scalar(scalar_source(op, index), false));
    scalar(typed(op.wiring.destination, op.semantics.result), true);
    if let ScalarForm::Exec { to, .. } = op.form {
        scalar(typed(to, op.semantics.result), true);
    }
    if op.semantics.reads_flag {
        scalar(Scalar::Word(sgpr::SCC), false);
    }
    if op.semantics.writes_flag {
        scalar(Scalar::Word(sgpr::SCC), true);
    }
}

fn visit_vector(op: &VectorOp, registers: &Registers, scalar: &mut impl FnMut(Scalar, bool)) {
    for (source, kind) in op.sources.into_iter().zip(op.semantics.sources) {
        if let (Operand::Scalar(source), true) = (source, kind != Type::None) {
            scalar(source, false);
        }
    }
    if let (Scalar::Word(mask) | Scalar::Pair(mask), true) = (op.flags_in, op.semantics.reads_flag)
    {
        scalar(registers.mask(mask), false);
    }
    if op.semantics.writes_flag {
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
