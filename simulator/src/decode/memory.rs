//! The memory encodings: SMEM, DS, FLAT with its global and scratch forms, and MUBUF.

use gcnrt_abi::processor::Family;

use super::reader::Reader;
use super::{Decoded, control};
use crate::FaultKind;
use crate::instruction::{
    Action, Address, CachePolicy, Control, FIRST_AGPR, Field, Inactive, LaneOp, MemoryOp,
    Operation, Pattern, Scalar, ScalarLoad, Transfer, sgpr,
};
use crate::meaning::{Type, Variant};

/// What the name of a load or a store says after its verb.
#[derive(Default)]
struct Format {
    bytes: u32,
    signed: bool,
    /// Only half a register is loaded or stored.
    half: Option<Field>,
    /// Two values move, at offsets that count this many values.
    stride: Option<u32>,
}

impl Format {
    fn parse(words: &str) -> Option<Self> {
        let mut format = Self::default();
        for word in words.split('_').filter(|word| !word.is_empty()) {
            format.signed |= matches!(word, "sbyte" | "sshort" | "i8" | "i16");
            match word {
                "d16" | "hi" => format.half = Some(Field::half(word == "hi")),
                "2addr" => format.stride = Some(1),
                "st64" | "stride64" => format.stride = Some(64),
                "byte" | "ubyte" | "sbyte" => format.bytes = 1,
                "short" | "ushort" | "sshort" => format.bytes = 2,
                "dword" => format.bytes = 4,
                _ => match word.strip_prefix("dwordx") {
                    Some(count) => format.bytes = 4 * count.parse::<u32>().ok()?,
                    None => {
                        format.bytes = word.strip_prefix(['b', 'u', 'i'])?.parse::<u32>().ok()? / 8
                    }
                },
            }
        }
        Some(format)
    }

    fn action(&self, load: bool, to: u16, from: u16) -> Action {
        if load {
            Action::Load { to, signed: self.signed, half: self.half }
        } else {
            Action::Store { from, shift: self.half.map_or(0, |half| half.shift) }
        }
    }
}

pub(super) fn decode_scalar(reader: &Reader, name: &str) -> Decoded {
    let destination = reader.register(reader.field(12, 6));
    let Some(format) = name.strip_prefix("s_load_").and_then(Format::parse) else {
        return control::decode_memory(reader, name, destination).map(Operation::Control);
    };
    let offset = reader.scalar(reader.field(63, 57), Type::B32)?;
    let immediate = reader.signed_field(if reader.generation < 12 { 52 } else { 55 }, 32);
    let (offset, immediate) = match (reader.generation, reader.bit(14), reader.bit(17)) {
        (9, false, false) => (reader.scalar(reader.field(38, 32), Type::B32)?, 0),
        (9, false, true) => (Scalar::ZERO, immediate),
        (9, true, false) => (offset, 0),
        _ => (offset, immediate),
    };
    let policy = match reader.generation {
        9 => CachePolicy { glc: reader.bit(16), ..CachePolicy::default() },
        10 => CachePolicy { glc: reader.bit(16), dlc: reader.bit(14), ..CachePolicy::default() },
        11 => CachePolicy { glc: reader.bit(14), dlc: reader.bit(13), ..CachePolicy::default() },
        _ => CachePolicy { scope: reader.field(22, 21) as u8, ..CachePolicy::default() },
    };
    let base = reader.scalar(2 * reader.field(5, 0), Type::U64)?;
    let Format { bytes, signed, .. } = format;
    Ok(Operation::ScalarLoad(ScalarLoad {
        destination,
        bytes,
        signed,
        base,
        offset,
        immediate,
        policy,
    }))
}

/// What to add to the numbers of data registers, given the bit that makes them accumulation
/// registers.
fn bank(reader: &Reader, bit: u32) -> u16 {
    if reader.family.has_unified_registers() && reader.bit(bit) { FIRST_AGPR } else { 0 }
}

pub(super) fn decode_lds(reader: &Reader, name: &str) -> Decoded {
    let bank = bank(reader, 25);
    let (addresses, data, to) =
        (reader.row(32), [40, 48].map(|low| reader.row(low) + bank), reader.row(56) + bank);
    let offset = reader.field(15, 0);
    if reader.bit(if reader.generation == 9 { 16 } else { 17 }) {
        return Err(FaultKind::Unsupported("the global data share"));
    }
    // On gfx10 and gfx11, each half of a wave64 permutes by itself.
    let reach = if matches!(reader.generation, 10 | 11) { 32 } else { 64 };
    let gather = |from, pattern, inactive| {
        Ok(Operation::Lanes(LaneOp::Gather { to, from, pattern, inactive }))
    };
    let (verb, rest) = name[3..].split_once('_').unwrap_or((&name[3..], ""));
    let (bytes, first, second) = match verb {
        "nop" => return Ok(Operation::Control(Control::Nop)),
        "swizzle" => {
            return gather(addresses + bank, Pattern::Swizzle(offset as u16), Inactive::Zero);
        }
        "bpermute" => {
            let inactive = if rest.starts_with("fi") { Inactive::Value } else { Inactive::Zero };
            return gather(data[0], Pattern::Addressed { addresses, offset, reach }, inactive);
        }
        "permute" => {
            return Ok(Operation::Lanes(LaneOp::Scatter {
                to,
                from: data[0],
                addresses,
                offset,
                reach,
            }));
        }
        "load" | "store" => {
            let format = Format::parse(rest).ok_or_else(|| reader.unknown())?;
            let transfer = |index: usize, offset: u32| {
                let to = to + index as u16 * format.bytes as u16 / 4;
                Transfer {
                    offset: offset as i32,
                    action: format.action(verb == "load", to, data[index]),
                }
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
        _ => {
            let operation = name[3..]
                .replace("_rtn", "")
                .replace("wrxchg", "swap")
                .replace("storexchg", "swap");
            let meaning = reader.meaning(&format!("atomic_{operation}"), Variant::default())?;
            let action =
                Action::Atomic { meaning, data, old_to: name.contains("_rtn").then_some(to) };
            (meaning.result.bits() / 8, Transfer { offset: offset as i32, action }, None)
        }
    };
    Ok(Operation::Memory(MemoryOp {
        address: Address::Lds(addresses),
        bytes,
        first,
        second,
        policy: CachePolicy::default(),
    }))
}

/// The name that gfx11 gives to an older atomic operation.
fn modern_atomic(name: &str) -> String {
    let (stem, bits) = name.strip_suffix("_x2").map_or((name, 32), |stem| (stem, 64));
    match stem {
        _ if stem.contains('_') => stem.to_owned(),
        "smin" | "smax" => format!("{}_i{bits}", &stem[1..]),
        "umin" | "umax" => format!("{}_u{bits}", &stem[1..]),
        "fmin" | "fmax" | "fcmpswap" => format!("{}_f{bits}", &stem[1..]),
        _ => format!("{stem}_u{bits}"),
    }
}

/// FLAT, GLOBAL, SCRATCH and MUBUF.
pub(super) fn decode_vector(reader: &Reader, name: &str) -> Decoded {
    let buffer = reader.encoding == "buffer";
    let policy = policy(reader, buffer);
    let operation = &name[reader.encoding.len() + 1..];
    if operation.starts_with("wb") || operation.starts_with("inv") || operation.ends_with("_inv") {
        return Ok(Operation::Control(Control::Cache(policy)));
    }
    let (from, to) = match (reader.generation, buffer) {
        (12, true) => (32, 32),
        (12, false) => (55, 32),
        (_, true) => (40, 40),
        (_, false) => (40, 56),
    };
    let [from, to] = [from, to].map(|low| reader.row(low) + bank(reader, 55));
    let (bytes, action) = match operation.split_once('_').ok_or_else(|| reader.unknown())? {
        ("atomic", rest) => {
            let meaning =
                reader.meaning(&format!("atomic_{}", modern_atomic(rest)), Variant::default())?;
            let returns = if reader.generation < 12 { policy.glc } else { reader.bit(52) };
            let data = [from, from + meaning.result.words() as u16];
            (
                meaning.result.bits() / 8,
                Action::Atomic { meaning, data, old_to: returns.then_some(to) },
            )
        }
        (verb, rest) => {
            let format = Format::parse(rest).ok_or_else(|| reader.unknown())?;
            (format.bytes, format.action(verb == "load", to, from))
        }
    };
    let (address, offset) = if buffer { buffer_address(reader)? } else { flat_address(reader)? };
    Ok(Operation::Memory(MemoryOp {
        address,
        bytes,
        first: Transfer { offset, action },
        second: None,
        policy,
    }))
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

const STRAIGHT_TO_LDS: FaultKind = FaultKind::Unsupported("loads straight into LDS");

fn flat_address(reader: &Reader) -> Decoded<(Address, i32)> {
    /// As a scalar address, it means that there is none.
    const OFF: u32 = 127;
    let (row, scalar, offset) = match reader.generation {
        12 => (reader.row(64), reader.field(6, 0), reader.signed_field(95, 72)),
        10 => (reader.row(32), reader.field(54, 48), reader.signed_field(11, 0)),
        _ => (reader.row(32), reader.field(54, 48), reader.signed_field(12, 0)),
    };
    if reader.generation <= 10 && reader.family != Family::Gfx94 && reader.bit(13) {
        return Err(STRAIGHT_TO_LDS);
    }
    let has_scalar = scalar != OFF && reader.register(scalar) != sgpr::DISCARD;
    let address = match reader.encoding {
        "flat" => Address::Flat(row),
        "global" if has_scalar => Address::Based(reader.scalar(scalar, Type::U64)?, row),
        "global" => Address::Global(row),
        _ => {
            let has_row = match reader.family {
                Family::Gfx94 => reader.bit(13),
                Family::Gfx11 => reader.bit(55),
                Family::Gfx120 => reader.bit(49),
                Family::Gfx103 => !has_scalar && scalar != OFF,
                _ => !has_scalar,
            };
            let scalar = if has_scalar { reader.scalar(scalar, Type::B32)? } else { Scalar::ZERO };
            Address::Scratch(scalar, has_row.then_some(row))
        }
    };
    Ok((address, offset))
}

fn buffer_address(reader: &Reader) -> Decoded<(Address, i32)> {
    let (descriptor, scalar, row, offset) = match reader.generation {
        12 => (reader.field(47, 41), reader.field(6, 0), reader.row(64), reader.field(95, 72)),
        _ => (4 * reader.field(52, 48), reader.field(63, 56), reader.row(32), reader.field(11, 0)),
    };
    let offen = match reader.generation {
        12 => 62,
        11 => 54,
        _ => 12,
    };
    if reader.generation <= 10 && reader.bit(16) {
        return Err(STRAIGHT_TO_LDS);
    }
    if reader.bit(offen + 1) {
        return Err(FaultKind::Unsupported("indexed buffers"));
    }
    let (wave_offset, lane_offset) =
        (reader.scalar(scalar, Type::B32)?, reader.bit(offen).then_some(row));
    Ok((Address::Buffer { descriptor: descriptor as u8, wave_offset, lane_offset }, offset as i32))
}
