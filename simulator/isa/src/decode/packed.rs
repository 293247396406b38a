//! The encodings that hold two operations, VOP3P and VOPD, and the others that VOP3P shelters.

use super::reader::{FIRST_VGPR, Reader};
use super::vector::{Fields, Form, copy, long_fields, take_dpp};
use super::{Decoded, Table, matrix};
use crate::instruction::{
    Dpp, FIRST_AGPR, Field, Finish, Operand, Operation, Rest, Scalar, VectorOp,
};
use crate::opcode::{Opcode as O, Shape, Stem, Suffix};
use crate::semantics::Type;

/// The modifiers of VOP3P, with a bit for each source: the first for the low result, the second for
/// the high one.
struct Halves {
    select: [u32; 2],
    negate: [u32; 2],
}

pub(super) fn decode(reader: &Reader) -> Decoded {
    if let Shape::Matrix(product) = reader.opcode.shape() {
        return matrix::decode(reader, product);
    }
    let mut fields = long_fields(reader);
    let dpp = take_dpp(reader, &mut fields);
    let select = [reader.field(13, 11), reader.field(60, 59) | reader.field(14, 14) << 2];
    let halves = Halves { select, negate: [fields.negate, reader.field(10, 8)] };
    let op = match (reader.opcode, reader.opcode.shape()) {
        (O::VAccvgprReadB32, _) => {
            return copy(reader, fields.sources[0] + u32::from(FIRST_AGPR), fields.destination);
        }
        (O::VAccvgprWriteB32, _) => {
            return copy(reader, fields.sources[0], fields.destination + FIRST_AGPR);
        }
        (O::VMadMixF32, _) => mixed(reader, Stem::Mad, None, fields, &halves)?,
        (O::VMadMixloF16, _) => mixed(reader, Stem::Mad, Some(false), fields, &halves)?,
        (O::VMadMixhiF16, _) => mixed(reader, Stem::Mad, Some(true), fields, &halves)?,
        (O::VFmaMixF32, _) => mixed(reader, Stem::Fma, None, fields, &halves)?,
        (O::VFmaMixloF16, _) => mixed(reader, Stem::Fma, Some(false), fields, &halves)?,
        (O::VFmaMixhiF16, _) => mixed(reader, Stem::Fma, Some(true), fields, &halves)?,
        (_, Shape::Packed(stem, suffix)) => {
            let form = Form::plain(stem, suffix);
            let half = |half| match stem {
                // Each half of the result has a source of its own.
                Stem::Mov => {
                    let fields = Fields::new([fields.sources[half], 0, 0], fields.destination);
                    packed_half(reader, &form, fields, select[0] >> half, half)
                }
                _ => packed_half(
                    reader,
                    &form,
                    Fields { negate: halves.negate[half], ..fields },
                    select[half],
                    half,
                ),
            };
            return Ok(Operation::Dual(Box::new([half(0)?, half(1)?])));
        }
        _ => dot_product(reader, fields, &halves)?,
    };
    Ok(Operation::Vector(VectorOp { dpp, ..op }))
}

/// `v_pk_fmac_f16`, which has the short encoding and so no modifiers.
pub(super) fn accumulate(reader: &Reader, fields: Fields, dpp: Option<Dpp>) -> Decoded {
    let form = Form::accumulating(Stem::Fma, Suffix::F16);
    // From gfx11, an inline constant is in both halves.
    let repeats = reader.generation >= 11 && matches!(fields.sources[0], 128..=208 | 240..=248);
    let half =
        |half, select| Ok(VectorOp { dpp, ..packed_half(reader, &form, fields, select, half)? });
    Ok(Operation::Dual(Box::new([half(0, 0)?, half(1, 0b1010 | u32::from(!repeats))?])))
}

/// The operation that gives one half of a packed result.
fn packed_half(
    reader: &Reader,
    form: &Form,
    fields: Fields,
    select: u32,
    half: usize,
) -> Decoded<VectorOp> {
    let mut op = form.build(reader, &Fields { high: select, ..fields })?;
    if op.semantics.result.bits() == 16 {
        op.finish = Finish { field: Field::half(half == 1), rest: Rest::Preserve, ..op.finish };
    } else {
        op.destination += half as u16;
        let selected =
            |index: &usize| select >> index & 1 != 0 && op.semantics.sources[*index] != Type::None;
        for index in (0..3).filter(selected) {
            op.sources[index] = match op.sources[index] {
                Operand::Vector(vgpr) => Operand::Vector(vgpr + 1),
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

/// An `f32` multiply-add whose sources, and whose result, may be `f16`. Such a result goes to
/// one half of its register.
fn mixed(
    reader: &Reader,
    stem: Stem,
    to_high: Option<bool>,
    fields: Fields,
    halves: &Halves,
) -> Decoded<VectorOp> {
    let form = Form::plain(stem, Suffix::F32);
    let mut op = form.build(reader, &Fields { absolute: halves.negate[1], ..fields })?;
    for index in (0..3).filter(|index| halves.select[1] >> index & 1 != 0) {
        op.sources[index] = reader.operand(fields.sources[index], Type::F16)?;
        op.modifiers[index].field = Field::half(halves.select[0] >> index & 1 != 0);
        op.modifiers[index].widen = true;
    }
    if let Some(high) = to_high {
        op.finish =
            Finish { narrow: true, field: Field::half(high), rest: Rest::Preserve, ..op.finish };
    }
    Ok(op)
}

fn dot_product(reader: &Reader, fields: Fields, halves: &Halves) -> Decoded<VectorOp> {
    let ([low, high], form) = (halves.select, Form::of(reader)?);
    let selector = if matches!(form.name.1, Suffix::I32Iu8 | Suffix::I32Iu4) {
        fields.negate
    } else {
        low & 3 | (high & 3) << 2
    } as u8;
    let mut op = form.build(reader, &Fields { selector, negate: 0, ..fields })?;
    if op.semantics.result == Type::F32 {
        op.modifiers[2].flip = fields.negate >> 2 << 31;
    }
    if op.semantics.result == Type::F32 && form.name.0 == Stem::Dot4 {
        op.modifiers[2].clear = halves.negate[1] >> 2 << 31;
    }
    for index in (0..2).filter(|_| matches!(form.name.1, Suffix::F32F16 | Suffix::F32Bf16)) {
        let sign = |half: usize| {
            (halves.negate[half] >> index & 1) << (15 + 16 * (halves.select[half] >> index & 1))
        };
        op.modifiers[index].flip = sign(0) | sign(1);
    }
    Ok(op)
}

pub(super) fn decode_dual(reader: &mut Reader, table: &Table) -> Decoded {
    let numbers = [reader.field(25, 22), reader.field(21, 17)];
    let x_destination = reader.vgpr(56);
    // The two destinations differ in their lowest bit, which the second leaves out.
    let y_destination = (reader.field(55, 49) as u16) << 1 | !x_destination & 1;
    let mut half = |number, low: u32, destination| {
        reader.opcode = table.opcode(number).ok_or_else(|| reader.illegal())?;
        let sources = [reader.field(low + 8, low), FIRST_VGPR + reader.field(low + 16, low + 9), 0];
        Form::of(reader)?.build(reader, &Fields::new(sources, destination))
    };
    let y = half(numbers[1], 32, y_destination)?;
    let x = half(numbers[0], 0, x_destination)?;
    reader.second = table.opcode(numbers[1]);
    Ok(Operation::Dual(Box::new([x, y])))
}
