//! The encodings that hold two operations, VOP3P and VOPD, and the others that VOP3P shelters.

use super::Decoded;
use super::opcodes::Encoding;
use super::reader::{FIRST_VGPR, Reader};
use super::vector::{Fields, Shape, copy, long_fields, take_dpp};
use crate::instruction::{FIRST_AGPR, Field, Finish, Operand, Operation, Rest, Scalar, VectorOp};
use crate::meaning::Type;

/// The modifiers of VOP3P, with a bit for each source: the first for the low result, the second for
/// the high one.
struct Halves {
    select: [u32; 2],
    negate: [u32; 2],
}

pub(super) fn decode(reader: &Reader, name: &str) -> Decoded {
    let mut fields = long_fields(reader);
    let dpp = take_dpp(reader, &mut fields);
    let select = [reader.field(13, 11), reader.field(60, 59) | reader.field(14, 14) << 2];
    let halves = Halves { select, negate: [fields.negate, reader.field(10, 8)] };
    let op = match name {
        "v_accvgpr_read_b32" => {
            return copy(reader, fields.sources[0] + u32::from(FIRST_AGPR), fields.destination);
        }
        "v_accvgpr_write_b32" => {
            return copy(reader, fields.sources[0], fields.destination + FIRST_AGPR);
        }
        _ if name.contains("_mix") => mixed(reader, name, fields, &halves)?,
        _ if name.starts_with("v_dot") => dot_product(reader, name, fields, &halves)?,
        _ => {
            let shape = Shape::of(&format!(
                "v_{}",
                name.strip_prefix("v_pk_").ok_or_else(|| reader.unknown())?
            ));
            let half = |half| match name {
                // Each half of the result has a source of its own.
                "v_pk_mov_b32" => {
                    let fields = Fields::new([fields.sources[half], 0, 0], fields.destination);
                    packed_half(reader, &shape, fields, select[0] >> half, half)
                }
                _ => packed_half(
                    reader,
                    &shape,
                    Fields { negate: halves.negate[half], ..fields },
                    select[half],
                    half,
                ),
            };
            return Ok(Operation::Dual(Box::new([half(0)?, half(1)?])));
        }
    };
    Ok(Operation::Vector(VectorOp { dpp, ..op }))
}

/// The operation that gives one half of a packed result.
fn packed_half(
    reader: &Reader,
    shape: &Shape,
    fields: Fields,
    select: u32,
    half: usize,
) -> Decoded<VectorOp> {
    let mut op = shape.build(reader, &Fields { high: select & 7, ..fields })?;
    if op.meaning.result.bits() == 16 {
        op.finish = Finish { field: Field::half(half == 1), rest: Rest::Preserve, ..op.finish };
    } else {
        op.destination += half as u16;
        let selected =
            |index: &usize| select >> index & 1 != 0 && op.meaning.sources[*index] != Type::None;
        for index in (0..3).filter(selected) {
            op.sources[index] = match op.sources[index] {
                Operand::Vector(row) => Operand::Vector(row + 1),
                Operand::Scalar(Scalar::Word(register)) => {
                    Operand::Scalar(Scalar::Word(register + 1))
                }
                // A constant fills only the low word.
                Operand::Scalar(_) => Operand::Scalar(Scalar::ZERO),
            };
        }
    }
    Ok(op)
}

/// An `f32` multiply-add whose sources, and whose result, may be `f16`.
fn mixed(reader: &Reader, name: &str, fields: Fields, halves: &Halves) -> Decoded<VectorOp> {
    let shape = Shape::of(if name.starts_with("v_mad") { "v_mad_f32" } else { "v_fma_f32" });
    let mut op = shape.build(reader, &Fields { absolute: halves.negate[1], ..fields })?;
    for index in (0..3).filter(|index| halves.select[1] >> index & 1 != 0) {
        op.sources[index] = reader.operand(fields.sources[index], Type::F16)?;
        op.modifiers[index].field = Field::half(halves.select[0] >> index & 1 != 0);
        op.modifiers[index].widen = true;
    }
    if name.ends_with("f16") {
        op.finish = Finish {
            narrow: true,
            field: Field::half(name.contains("mixhi")),
            rest: Rest::Preserve,
            ..op.finish
        };
    }
    Ok(op)
}

fn dot_product(reader: &Reader, name: &str, fields: Fields, halves: &Halves) -> Decoded<VectorOp> {
    let [low, high] = halves.select;
    let selector =
        if name.contains("_iu") { fields.negate } else { low & 3 | (high & 3) << 2 } as u8;
    let float = name.ends_with("f16");
    let negate = if float { fields.negate & 0b100 } else { 0 };
    let mut op = Shape::of(name).build(reader, &Fields { selector, negate, ..fields })?;
    for index in (0..2).filter(|_| float) {
        let sign = |half: usize| {
            (halves.negate[half] >> index & 1) << (15 + 16 * (halves.select[half] >> index & 1))
        };
        op.modifiers[index].flip = sign(0) | sign(1);
    }
    Ok(op)
}

pub(super) fn decode_dual(reader: &mut Reader, encoding: &Encoding) -> Decoded {
    let numbers = [reader.field(25, 22), reader.field(21, 17)];
    let x_destination = reader.row(56);
    // The two destinations differ in their lowest bit, which the second leaves out.
    let y_destination = (reader.field(55, 49) as u16) << 1 | !x_destination & 1;
    let mut half = |number, low: u32, destination| {
        let opcode = encoding.opcode(number).ok_or_else(|| reader.illegal())?;
        reader.mnemonic = opcode.mnemonic;
        let sources = [reader.field(low + 8, low), FIRST_VGPR + reader.field(low + 16, low + 9), 0];
        Shape::of(opcode.name()).build(reader, &Fields::new(sources, destination))
    };
    let y = half(numbers[1], 32, y_destination)?;
    Ok(Operation::Dual(Box::new([half(numbers[0], 0, x_destination)?, y])))
}
