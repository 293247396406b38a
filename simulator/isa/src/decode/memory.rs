//! The vector memory encodings: DS, FLAT with its global and scratch forms, and MUBUF.

use gcnrt_abi::processor::Family;

use super::Decoded;
use super::reader::Reader;
use crate::DecodeError;
use crate::instruction::{
    Action, Address, CachePolicy, Control, FIRST_AGPR, Inactive, LaneOp, MemoryOp, Operation,
    Pattern, Scalar, StagedOp, Staging, Transfer, sgpr,
};
use crate::opcode::{Encoding, Format, Opcode as O, Shape, Stem, Suffix};
use crate::semantics::{Class, Type};

impl Format {
    pub(super) fn action(&self, shape: Shape, to: u16, from: u16) -> Action {
        match shape {
            Shape::Load(_) | Shape::LoadToLds(_) => {
                Action::Load { to, signed: self.signed, half: self.half }
            }
            _ => Action::Store { from, shift: self.half.map_or(0, |half| half.shift) },
        }
    }
}

/// What to add to the numbers of data registers, given the bit that makes them accumulation
/// registers.
fn bank(reader: &Reader, bit: u32) -> u16 {
    if reader.family.has_unified_registers() && reader.bit(bit) { FIRST_AGPR } else { 0 }
}

pub(super) fn decode_lds(reader: &Reader) -> Decoded {
    let bank = bank(reader, 25);
    let (addresses, data, to) =
        (reader.vgpr(32), [40, 48].map(|low| reader.vgpr(low) + bank), reader.vgpr(56) + bank);
    let offset = reader.field(15, 0);
    if reader.bit(if reader.generation == 9 { 16 } else { 17 }) {
        return Err(DecodeError::Unsupported("the global data share"));
    }
    // On gfx10 and gfx11, each half of a wave64 permutes by itself.
    let reach = if matches!(reader.generation, 10 | 11) { 32 } else { 64 };
    let gather = |from, pattern, inactive| {
        Ok(Operation::Lanes(LaneOp::Gather { to, from, pattern, inactive }))
    };
    let permuted = Pattern::Addressed { addresses, offset, reach };
    let mut address = Address::Lds(addresses);
    let (bytes, first, second) = match (reader.opcode, reader.opcode.shape()) {
        (O::DsNop, _) => return Ok(Operation::Control(Control::Nop)),
        (O::DsSwizzleB32, _) => {
            return gather(addresses + bank, Pattern::Swizzle(offset as u16), Inactive::Zero);
        }
        (O::DsBpermuteB32, _) => return gather(data[0], permuted, Inactive::Zero),
        (O::DsBpermuteFiB32, _) => return gather(data[0], permuted, Inactive::Value),
        (O::DsPermuteB32, _) => {
            let from = data[0];
            return Ok(Operation::Lanes(LaneOp::Scatter { to, from, addresses, offset, reach }));
        }
        (O::DsAppend, _) => return count_lanes(reader, Stem::Add, to),
        (O::DsConsume, _) => return count_lanes(reader, Stem::Sub, to),
        (_, Shape::Atomic(Stem::Wrxchg2 | Stem::Swap2addr, suffix, _)) => {
            swap_two(reader, suffix, 1, data, to)?
        }
        (_, Shape::Atomic(Stem::Wrxchg2st64 | Stem::Swap2addrStride64, suffix, _)) => {
            swap_two(reader, suffix, 64, data, to)?
        }
        (_, shape @ (Shape::Load(format) | Shape::Store(format))) => {
            if format.by_lane {
                address = Address::LdsByM0 { step: 4 };
            }
            let transfer = |index: usize, offset: u32| {
                let to = to + index as u16 * format.bytes as u16 / 4;
                Transfer { offset: offset as i32, action: format.action(shape, to, data[index]) }
            };
            match format.stride.map(|stride| stride * format.bytes) {
                Some(stride) => (
                    format.bytes,
                    transfer(0, (offset & 255) * stride),
                    Some(transfer(1, (offset >> 8) * stride)),
                ),
                None => (format.bytes, transfer(0, offset), None),
            }
        }
        (_, Shape::Atomic(stem, suffix, returns)) => {
            let semantics = reader.semantics(Class::Atomic, (stem, suffix))?;
            let action =
                Action::Atomic { semantics, data, old_to: (returns == Some(true)).then_some(to) };
            (semantics.result.bits() / 8, Transfer { offset: offset as i32, action }, None)
        }
        _ => return Err(reader.unknown()),
    };
    Ok(Operation::Memory(MemoryOp {
        address,
        bytes,
        first,
        second,
        policy: CachePolicy::default(),
    }))
}

/// Adds the number of active lanes to a counter in LDS, or subtracts it.
fn count_lanes(reader: &Reader, stem: Stem, to: u16) -> Decoded {
    let semantics = reader.semantics(Class::Atomic, (stem, Suffix::U32))?;
    let action = Action::Atomic { semantics, data: [0; 2], old_to: Some(0) };
    let memory = MemoryOp {
        address: Address::LdsByM0 { step: 0 },
        bytes: 4,
        first: Transfer { offset: reader.field(15, 0) as i32, action },
        second: None,
        policy: CachePolicy::default(),
    };
    Ok(Operation::Staged(StagedOp { memory, staging: Staging::Count { to } }))
}

/// The size of a value and the two exchanges, at offsets that count `stride` values.
fn swap_two(
    reader: &Reader,
    suffix: Suffix,
    stride: u32,
    data: [u16; 2],
    to: u16,
) -> Decoded<(u32, Transfer, Option<Transfer>)> {
    let semantics = reader.semantics(Class::Atomic, (Stem::Swap, suffix))?;
    let (words, offsets) =
        (semantics.result.words() as u16, [reader.field(7, 0), reader.field(15, 8)]);
    let (bytes, results) = (4 * u32::from(words), [to, to + words]);
    let transfer = |index: usize| Transfer {
        offset: (offsets[index] * stride * bytes) as i32,
        action: Action::Atomic { semantics, data: [data[index], 0], old_to: Some(results[index]) },
    };
    // The hardware reads everything before it writes.
    let may_lead = |&index: &usize| {
        offsets[0] != offsets[1] && results[index].abs_diff(data[1 - index]) >= words
    };
    let first =
        (0..2).find(may_lead).ok_or(DecodeError::Unsupported("two exchanges that overlap"))?;
    Ok((bytes, transfer(first), Some(transfer(1 - first))))
}

/// FLAT, GLOBAL, SCRATCH and MUBUF.
pub(super) fn decode_vector(reader: &Reader) -> Decoded {
    let buffer = reader.encoding == Encoding::Buffer;
    let policy = policy(reader, buffer);
    let (from, to) = match (reader.generation, buffer) {
        (12, true) => (32, 32),
        (12, false) => (55, 32),
        (_, true) => (40, 40),
        (_, false) => (40, 56),
    };
    let [from, to] = [from, to].map(|low| reader.vgpr(low) + bank(reader, 55));
    let to_lds = match reader.generation {
        11.. => false,
        _ if buffer => reader.bit(16),
        _ => reader.family != Family::Gfx94 && reader.bit(13),
    };
    let shape = match reader.opcode.shape() {
        Shape::Load(format) if to_lds => Shape::LoadToLds(format),
        Shape::Store(_) | Shape::Atomic(..) if to_lds => return Err(reader.illegal()),
        shape => shape,
    };
    let (bytes, action) = match shape {
        Shape::LoadToLds(format) => (format.bytes, format.action(shape, 0, 0)),
        Shape::Cache(effect) => return Ok(Operation::Control(Control::Cache(effect, policy))),
        Shape::Atomic(stem, suffix, _) => {
            let semantics = reader.semantics(Class::Atomic, (stem, suffix))?;
            let returns = if reader.generation < 12 { policy.glc } else { reader.bit(52) };
            let data = [from, from + semantics.result.words() as u16];
            (
                semantics.result.bits() / 8,
                Action::Atomic { semantics, data, old_to: returns.then_some(to) },
            )
        }
        Shape::Load(format) | Shape::Store(format) => {
            (format.bytes, format.action(shape, to, from))
        }
        _ => return Err(reader.unknown()),
    };
    let (address, offset) = if buffer { buffer_address(reader)? } else { flat_address(reader)? };
    let mut memory =
        MemoryOp { address, bytes, first: Transfer { offset, action }, second: None, policy };
    match shape {
        Shape::LoadToLds(_) => {
            let address_bits = if reader.family == Family::Gfx94 { 18 } else { 16 };
            return Ok(Operation::Staged(StagedOp {
                memory,
                staging: Staging::Lds { address_bits },
            }));
        }
        Shape::Load(format) | Shape::Store(format) if format.by_lane => {
            let base = if let Address::Based(base, _) = address { base } else { Scalar::ZERO };
            memory.address = Address::GlobalByLane(base);
        }
        _ => {}
    }
    Ok(Operation::Memory(memory))
}

fn policy(reader: &Reader, buffer: bool) -> CachePolicy {
    let (glc, slc, dlc, sc1) = match (reader.generation, buffer) {
        (9, false) => (16, 17, None, Some(25)),
        (9, true) => (14, 17, None, Some(15)),
        (10, false) => (16, 17, Some(12), None),
        (10, true) => (14, 54, Some(15), None),
        (11, false) => (14, 15, Some(13), None),
        (11, true) => (14, 12, Some(13), None),
        _ => return CachePolicy { scope: reader.field(51, 50) as u8, ..CachePolicy::default() },
    };
    let [dlc, sc1] = [dlc, sc1].map(|bit| bit.is_some_and(|bit| reader.bit(bit)));
    CachePolicy { glc: reader.bit(glc), slc: reader.bit(slc), dlc, sc1, scope: 0 }
}

fn flat_address(reader: &Reader) -> Decoded<(Address, i32)> {
    /// As a scalar address, it means that there is none.
    const OFF: u32 = 127;
    let (vgpr, scalar, offset) = match reader.generation {
        12 => (reader.vgpr(64), reader.field(6, 0), reader.signed_field(95, 72)),
        10 => (reader.vgpr(32), reader.field(54, 48), reader.signed_field(11, 0)),
        _ => (reader.vgpr(32), reader.field(54, 48), reader.signed_field(12, 0)),
    };
    let has_scalar = scalar != OFF && reader.register(scalar) != sgpr::DISCARD;
    let address = match reader.encoding {
        Encoding::Flat => Address::Flat(vgpr),
        Encoding::Global if has_scalar => Address::Based(reader.scalar(scalar, Type::U64)?, vgpr),
        Encoding::Global => Address::Global(vgpr),
        _ => {
            let has_vgpr = match reader.family {
                Family::Gfx94 => reader.bit(13),
                Family::Gfx11 => reader.bit(55),
                Family::Gfx120 => reader.bit(49),
                Family::Gfx103 => !has_scalar && scalar != OFF,
                _ => !has_scalar,
            };
            let scalar = if has_scalar { reader.scalar(scalar, Type::B32)? } else { Scalar::ZERO };
            Address::Scratch(scalar, has_vgpr.then_some(vgpr))
        }
    };
    Ok((address, offset))
}

fn buffer_address(reader: &Reader) -> Decoded<(Address, i32)> {
    let (descriptor, scalar, vgpr, offset) = match reader.generation {
        12 => (reader.field(47, 41), reader.field(6, 0), reader.vgpr(64), reader.field(95, 72)),
        _ => (4 * reader.field(52, 48), reader.field(63, 56), reader.vgpr(32), reader.field(11, 0)),
    };
    let (offen, tfe) = match reader.generation {
        12 => (62, 22),
        11 => (54, 53),
        _ => (12, 55),
    };
    if reader.bit(tfe) && !reader.family.has_unified_registers() {
        return Err(DecodeError::Unsupported("partially resident buffers"));
    }
    let index = reader.bit(offen + 1).then_some(vgpr);
    let address = Address::Buffer {
        descriptor: descriptor as u8,
        wave_offset: reader.scalar(scalar, Type::B32)?,
        lane_offset: reader.bit(offen).then_some(vgpr + u16::from(index.is_some())),
        index,
        generation: reader.generation as u8,
    };
    Ok((address, offset as i32))
}
