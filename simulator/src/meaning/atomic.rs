//! What atomic operations store, given the old value and the instruction's data.

use super::float::{max, min};
use super::half::{from_bfloat, to_bfloat};
use super::{F16, Float, Meaning, Value, op};

pub(super) fn define(name: &str) -> Option<Meaning> {
    let (stem, type_name) = name.rsplit_once('_')?;
    match (stem, type_name) {
        ("pk_add", "f16") => Some(op(|old: [F16; 2], data: [F16; 2]| {
            [0, 1].map(|at| F16::narrow(old[at].widen() + data[at].widen()))
        })),
        ("pk_add", "bf16") => Some(op(|old: [u16; 2], data: [u16; 2]| {
            [0, 1].map(|at| to_bfloat(from_bfloat(old[at]) + from_bfloat(data[at])))
        })),
        (_, "b32" | "u32") => integer::<u32>(stem),
        (_, "b64" | "u64") => integer::<u64>(stem),
        (_, "i32") => ordered::<i32>(stem),
        (_, "i64") => ordered::<i64>(stem),
        (_, "f32") => float::<f32>(stem),
        (_, "f64") => float::<f64>(stem),
        _ => None,
    }
}

fn integer<T: Value + Ord>(stem: &str) -> Option<Meaning> {
    let new: fn(u64, u64) -> u64 = match stem {
        "swap" => |_, data| data,
        "add" => u64::wrapping_add,
        "sub" => u64::wrapping_sub,
        "rsub" => |old, data| data.wrapping_sub(old),
        "and" => |old, data| old & data,
        "or" => |old, data| old | data,
        "xor" => |old, data| old ^ data,
        "inc" => |old, limit| if old >= limit { 0 } else { old + 1 },
        "dec" => |old, limit| if old == 0 || old > limit { limit } else { old - 1 },
        "csub" | "sub_clamp" => u64::saturating_sub,
        "cond_sub" => |old, data| old.checked_sub(data).unwrap_or(old),
        "mskor" => {
            return Some(op(|old: T, mask: T, data: T| {
                T::decode(old.encode() & !mask.encode() | data.encode())
            }));
        }
        _ => return ordered::<T>(stem),
    };
    Some(op(move |old: T, data: T| T::decode(new(old.encode(), data.encode()))))
}

fn ordered<T: Value + Ord>(stem: &str) -> Option<Meaning> {
    match stem {
        "min" => Some(op(T::min)),
        "max" => Some(op(T::max)),
        _ => compare_and_swap::<T>(stem),
    }
}

fn float<T: Float>(stem: &str) -> Option<Meaning> {
    match stem {
        "add" => Some(op(|old: T, data: T| T::narrow(old.widen() + data.widen()))),
        "min" => Some(op(min::<T>)),
        "max" => Some(op(max::<T>)),
        _ => compare_and_swap::<T>(stem),
    }
}

fn compare_and_swap<T: Value + PartialEq>(stem: &str) -> Option<Meaning> {
    match stem {
        "cmpswap" | "cmpstore" => {
            Some(op(|old: T, new: T, expected: T| if old == expected { new } else { old }))
        }
        // Before gfx11, LDS has the operands the other way round.
        "cmpst" => Some(op(|old: T, expected: T, new: T| if old == expected { new } else { old })),
        _ => None,
    }
}
