//! What atomic operations store, given the old value and the instruction's data.

use super::float::{max, min};
use super::half::{from_bfloat, to_bfloat};
use super::{Float, Half, Name, Semantics, Value, op};
use crate::opcode::Stem::{self, *};
use crate::opcode::Suffix::*;

pub(super) fn define(name: Name) -> Option<Semantics> {
    match name {
        (PkAdd, F16) => Some(op(|old: [Half; 2], data: [Half; 2]| {
            [0, 1].map(|at| Half::narrow(old[at].widen() + data[at].widen()))
        })),
        (PkAdd, Bf16) => Some(op(|old: [u16; 2], data: [u16; 2]| {
            [0, 1].map(|at| to_bfloat(from_bfloat(old[at]) + from_bfloat(data[at])))
        })),
        (Wrap, B32) => Some(op(|old: u32, step: u32, restart: u32| {
            old.checked_sub(step).unwrap_or(old.wrapping_add(restart))
        })),
        // The top bit of each word says whether the rest of it is stored.
        (Condxchg32, B64) => Some(op(|old: u64, data: u64| {
            let word = |shift: u32| match (data >> shift) as u32 {
                new @ 0x8000_0000.. => u64::from(new & 0x7fff_ffff) << shift,
                _ => old & u64::from(u32::MAX) << shift,
            };
            word(0) | word(32)
        })),
        (stem, B32 | U32) => integer::<u32>(stem),
        (stem, B64 | U64) => integer::<u64>(stem),
        (stem, I32) => ordered::<i32>(stem),
        (stem, I64) => ordered::<i64>(stem),
        (stem, F32) => float::<f32>(stem),
        (stem, F64) => float::<f64>(stem),
        _ => None,
    }
}

fn integer<T: Value + Ord>(stem: Stem) -> Option<Semantics> {
    let new: fn(u64, u64) -> u64 = match stem {
        Swap => |_, data| data,
        Add => u64::wrapping_add,
        Sub => u64::wrapping_sub,
        Rsub => |old, data| data.wrapping_sub(old),
        And => |old, data| old & data,
        Or => |old, data| old | data,
        Xor => |old, data| old ^ data,
        Inc => |old, limit| if old >= limit { 0 } else { old + 1 },
        Dec => |old, limit| if old == 0 || old > limit { limit } else { old - 1 },
        Csub | SubClamp => u64::saturating_sub,
        CondSub => |old, data| old.checked_sub(data).unwrap_or(old),
        Mskor => {
            return Some(op(|old: T, mask: T, data: T| {
                T::decode(old.encode() & !mask.encode() | data.encode())
            }));
        }
        _ => return ordered::<T>(stem),
    };
    Some(op(move |old: T, data: T| T::decode(new(old.encode(), data.encode()))))
}

fn ordered<T: Value + Ord>(stem: Stem) -> Option<Semantics> {
    match stem {
        Min => Some(op(T::min)),
        Max => Some(op(T::max)),
        _ => compare_and_swap::<T>(stem),
    }
}

fn float<T: Float>(stem: Stem) -> Option<Semantics> {
    match stem {
        Add => Some(op(|old: T, data: T| T::narrow(old.widen() + data.widen()))),
        Min => Some(op(min::<T>)),
        Max => Some(op(max::<T>)),
        _ => compare_and_swap::<T>(stem),
    }
}

fn compare_and_swap<T: Value + PartialEq>(stem: Stem) -> Option<Semantics> {
    match stem {
        Cmpswap | Cmpstore => {
            Some(op(|old: T, new: T, expected: T| if old == expected { new } else { old }))
        }
        // Before gfx11, LDS has the operands the other way round.
        Cmpst => Some(op(|old: T, expected: T, new: T| if old == expected { new } else { old })),
        _ => None,
    }
}
