//! Scalar integer operations. Their flag is SCC.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::integer::{
    self, add_with_carry, leading_signs, leading_zeros, lowest_set_bit, subtract_with_borrow,
};
use super::{Meaning, Value, op, quick};

pub(super) fn define(name: &str) -> Option<Meaning> {
    Some(match name {
        "add_u32" => quick(u32::overflowing_add),
        "sub_u32" => quick(u32::overflowing_sub),
        "add_i32" => quick(i32::overflowing_add),
        "sub_i32" => quick(i32::overflowing_sub),
        "addc_u32" => quick(add_with_carry),
        "subb_u32" => quick(subtract_with_borrow),
        "add_u64" => quick(u64::wrapping_add),
        "sub_u64" => op(u64::wrapping_sub),
        "mul_u64" => op(u64::wrapping_mul),
        "mul_i32" | "mul_hi_i32" | "mul_hi_u32" => integer::arithmetic(name)?,
        "min_i32" => quick(|a: i32, b: i32| (a.min(b), a < b)),
        "min_u32" => quick(|a: u32, b: u32| (a.min(b), a < b)),
        "max_i32" => op(|a: i32, b: i32| (a.max(b), a > b)),
        "max_u32" => op(|a: u32, b: u32| (a.max(b), a > b)),
        "abs_i32" => op(|a: i32| nonzero(a.wrapping_abs())),
        "absdiff_i32" => op(|a: i32, b: i32| nonzero(a.wrapping_sub(b).wrapping_abs())),
        "lshl1_add_u32" => shift_and_add(1),
        "lshl2_add_u32" => shift_and_add(2),
        "lshl3_add_u32" => shift_and_add(3),
        "lshl4_add_u32" => shift_and_add(4),
        "ashr_i32" => quick(|a: i32, by: u32| nonzero(a.wrapping_shr(by))),
        "ashr_i64" => op(|a: i64, by: u32| nonzero(a.wrapping_shr(by))),
        "bfe_u32" => op(|a: u32, field: u32| nonzero(extract(a.into(), field & !32, false) as u32)),
        "bfe_i32" => op(|a: i32, field: u32| nonzero(extract(a.into(), field & !32, true) as i32)),
        "bfe_u64" => op(|a: u64, field: u32| nonzero(extract(a.into(), field, false) as u64)),
        "bfe_i64" => op(|a: i64, field: u32| nonzero(extract(a.into(), field, true) as i64)),
        "sext_i32_i8" => op(|a: i32| i32::from(a as i8)),
        "sext_i32_i16" => op(|a: i32| i32::from(a as i16)),
        "flbit_i32" | "cls_i32" => op(|a: i32| leading_signs(a.into(), 32)),
        "flbit_i32_i64" | "cls_i32_i64" => op(|a: i64| leading_signs(a, 64)),
        "pack_ll_b32_b16" => op(|a: [u16; 2], b: [u16; 2]| [a[0], b[0]]),
        "pack_lh_b32_b16" => op(|a: [u16; 2], b: [u16; 2]| [a[0], b[1]]),
        "pack_hl_b32_b16" => op(|a: [u16; 2], b: [u16; 2]| [a[1], b[0]]),
        "pack_hh_b32_b16" => op(|a: [u16; 2], b: [u16; 2]| [a[1], b[1]]),
        "bitreplicate_b64_b32" => {
            op(|a: u32| (0..32).map(|bit| (u64::from(a >> bit & 1) * 3) << (2 * bit)).sum::<u64>())
        }
        _ => match name.rsplit_once('_')? {
            (stem, "b32" | "u32") => bits::<u32>(stem)?,
            (stem, "b64" | "u64") => bits::<u64>(stem)?,
            _ => return None,
        },
    })
}

fn nonzero<T: Value>(value: T) -> (T, bool) {
    (value, value.encode() != 0)
}

fn shift_and_add(by: u32) -> Meaning {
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

fn bits<T>(stem: &str) -> Option<Meaning>
where
    T: Value + Not<Output = T> + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>,
{
    let width = T::TYPE.bits();
    let bit = |index: u32| 1_u64 << (index % T::TYPE.bits());
    Some(match stem {
        "mov" => op(|a: T| a).bit_by_bit(),
        "cselect" => quick(|a: T, b: T, scc: bool| if scc { a } else { b }),
        "not" => op(|a: T| nonzero(!a)).bit_by_bit(),
        "and" => op(|a: T, b: T| nonzero(a & b)).bit_by_bit(),
        "or" => op(|a: T, b: T| nonzero(a | b)).bit_by_bit(),
        "xor" => op(|a: T, b: T| nonzero(a ^ b)).bit_by_bit(),
        "nand" => op(|a: T, b: T| nonzero(!(a & b))).bit_by_bit(),
        "nor" => op(|a: T, b: T| nonzero(!(a | b))).bit_by_bit(),
        "xnor" => op(|a: T, b: T| nonzero(!(a ^ b))).bit_by_bit(),
        "andn1" => op(|a: T, b: T| nonzero(!a & b)).bit_by_bit(),
        "andn2" => op(|a: T, b: T| nonzero(a & !b)).bit_by_bit(),
        "orn1" => op(|a: T, b: T| nonzero(!a | b)).bit_by_bit(),
        "orn2" => op(|a: T, b: T| nonzero(a | !b)).bit_by_bit(),
        "lshl" => quick(|a: T, by: u32| nonzero(T::decode(a.encode() << (by % T::TYPE.bits())))),
        "lshr" => quick(|a: T, by: u32| nonzero(T::decode(a.encode() >> (by % T::TYPE.bits())))),
        "bfm" => {
            op(move |count: u32, offset: u32| T::decode((bit(count) - 1).wrapping_mul(bit(offset))))
        }
        "brev" => op(move |a: T| T::decode(a.encode().reverse_bits() >> (64 - width))),
        "bitset0" => op(move |index: u32, old: T| old & !T::decode(bit(index))),
        "bitset1" => op(move |index: u32, old: T| old | T::decode(bit(index))),
        "bitcmp0" => op(move |a: T, index: u32| a.encode() & bit(index) == 0),
        "bitcmp1" => op(move |a: T, index: u32| a.encode() & bit(index) != 0),
        "bcnt0_i32" => op(|a: T| nonzero((!a).encode().count_ones())),
        "bcnt1_i32" => op(|a: T| nonzero(a.encode().count_ones())),
        "ff0_i32" => op(|a: T| lowest_set_bit((!a).encode())),
        "ff1_i32" | "ctz_i32" => op(|a: T| lowest_set_bit(a.encode())),
        "flbit_i32" | "clz_i32" => op(move |a: T| leading_zeros(a.encode(), width)),
        "wqm" => {
            op(|a: T| nonzero(T::decode(quads(a.encode()).map(|quad| 15 << (4 * quad)).sum())))
        }
        "quadmask" => op(|a: T| nonzero(T::decode(quads(a.encode()).map(|quad| 1 << quad).sum()))),
        _ => return None,
    })
}

/// The groups of four bits that have one set.
fn quads(mask: u64) -> impl Iterator<Item = u32> {
    (0..16).filter(move |quad| mask >> (4 * quad) & 15 != 0)
}
