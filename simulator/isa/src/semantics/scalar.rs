//! Scalar integer operations. Their flag is SCC.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::integer::{
    self, add_with_carry, leading_signs, leading_zeros, lowest_set_bit, subtract_with_borrow,
};
use super::{Name, Semantics, Value, op, scalar};
use crate::opcode::Stem::{self, *};
use crate::opcode::Suffix::*;

pub(super) fn define(name: Name) -> Option<Semantics> {
    Some(match name {
        (Add, U32) => scalar(u32::overflowing_add),
        (Sub, U32) => scalar(u32::overflowing_sub),
        (Add, I32) => scalar(i32::overflowing_add),
        (Sub, I32) => scalar(i32::overflowing_sub),
        (Addc, U32) => scalar(add_with_carry),
        (Subb, U32) => scalar(subtract_with_borrow),
        (Add, U64) => scalar(u64::wrapping_add),
        (Sub, U64) => op(u64::wrapping_sub),
        (Mul, U64) => op(u64::wrapping_mul),
        (Mul, I32) | (MulHi, I32) | (MulHi, U32) => integer::arithmetic(name)?,
        (Min, I32) => scalar(|a: i32, b: i32| (a.min(b), a < b)),
        (Min, U32) => scalar(|a: u32, b: u32| (a.min(b), a < b)),
        (Max, I32) => op(|a: i32, b: i32| (a.max(b), a >= b)),
        (Max, U32) => op(|a: u32, b: u32| (a.max(b), a >= b)),
        (Abs, I32) => op(|a: i32| nonzero(a.wrapping_abs())),
        (Absdiff, I32) => op(|a: i32, b: i32| nonzero(a.wrapping_sub(b).wrapping_abs())),
        (Lshl1Add, U32) => shift_and_add(1),
        (Lshl2Add, U32) => shift_and_add(2),
        (Lshl3Add, U32) => shift_and_add(3),
        (Lshl4Add, U32) => shift_and_add(4),
        (Ashr, I32) => scalar(|a: i32, by: u32| nonzero(a.wrapping_shr(by))),
        (Ashr, I64) => op(|a: i64, by: u32| nonzero(a.wrapping_shr(by))),
        (Bfe, U32) => {
            op(|a: u32, field: u32| nonzero(extract(a.into(), field & !32, false) as u32))
        }
        (Bfe, I32) => op(|a: i32, field: u32| nonzero(extract(a.into(), field & !32, true) as i32)),
        (Bfe, U64) => op(|a: u64, field: u32| nonzero(extract(a.into(), field, false) as u64)),
        (Bfe, I64) => op(|a: i64, field: u32| nonzero(extract(a.into(), field, true) as i64)),
        (Sext, I32I8) => op(|a: i32| i32::from(a as i8)),
        (Sext, I32I16) => op(|a: i32| i32::from(a as i16)),
        (Flbit | Cls, I32) => op(|a: i32| leading_signs(a.into(), 32)),
        (Flbit | Cls, I32I64) => op(|a: i64| leading_signs(a, 64)),
        (PackLl, B32B16) => op(|a: [u16; 2], b: [u16; 2]| [a[0], b[0]]),
        (PackLh, B32B16) => op(|a: [u16; 2], b: [u16; 2]| [a[0], b[1]]),
        (PackHl, B32B16) => op(|a: [u16; 2], b: [u16; 2]| [a[1], b[0]]),
        (PackHh, B32B16) => op(|a: [u16; 2], b: [u16; 2]| [a[1], b[1]]),
        (Bitreplicate, B64B32) => {
            op(|a: u32| (0..32).map(|bit| (u64::from(a >> bit & 1) * 3) << (2 * bit)).sum::<u64>())
        }
        _ => match name {
            (stem, B32 | U32 | I32B32 | I32U32) => bits::<u32>(stem)?,
            (stem, B64 | U64 | I32B64 | I32U64) => bits::<u64>(stem)?,
            _ => return None,
        },
    })
}

fn nonzero<T: Value>(value: T) -> (T, bool) {
    (value, value.encode() != 0)
}

fn shift_and_add(by: u32) -> Semantics {
    op(move |a: u32, b: u32| {
        let sum = (u64::from(a) << by) + u64::from(b);
        (sum as u32, sum >> 32 != 0)
    })
}

/// `field` has the offset in its low half and the width in its high half.
fn extract(value: i128, field: u32, signed: bool) -> i128 {
    let above = 128 - (field >> 16 & 0x7f);
    let top = (value >> (field & 63)).unbounded_shl(above);
    if signed { top.unbounded_shr(above) } else { (top as u128).unbounded_shr(above) as i128 }
}

fn bits<T>(stem: Stem) -> Option<Semantics>
where
    T: Value + Not<Output = T> + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>,
{
    let width = T::TYPE.bits();
    let bit = |index: u32| 1_u64 << (index % T::TYPE.bits());
    Some(match stem {
        Mov => op(|a: T| a).bit_by_bit(),
        Cselect => scalar(|a: T, b: T, scc: bool| if scc { a } else { b }),
        Not => op(|a: T| nonzero(!a)).bit_by_bit(),
        And => op(|a: T, b: T| nonzero(a & b)).bit_by_bit(),
        Or => op(|a: T, b: T| nonzero(a | b)).bit_by_bit(),
        Xor => op(|a: T, b: T| nonzero(a ^ b)).bit_by_bit(),
        Nand => op(|a: T, b: T| nonzero(!(a & b))).bit_by_bit(),
        Nor => op(|a: T, b: T| nonzero(!(a | b))).bit_by_bit(),
        Xnor => op(|a: T, b: T| nonzero(!(a ^ b))).bit_by_bit(),
        Andn1 => op(|a: T, b: T| nonzero(!a & b)).bit_by_bit(),
        Andn2 => op(|a: T, b: T| nonzero(a & !b)).bit_by_bit(),
        Orn1 => op(|a: T, b: T| nonzero(!a | b)).bit_by_bit(),
        Orn2 => op(|a: T, b: T| nonzero(a | !b)).bit_by_bit(),
        Lshl => scalar(|a: T, by: u32| nonzero(T::decode(a.encode() << (by % T::TYPE.bits())))),
        Lshr => scalar(|a: T, by: u32| nonzero(T::decode(a.encode() >> (by % T::TYPE.bits())))),
        Bfm => {
            op(move |count: u32, offset: u32| T::decode((bit(count) - 1).wrapping_mul(bit(offset))))
        }
        Brev => op(move |a: T| T::decode(a.encode().reverse_bits() >> (64 - width))),
        Bitset0 => op(move |index: u32, old: T| old & !T::decode(bit(index))),
        Bitset1 => op(move |index: u32, old: T| old | T::decode(bit(index))),
        Bitcmp0 => op(move |a: T, index: u32| a.encode() & bit(index) == 0),
        Bitcmp1 => op(move |a: T, index: u32| a.encode() & bit(index) != 0),
        Bcnt0 => op(|a: T| nonzero((!a).encode().count_ones())),
        Bcnt1 => op(|a: T| nonzero(a.encode().count_ones())),
        Ff0 => op(|a: T| lowest_set_bit((!a).encode())),
        Ff1 | Ctz => op(|a: T| lowest_set_bit(a.encode())),
        Flbit | Clz => op(move |a: T| leading_zeros(a.encode(), width)),
        Wqm => op(|a: T| nonzero(T::decode(quads(a.encode()).map(|quad| 15 << (4 * quad)).sum()))),
        Quadmask => op(|a: T| nonzero(T::decode(quads(a.encode()).map(|quad| 1 << quad).sum()))),
        _ => return None,
    })
}

/// The groups of four bits that have one set.
fn quads(mask: u64) -> impl Iterator<Item = u32> {
    (0..16).filter(move |quad| mask >> (4 * quad) & 15 != 0)
}
