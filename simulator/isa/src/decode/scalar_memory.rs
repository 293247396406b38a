//! SMEM, the encoding of scalar loads, stores and atomic operations.

use super::reader::Reader;
use super::{Decoded, control};
use crate::instruction::{
    Action, Address, CachePolicy, MemoryOp, Operation, Scalar, ScalarLoad, StagedOp, Staging,
    Transfer,
};
use crate::opcode::{Format, Shape};
use crate::semantics::{Class, Type};

pub(super) fn decode(reader: &Reader) -> Decoded {
    let (data, base) = (reader.register(reader.field(12, 6)), 2 * reader.field(5, 0));
    let (shape, in_buffer) = match reader.opcode.shape() {
        Shape::InBuffer(shape) => (*shape, true),
        shape => (shape, false),
    };
    let policy = policy(reader);
    let (bytes, action) = match shape {
        Shape::Load(Format { bytes, signed, .. }) if !in_buffer => {
            let (base, (offset, immediate)) = (reader.scalar(base, Type::U64)?, offsets(reader)?);
            let load =
                ScalarLoad { destination: data, bytes, signed, base, offset, immediate, policy };
            return Ok(Operation::ScalarLoad(load));
        }
        Shape::Load(format) | Shape::Store(format) => (format.bytes, format.action(shape, 0, 0)),
        Shape::Atomic(stem, suffix, _) => {
            let semantics = reader.semantics(Class::Atomic, (stem, suffix))?;
            let (data, old_to) = ([0, semantics.result.words() as u16], policy.glc.then_some(0));
            (semantics.result.bits() / 8, Action::Atomic { semantics, data, old_to })
        }
        _ => return control::decode_memory(reader, data).map(Operation::Control),
    };
    let (offset, immediate) = offsets(reader)?;
    let address = match in_buffer {
        true => Address::ScalarBuffer { descriptor: base as u8, offset },
        false => Address::Scalar { base: reader.scalar(base, Type::U64)?, offset },
    };
    let first = Transfer { offset: immediate, action };
    let memory = MemoryOp { address, bytes, first, second: None, policy };
    Ok(Operation::Staged(StagedOp { memory, staging: Staging::Scalars(data) }))
}

/// The offset in a register, and the one in the instruction.
fn offsets(reader: &Reader) -> Decoded<(Scalar, i32)> {
    let offset = reader.scalar(reader.field(63, 57), Type::B32)?;
    let immediate = reader.signed_field(if reader.generation < 12 { 52 } else { 55 }, 32);
    Ok(match (reader.generation, reader.bit(14), reader.bit(17)) {
        (9, false, false) => (reader.scalar(reader.field(38, 32), Type::B32)?, 0),
        (9, false, true) => (Scalar::ZERO, immediate),
        (9, true, false) => (offset, 0),
        _ => (offset, immediate),
    })
}

fn policy(reader: &Reader) -> CachePolicy {
    match reader.generation {
        9 => CachePolicy { glc: reader.bit(16), ..CachePolicy::default() },
        10 => CachePolicy { glc: reader.bit(16), dlc: reader.bit(14), ..CachePolicy::default() },
        11 => CachePolicy { glc: reader.bit(14), dlc: reader.bit(13), ..CachePolicy::default() },
        _ => CachePolicy { scope: reader.field(22, 21) as u8, ..CachePolicy::default() },
    }
}
