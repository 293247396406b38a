//! Vector operations on integers and bits.

use super::value::{Lane, Value};
use super::{Meaning, fast, op};

pub(super) fn define(name: &str, selector: u8) -> Option<Meaning> {
    bits(name, selector).or_else(|| arithmetic(name)).or_else(|| halves(name)).or_else(
        || match name.rsplit_once('_')? {
            (stem, "u16") => ordering::<u16>(stem),
            (stem, "i16") => ordering::<i16>(stem),
            (stem, "u32") => ordering::<u32>(stem),
            (stem, "i32") => ordering::<i32>(stem),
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

fn bits(name: &str, table: u8) -> Option<Meaning> {
    Some(match name {
        "mov_b32" => fast(|a: u32| a),
        "mov_b64" => fast(|a: u64| a),
        "cndmask_b32" => fast(|a: u32, b: u32, choose_b: bool| if choose_b { b } else { a }),
        "not_b32" => fast(|a: u32| !a),
        "and_b32" => fast(|a: u32, b: u32| a & b),
        "or_b32" => fast(|a: u32, b: u32| a | b),
        "xor_b32" => fast(|a: u32, b: u32| a ^ b),
        "xnor_b32" => op(|a: u32, b: u32| !(a ^ b)),
        "or3_b32" => fast(|a: u32, b: u32, c: u32| a | b | c),
        "xor3_b32" => fast(|a: u32, b: u32, c: u32| a ^ b ^ c),
        "and_or_b32" => fast(|a: u32, b: u32, c: u32| a & b | c),
        "bfi_b32" => fast(|mask: u32, a: u32, b: u32| mask & a | !mask & b),
        "bitop3_b32" => fast(move |a: u32, b: u32, c: u32| truth_table(table, a, b, c)),
        "bitop3_b16" => op(move |a: u16, b: u16, c: u16| {
            truth_table(table, a.into(), b.into(), c.into()) as u16
        }),
        "lshlrev_b32" => fast(|by: u32, a: u32| a.wrapping_shl(by)),
        "lshrrev_b32" => fast(|by: u32, a: u32| a.wrapping_shr(by)),
        "ashrrev_i32" => fast(|by: u32, a: i32| a.wrapping_shr(by)),
        "lshlrev_b64" => fast(|by: u32, a: u64| a.wrapping_shl(by)),
        "lshrrev_b64" => fast(|by: u32, a: u64| a.wrapping_shr(by)),
        "ashrrev_i64" => fast(|by: u32, a: i64| a.wrapping_shr(by)),
        "lshl_or_b32" => fast(|a: u32, by: u32, c: u32| a.wrapping_shl(by) | c),
        "bfe_u32" => fast(|a: u32, offset: u32, width: u32| a.wrapping_shr(offset) & ones(width)),
        "bfe_i32" => fast(|a: i32, offset: u32, width: u32| {
            let sign = 1_u32.wrapping_shl(width) >> 1;
            (a.wrapping_shr(offset) as u32 & ones(width) ^ sign).wrapping_sub(sign)
        }),
        "bfm_b32" => op(|width: u32, offset: u32| ones(width).wrapping_shl(offset)),
        "bfrev_b32" => op(u32::reverse_bits),
        "alignbit_b32" => {
            fast(|high: u32, low: u32, by: u32| (join(high, low) >> (by & 31)) as u32)
        }
        "alignbyte_b32" => {
            op(|high: u32, low: u32, by: u32| (join(high, low) >> (8 * (by & 3))) as u32)
        }
        "perm_b32" => op(permute_bytes),
        "bcnt_u32_b32" => op(|a: u32, b: u32| a.count_ones().wrapping_add(b)),
        "ffbl_b32" | "ctz_i32_b32" => op(|a: u32| lowest_set_bit(a.into())),
        "ffbh_u32" | "clz_i32_u32" => op(|a: u32| leading_zeros(a.into(), 32)),
        "ffbh_i32" | "cls_i32" => op(|a: i32| leading_signs(a.into(), 32)),
        "mbcnt_lo_u32_b32" => {
            fast(|mask: u32, b: u32, lane: Lane| count_below(join(0, mask), lane).wrapping_add(b))
        }
        "mbcnt_hi_u32_b32" => {
            fast(|mask: u32, b: u32, lane: Lane| count_below(join(mask, 0), lane).wrapping_add(b))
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

pub(super) fn arithmetic(name: &str) -> Option<Meaning> {
    Some(match name {
        "add_u32" | "add_i32" => fast(u32::wrapping_add),
        "sub_u32" | "sub_i32" => fast(u32::wrapping_sub),
        "subrev_u32" => fast(|a: u32, b: u32| b.wrapping_sub(a)),
        "add_co_u32" => fast(|a: u32, b: u32| add_with_carry(a, b, false)),
        "sub_co_u32" => fast(|a: u32, b: u32| subtract_with_borrow(a, b, false)),
        "subrev_co_u32" => fast(|a: u32, b: u32| subtract_with_borrow(b, a, false)),
        "addc_co_u32" => fast(add_with_carry),
        "subb_co_u32" => fast(subtract_with_borrow),
        "subbrev_co_u32" => fast(|a: u32, b: u32, borrow: bool| subtract_with_borrow(b, a, borrow)),
        "add3_u32" => fast(|a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c)),
        "xad_u32" => fast(|a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c)),
        "add_lshl_u32" => fast(|a: u32, b: u32, by: u32| a.wrapping_add(b).wrapping_shl(by)),
        "lshl_add_u32" => fast(|a: u32, by: u32, c: u32| a.wrapping_shl(by).wrapping_add(c)),
        "lshl_add_u64" => fast(|a: u64, by: u32, c: u64| (a << (by & 7)).wrapping_add(c)),
        "mul_lo_u32" | "mul_i32" => fast(u32::wrapping_mul),
        "mul_hi_u32" => fast(|a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        "mul_hi_i32" => fast(|a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32),
        "mul_u32_u24" => fast(|a: u32, b: u32| u24(a).wrapping_mul(u24(b))),
        "mul_i32_i24" => fast(|a: i32, b: i32| i24(a).wrapping_mul(i24(b))),
        "mul_hi_u32_u24" => {
            op(|a: u32, b: u32| ((u64::from(u24(a)) * u64::from(u24(b))) >> 32) as u32)
        }
        "mul_hi_i32_i24" => {
            op(|a: i32, b: i32| ((i64::from(i24(a)) * i64::from(i24(b))) >> 32) as i32)
        }
        "mad_u32_u24" => fast(|a: u32, b: u32, c: u32| u24(a).wrapping_mul(u24(b)).wrapping_add(c)),
        "mad_i32_i24" => fast(|a: i32, b: i32, c: i32| i24(a).wrapping_mul(i24(b)).wrapping_add(c)),
        "mad_u32_u16" => op(|a: u16, b: u16, c: u32| (u32::from(a) * u32::from(b)).wrapping_add(c)),
        "mad_i32_i16" => op(|a: i16, b: i16, c: i32| (i32::from(a) * i32::from(b)).wrapping_add(c)),
        "mad_u64_u32" => fast(|a: u32, b: u32, c: u64| {
            let sum = (u64::from(a) * u64::from(b)).wrapping_add(c);
            (sum, sum < c)
        }),
        // The flag is bit 64 of the exact sum.
        "mad_i64_i32" => fast(|a: i32, b: i32, c: i64| {
            let product = i64::from(a) * i64::from(b);
            let sum = product.wrapping_add(c);
            (sum, (product & c | (product ^ c) & sum) < 0)
        }),
        "sad_u32" => op(|a: u32, b: u32, c: u32| a.abs_diff(b).wrapping_add(c)),
        _ => return None,
    })
}

fn halves(name: &str) -> Option<Meaning> {
    Some(match name {
        "mov_b16" => op(|a: u16| a),
        "cndmask_b16" => op(|a: u16, b: u16, choose_b: bool| if choose_b { b } else { a }),
        "not_b16" => op(|a: u16| !a),
        "and_b16" => op(|a: u16, b: u16| a & b),
        "or_b16" => op(|a: u16, b: u16| a | b),
        "xor_b16" => op(|a: u16, b: u16| a ^ b),
        "lshlrev_b16" => op(|by: u16, a: u16| a.wrapping_shl(by.into())),
        "lshrrev_b16" => op(|by: u16, a: u16| a.wrapping_shr(by.into())),
        "ashrrev_i16" => op(|by: u16, a: i16| a.wrapping_shr(by.into())),
        "add_u16" | "add_i16" => op(u16::wrapping_add),
        "sub_u16" | "sub_i16" => op(u16::wrapping_sub),
        "subrev_u16" => op(|a: u16, b: u16| b.wrapping_sub(a)),
        "mul_lo_u16" => op(u16::wrapping_mul),
        "mad_u16" | "mad_i16" => op(|a: u16, b: u16, c: u16| a.wrapping_mul(b).wrapping_add(c)),
        _ => return None,
    })
}

fn ordering<T: Value + Ord>(stem: &str) -> Option<Meaning> {
    Some(match stem {
        "min" => fast(T::min),
        "max" => fast(T::max),
        "min3" => op(|a: T, b: T, c: T| a.min(b).min(c)),
        "max3" => op(|a: T, b: T, c: T| a.max(b).max(c)),
        "med3" => op(|a: T, b: T, c: T| c.clamp(a.min(b), a.max(b))),
        "minmax" => op(|a: T, b: T, c: T| a.min(b).max(c)),
        "maxmin" => op(|a: T, b: T, c: T| a.max(b).min(c)),
        _ => return None,
    })
}

/// The operations with the `clamp` bit.
pub(super) fn saturating(name: &str) -> Option<Meaning> {
    Some(match name {
        "add_u16" => op(u16::saturating_add),
        "add_i16" => op(i16::saturating_add),
        "add_u32" => op(u32::saturating_add),
        "add_i32" => op(i32::saturating_add),
        "sub_u16" => op(u16::saturating_sub),
        "sub_i16" => op(i16::saturating_sub),
        "sub_u32" => op(u32::saturating_sub),
        "sub_i32" => op(i32::saturating_sub),
        "subrev_u16" => op(|a: u16, b: u16| b.saturating_sub(a)),
        "subrev_u32" => op(|a: u32, b: u32| b.saturating_sub(a)),
        "add_co_u32" => op(|a: u32, b: u32| (a.saturating_add(b), a.checked_add(b).is_none())),
        "sub_co_u32" => op(|a: u32, b: u32| (a.saturating_sub(b), a < b)),
        "subrev_co_u32" => op(|a: u32, b: u32| (b.saturating_sub(a), b < a)),
        "mad_u16" => op(|a: u16, b: u16, c: u16| a.saturating_mul(b).saturating_add(c)),
        "mad_i16" => op(|a: i16, b: i16, c: i16| {
            (i32::from(a) * i32::from(b) + i32::from(c)).clamp(i16::MIN.into(), i16::MAX.into())
                as i16
        }),
        _ => return None,
    })
}
