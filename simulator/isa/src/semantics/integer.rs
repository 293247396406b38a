//! Vector operations on integers and bits.

use super::value::{Lane, Value};
use super::{Name, Semantics, op, simd};
use crate::opcode::Stem::{self, *};
use crate::opcode::Suffix::*;

pub(super) fn define(name: Name, selector: u8) -> Option<Semantics> {
    bits(name, selector).or_else(|| arithmetic(name)).or_else(|| halves(name)).or_else(
        || match name {
            (stem, U16) => ordering::<u16>(stem),
            (stem, I16) => ordering::<i16>(stem),
            (stem, U32) => ordering::<u32>(stem),
            (stem, I32) => ordering::<i32>(stem),
            _ => None,
        },
    )
}

/// What searches for a bit return when there is none.
const NOT_FOUND: u32 = u32::MAX;

pub(super) fn lowest_set_bit(bits: u64) -> u32 {
    if bits == 0 { NOT_FOUND } else { bits.trailing_zeros() }
}

/// The zeros above the highest set bit, in a value of `width` bits.
pub(super) fn leading_zeros(bits: u64, width: u32) -> u32 {
    if bits == 0 { NOT_FOUND } else { bits.leading_zeros() - (64 - width) }
}

/// The copies of the sign at the top of a value of `width` bits, the sign included.
pub(super) fn leading_signs(value: i64, width: u32) -> u32 {
    leading_zeros((value ^ value >> 63) as u64, width)
}

/// Ones in the low `width % 32` bits.
#[inline(always)]
pub(super) fn ones(width: u32) -> u32 {
    1_u32.wrapping_shl(width) - 1
}

#[inline(always)]
fn u24(value: u32) -> u32 {
    value & 0xff_ffff
}

#[inline(always)]
fn i24(value: i32) -> i32 {
    value << 8 >> 8
}

fn bits(name: Name, table: u8) -> Option<Semantics> {
    Some(match name {
        (Mov, B32) => simd(|a: u32| a),
        (Mov, B64) => simd(|a: u64| a),
        (Cndmask, B32) => simd(|a: u32, b: u32, choose_b: bool| if choose_b { b } else { a }),
        (Not, B32) => simd(|a: u32| !a),
        (And, B32) => simd(|a: u32, b: u32| a & b),
        (Or, B32) => simd(|a: u32, b: u32| a | b),
        (Xor, B32) => simd(|a: u32, b: u32| a ^ b),
        (Xnor, B32) => op(|a: u32, b: u32| !(a ^ b)),
        (Or3, B32) => simd(|a: u32, b: u32, c: u32| a | b | c),
        (Xor3, B32) => simd(|a: u32, b: u32, c: u32| a ^ b ^ c),
        (AndOr, B32) => simd(|a: u32, b: u32, c: u32| a & b | c),
        (Bfi, B32) => simd(|mask: u32, a: u32, b: u32| mask & a | !mask & b),
        (Bitop3, B32) => simd(move |a: u32, b: u32, c: u32| truth_table(table, a, b, c)),
        (Bitop3, B16) => op(move |a: u16, b: u16, c: u16| {
            truth_table(table, a.into(), b.into(), c.into()) as u16
        }),
        (Lshlrev, B32) => simd(|by: u32, a: u32| a.wrapping_shl(by)),
        (Lshrrev, B32) => simd(|by: u32, a: u32| a.wrapping_shr(by)),
        (Ashrrev, I32) => simd(|by: u32, a: i32| a.wrapping_shr(by)),
        (Lshlrev, B64) => simd(|by: u32, a: u64| a.wrapping_shl(by)),
        (Lshrrev, B64) => simd(|by: u32, a: u64| a.wrapping_shr(by)),
        (Ashrrev, I64) => simd(|by: u32, a: i64| a.wrapping_shr(by)),
        (LshlOr, B32) => simd(|a: u32, by: u32, c: u32| a.wrapping_shl(by) | c),
        (Bfe, U32) => simd(|a: u32, offset: u32, width: u32| a.wrapping_shr(offset) & ones(width)),
        (Bfe, I32) => simd(|a: i32, offset: u32, width: u32| {
            let sign = 1_u32.wrapping_shl(width) >> 1;
            (a.wrapping_shr(offset) as u32 & ones(width) ^ sign).wrapping_sub(sign)
        }),
        (Bfm, B32) => op(|width: u32, offset: u32| ones(width).wrapping_shl(offset)),
        (Bfrev, B32) => op(u32::reverse_bits),
        (Alignbit, B32) => {
            simd(|high: u32, low: u32, by: u32| (join(high, low) >> (by & 31)) as u32)
        }
        (Alignbyte, B32) => {
            op(|high: u32, low: u32, by: u32| (join(high, low) >> (8 * (by & 3))) as u32)
        }
        (Prng, B32) => op(|a: u32| a << 1 ^ if a >> 31 != 0 { 197 } else { 0 }),
        (Perm, B32) => op(permute_bytes),
        (Bcnt, U32B32) => op(|a: u32, b: u32| a.count_ones().wrapping_add(b)),
        (Ffbl, B32) | (Ctz, I32B32) => op(|a: u32| lowest_set_bit(a.into())),
        (Ffbh, U32) | (Clz, I32U32) => op(|a: u32| leading_zeros(a.into(), 32)),
        (Ffbh | Cls, I32) => op(|a: i32| leading_signs(a.into(), 32)),
        (MbcntLo, U32B32) => {
            simd(|mask: u32, b: u32, lane: Lane| count_below(join(0, mask), lane).wrapping_add(b))
        }
        (MbcntHi, U32B32) => {
            simd(|mask: u32, b: u32, lane: Lane| count_below(join(mask, 0), lane).wrapping_add(b))
        }
        _ => return None,
    })
}

#[inline(always)]
fn join(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[inline(always)]
fn count_below(mask: u64, Lane(lane): Lane) -> u32 {
    (mask & ((1 << lane) - 1)).count_ones()
}

#[inline(always)]
fn truth_table(table: u8, a: u32, b: u32, c: u32) -> u32 {
    let row = |index: u8| u32::from(table >> index & 1).wrapping_neg();
    let choose = |by: u32, one: u32, zero: u32| by & one | !by & zero;
    let rows = |first: u8| {
        choose(b, choose(c, row(first + 3), row(first + 2)), choose(c, row(first + 1), row(first)))
    };
    choose(a, rows(4), rows(0))
}

fn permute_bytes(high: u32, low: u32, selectors: u32) -> u32 {
    let bytes = join(high, low).to_le_bytes();
    u32::from_le_bytes(selectors.to_le_bytes().map(|selector| match usize::from(selector) {
        index @ 0..8 => bytes[index],
        sign @ 8..12 => (bytes[2 * (sign - 8) + 1] as i8 >> 7) as u8,
        12 => 0,
        _ => 0xff,
    }))
}

#[inline(always)]
pub(super) fn add_with_carry(a: u32, b: u32, carry: bool) -> (u32, bool) {
    let sum = a.wrapping_add(b);
    let total = sum.wrapping_add(carry.into());
    (total, (sum < a) | (total < sum))
}

#[inline(always)]
pub(super) fn subtract_with_borrow(a: u32, b: u32, borrow: bool) -> (u32, bool) {
    let difference = a.wrapping_sub(b);
    (difference.wrapping_sub(borrow.into()), (a < b) | (difference < borrow.into()))
}

pub(super) fn arithmetic(name: Name) -> Option<Semantics> {
    Some(match name {
        (Add, U32 | I32) => simd(u32::wrapping_add),
        (Sub, U32 | I32) => simd(u32::wrapping_sub),
        (Subrev, U32) => simd(|a: u32, b: u32| b.wrapping_sub(a)),
        (AddCo, U32) => simd(|a: u32, b: u32| add_with_carry(a, b, false)),
        (SubCo, U32) => simd(|a: u32, b: u32| subtract_with_borrow(a, b, false)),
        (SubrevCo, U32) => simd(|a: u32, b: u32| subtract_with_borrow(b, a, false)),
        (AddcCo, U32) => simd(add_with_carry),
        (SubbCo, U32) => simd(subtract_with_borrow),
        (SubbrevCo, U32) => simd(|a: u32, b: u32, borrow: bool| subtract_with_borrow(b, a, borrow)),
        (Add3, U32) => simd(|a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c)),
        (Xad, U32) => simd(|a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c)),
        (AddLshl, U32) => simd(|a: u32, b: u32, by: u32| a.wrapping_add(b).wrapping_shl(by)),
        (LshlAdd, U32) => simd(|a: u32, by: u32, c: u32| a.wrapping_shl(by).wrapping_add(c)),
        (LshlAdd, U64) => simd(|a: u64, by: u32, c: u64| (a << (by & 7)).wrapping_add(c)),
        (MulLo, U32) | (Mul, I32) => simd(u32::wrapping_mul),
        (MulHi, U32) => simd(|a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        (MulHi, I32) => simd(|a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32),
        (Mul, U32U24) => simd(|a: u32, b: u32| u24(a).wrapping_mul(u24(b))),
        (Mul, I32I24) => simd(|a: i32, b: i32| i24(a).wrapping_mul(i24(b))),
        (MulHi, U32U24) => {
            op(|a: u32, b: u32| ((u64::from(u24(a)) * u64::from(u24(b))) >> 32) as u32)
        }
        (MulHi, I32I24) => {
            op(|a: i32, b: i32| ((i64::from(i24(a)) * i64::from(i24(b))) >> 32) as i32)
        }
        (Mad, U32U24) => simd(|a: u32, b: u32, c: u32| u24(a).wrapping_mul(u24(b)).wrapping_add(c)),
        (Mad, I32I24) => simd(|a: i32, b: i32, c: i32| i24(a).wrapping_mul(i24(b)).wrapping_add(c)),
        (Mad, U32U16) => op(|a: u16, b: u16, c: u32| (u32::from(a) * u32::from(b)).wrapping_add(c)),
        (Mad, I32I16) => op(|a: i16, b: i16, c: i32| (i32::from(a) * i32::from(b)).wrapping_add(c)),
        (Mad, U64U32) => simd(|a: u32, b: u32, c: u64| {
            // In halves, which is how registers hold it.
            let product_high = ((u64::from(a) * u64::from(b)) >> 32) as u32;
            let (low, carry) = add_with_carry(a.wrapping_mul(b), c as u32, false);
            let (high, carry) = add_with_carry(product_high, (c >> 32) as u32, carry);
            (join(high, low), carry)
        }),
        // The flag is bit 64 of the exact sum.
        (Mad, I64I32) => simd(|a: i32, b: i32, c: i64| {
            let product = i64::from(a) * i64::from(b);
            let sum = product.wrapping_add(c);
            (sum, (product & c | (product ^ c) & sum) < 0)
        }),
        (Sad, U32) => op(|a: u32, b: u32, c: u32| a.abs_diff(b).wrapping_add(c)),
        _ => return None,
    })
}

fn halves(name: Name) -> Option<Semantics> {
    Some(match name {
        (Mov, B16) => op(|a: u16| a),
        (Cndmask, B16) => op(|a: u16, b: u16, choose_b: bool| if choose_b { b } else { a }),
        (Not, B16) => op(|a: u16| !a),
        (And, B16) => op(|a: u16, b: u16| a & b),
        (Or, B16) => op(|a: u16, b: u16| a | b),
        (Xor, B16) => op(|a: u16, b: u16| a ^ b),
        (Lshlrev, B16) => op(|by: u16, a: u16| a.wrapping_shl(by.into())),
        (Lshrrev, B16) => op(|by: u16, a: u16| a.wrapping_shr(by.into())),
        (Ashrrev, I16) => op(|by: u16, a: i16| a.wrapping_shr(by.into())),
        (Add, U16 | I16) => op(u16::wrapping_add),
        (Sub, U16 | I16) => op(u16::wrapping_sub),
        (Subrev, U16) => op(|a: u16, b: u16| b.wrapping_sub(a)),
        (MulLo, U16) => op(u16::wrapping_mul),
        (Mad, U16 | I16) => op(|a: u16, b: u16, c: u16| a.wrapping_mul(b).wrapping_add(c)),
        _ => return None,
    })
}

fn ordering<T: Value + Ord>(stem: Stem) -> Option<Semantics> {
    Some(match stem {
        Min => simd(T::min),
        Max => simd(T::max),
        Min3 => op(|a: T, b: T, c: T| a.min(b).min(c)),
        Max3 => op(|a: T, b: T, c: T| a.max(b).max(c)),
        Med3 => op(|a: T, b: T, c: T| c.clamp(a.min(b), a.max(b))),
        Minmax => op(|a: T, b: T, c: T| a.min(b).max(c)),
        Maxmin => op(|a: T, b: T, c: T| a.max(b).min(c)),
        _ => return None,
    })
}

/// A result that carries or borrows becomes `limit`.
fn limited((value, flag): (u32, bool), limit: u32) -> (u32, bool) {
    (if flag { limit } else { value }, flag)
}

/// The operations with the `clamp` bit.
pub(super) fn saturating(name: Name) -> Option<Semantics> {
    Some(match name {
        (Add, U16) => op(u16::saturating_add),
        (Add, I16) => op(i16::saturating_add),
        (Add, U32) => op(u32::saturating_add),
        (Add, I32) => op(i32::saturating_add),
        (Sub, U16) => op(u16::saturating_sub),
        (Sub, I16) => op(i16::saturating_sub),
        (Sub, U32) => op(u32::saturating_sub),
        (Sub, I32) => op(i32::saturating_sub),
        (Subrev, U16) => op(|a: u16, b: u16| b.saturating_sub(a)),
        (Subrev, U32) => op(|a: u32, b: u32| b.saturating_sub(a)),
        (AddCo, U32) => op(|a: u32, b: u32| (a.saturating_add(b), a.checked_add(b).is_none())),
        (SubCo, U32) => op(|a: u32, b: u32| (a.saturating_sub(b), a < b)),
        (SubrevCo, U32) => op(|a: u32, b: u32| (b.saturating_sub(a), b < a)),
        (AddcCo, U32) => {
            op(|a: u32, b: u32, carry: bool| limited(add_with_carry(a, b, carry), u32::MAX))
        }
        (SubbCo, U32) => {
            op(|a: u32, b: u32, borrow: bool| limited(subtract_with_borrow(a, b, borrow), 0))
        }
        (SubbrevCo, U32) => {
            op(|a: u32, b: u32, borrow: bool| limited(subtract_with_borrow(b, a, borrow), 0))
        }
        (Mad, U16) => op(|a: u16, b: u16, c: u16| a.saturating_mul(b).saturating_add(c)),
        (Mad, I16) => op(|a: i16, b: i16, c: i16| {
            (i32::from(a) * i32::from(b) + i32::from(c)).clamp(i16::MIN.into(), i16::MAX.into())
                as i16
        }),
        _ => return None,
    })
}
