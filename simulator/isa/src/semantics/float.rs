//! Floating-point arithmetic, once for `f16`, `f32` and `f64`.
//!
//! The narrow formats compute in `f64`, which has enough digits that rounding twice changes no sum,
//! product, quotient or root. Where the hardware approximates, these give the rounded exact result.

use std::f64::consts::TAU;

use super::half::power_of_two;
use super::{Float, Half, Name, Semantics, Type, division, op, simd};
use crate::opcode::Stem::{self, *};
use crate::opcode::Suffix::*;

pub(super) fn define(name: Name) -> Option<Semantics> {
    Some(match name {
        (Ldexp, F16) => op(|a: Half, exponent: i16| scale(a, exponent.into())),
        (Ldexp, F32) => op(scale::<f32>),
        (Ldexp, F64) => op(scale::<f64>),
        (FrexpExp, I16F16) => op(|a: Half| split(a).1 as i16),
        (FrexpExp, I32F32) => op(|a: f32| split(a).1),
        (FrexpExp, I32F64) => op(|a: f64| split(a).1),
        (Mul, F32) => arithmetic::<f32>(Mul)?.flushing_as_product(),
        (MulLegacy, F32) => op(legacy_product),
        (FmaLegacy, F32) => {
            op(|a: f32, b: f32, c: f32| if a == 0.0 || b == 0.0 { c + 0.0 } else { a.fma(b, c) })
        }
        (MadLegacy, F32) => op(|a: f32, b: f32, c: f32| {
            let is_zero = a.flushed() == 0.0 || b.flushed() == 0.0;
            if is_zero { unfused(0.0, 0.0, c) } else { unfused(a, b, c) }
        }),
        // For lighting, where `b` is a logarithm and `c` must be positive.
        (Mullit, F32) => op(
            |a: f32, b: f32, c: f32| {
                if b > f32::MIN && c > 0.0 { legacy_product(a, b) } else { f32::MIN }
            },
        ),
        (TrigPreop, F64) => op(two_over_pi),
        _ => match name {
            (stem, F16) => arithmetic::<Half>(stem)?,
            (stem, F32) => arithmetic::<f32>(stem)?,
            (stem, F64) => arithmetic::<f64>(stem)?,
            _ => return None,
        },
    })
}

/// `simd`, but for `f16`, whose conversions no vector unit speeds up.
macro_rules! common {
    ($function:expr) => {
        if const { matches!(T::TYPE, Type::F16) } { op($function) } else { simd($function) }
    };
}

fn arithmetic<T: Float>(stem: Stem) -> Option<Semantics> {
    Some(match stem {
        Add => common!(|a: T, b: T| T::narrow(a.widen() + b.widen())),
        Sub => common!(|a: T, b: T| T::narrow(a.widen() - b.widen())),
        Subrev => op(|a: T, b: T| T::narrow(b.widen() - a.widen())),
        Mul => common!(|a: T, b: T| T::narrow(a.widen() * b.widen())),
        Fma => common!(T::fma),
        Mad => op(unfused::<T>),
        Min => common!(min::<T>),
        Max => common!(max::<T>),
        Min3 => op(|a: T, b: T, c: T| min(min(a, b), c)),
        Max3 => op(|a: T, b: T, c: T| max(max(a, b), c)),
        Minmax => op(|a: T, b: T, c: T| max(min(a, b), c)),
        Maxmin => op(|a: T, b: T, c: T| min(max(a, b), c)),
        Med3 => op(|a: T, b: T, c: T| {
            let unordered = a.unordered() || b.unordered() || c.unordered();
            if unordered { min(min(a, b), c) } else { max(min(a, b), min(max(a, b), c)) }
        }),
        Minimum => op(minimum::<T>),
        Maximum => op(maximum::<T>),
        Minimum3 => op(|a: T, b: T, c: T| minimum(minimum(a, b), c)),
        Maximum3 => op(|a: T, b: T, c: T| maximum(maximum(a, b), c)),
        Minimummaximum => op(|a: T, b: T, c: T| maximum(minimum(a, b), c)),
        Maximumminimum => op(|a: T, b: T, c: T| minimum(maximum(a, b), c)),
        Floor => exact::<T>(f64::floor),
        Ceil => exact::<T>(f64::ceil),
        Trunc => exact::<T>(f64::trunc),
        Rndne => exact::<T>(f64::round_ties_even),
        Fract => op(|a: T| {
            let below_one = T::decode(T::narrow(1.0).encode() - 1);
            minimum(T::narrow(a.widen() - a.widen().floor()), below_one)
        }),
        FrexpMant => op(|a: T| {
            T::decode(split(a).0.encode() | u64::from(a.unordered()) << (T::FRACTION_BITS - 1))
        }),
        Rcp | RcpIflag => approximate::<T>(f64::recip),
        Sqrt => approximate::<T>(f64::sqrt),
        Rsq => approximate::<T>(|a| a.sqrt().recip()),
        Exp => approximate::<T>(f64::exp2),
        Log => approximate::<T>(f64::log2),
        Sin => exact::<T>(|turns| if turns == 0.0 { turns } else { sine(turns % 1.0) }),
        Cos => exact::<T>(|turns| sine(turns % 1.0 + 0.25)),
        _ => return division::define::<T>(stem),
    })
}

/// Zero times anything is +0.
fn legacy_product(a: f32, b: f32) -> f32 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}

/// `a * b + c`. It rounds twice, and flushes subnormals whatever the mode.
fn unfused<T: Float>(a: T, b: T, c: T) -> T {
    let product = T::narrow(a.flushed().widen() * b.flushed().widen()).flushed();
    T::narrow(product.widen() + c.flushed().widen()).flushed()
}

fn exact<T: Float>(function: fn(f64) -> f64) -> Semantics {
    op(move |a: T| T::narrow(function(a.widen())))
}

/// The transcendental unit has no subnormal `f32`, whatever the mode.
fn approximate<T: Float>(function: fn(f64) -> f64) -> Semantics {
    let flush = |value: T| if T::TYPE == Type::F32 { value.flushed() } else { value };
    op(move |a: T| flush(T::narrow(function(flush(a).widen()))))
}

fn sine(turns: f64) -> f64 {
    if turns % 0.5 == 0.0 { 0.0 } else { (turns * TAU).sin() }
}

/// The smaller number: NaN counts as missing, and -0 is below +0.
#[inline(always)]
pub(super) fn min<T: Float>(a: T, b: T) -> T {
    let smaller = if (a < b) | b.unordered() { a } else { b };
    if a == b { T::decode(a.encode() | b.encode()) } else { smaller }
}

#[inline(always)]
pub(super) fn max<T: Float>(a: T, b: T) -> T {
    let larger = if (a > b) | b.unordered() { a } else { b };
    if a == b { T::decode(a.encode() & b.encode()) } else { larger }
}

/// Like [`min`], but NaN spreads.
fn minimum<T: Float>(a: T, b: T) -> T {
    if a.unordered() || b.unordered() { T::narrow(a.widen() + b.widen()) } else { min(a, b) }
}

fn maximum<T: Float>(a: T, b: T) -> T {
    if a.unordered() || b.unordered() { T::narrow(a.widen() + b.widen()) } else { max(a, b) }
}

/// A fraction from 0.5 to 1 and its power of two. Zero, infinity and NaN are their own fraction.
fn split<T: Float>(value: T) -> (T, i32) {
    let wide = value.widen();
    if wide == 0.0 || !wide.is_finite() {
        return (value, 0);
    }
    let boost = if wide.is_subnormal() { 64 } else { 0 };
    let normal = wide * power_of_two(boost);
    let fraction = f64::from_bits(normal.to_bits() & !f64::INFINITY.to_bits() | 0.5_f64.to_bits());
    (T::narrow(fraction), normal.exponent() - 0.5_f64.exponent() - boost)
}

/// `value` times two to the `exponent`, rounded once.
pub(super) fn scale<T: Float>(value: T, exponent: i32) -> T {
    let (fraction, own) = split(value);
    let total = own.saturating_add(exponent).clamp(-1200, 1200);
    // The first product is exact.
    T::narrow(fraction.widen() * power_of_two(total / 2) * power_of_two(total - total / 2))
}

/// 53 bits of 2/π: the `segment`th that matter when the angle `a` is reduced.
fn two_over_pi(a: f64, segment: u32) -> f64 {
    /// The first 1201 bits after the point.
    const BITS: [u64; 19] = [
        0xa2f9_836e_4e44_1529,
        0xfc27_57d1_f534_ddc0,
        0xdb62_9599_3c43_9041,
        0xfe51_63ab_debb_c561,
        0xb724_6e3a_424d_d2e0,
        0x0649_2eea_09d1_921c,
        0xfe1d_eb1c_b129_a73e,
        0xe882_35f5_2ebb_4484,
        0xe99c_7026_b45f_7e41,
        0x3991_d639_8353_39f4,
        0x9c84_5f8b_bdf9_283b,
        0x1ff8_97ff_de05_980f,
        0xef2f_118b_5a0a_6d1f,
        0x6d36_7ecf_27cb_09b7,
        0x4f46_3f66_9e5f_ea2d,
        0x7527_bac7_ebe5_f17b,
        0x3d07_39f7_8a52_92ea,
        0x6bfb_5fb1_1f8d_5d08,
        0x5603_3046_fc7b_0000,
    ];
    let skipped = (segment & 31) as usize * 53 + (a.exponent() - 1077).max(0) as usize;
    let word = |index| u128::from(BITS.get(index).copied().unwrap_or(0));
    let bits = (word(skipped / 64) << 64 | word(skipped / 64 + 1)) << (skipped % 64) >> (128 - 53);
    scale(bits as f64, if a.exponent() >= 1968 { 128 } else { 0 } - 53 - skipped as i32)
}
