//! Arithmetic that rounds other than to nearest. The host has no portable way to do that, and kernels rarely
//! ask, so it is done in software.
//!
//! The operations that are not here are exact, or approximate, or always round in one way.

use rustc_apfloat::ieee::{Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert, Round};

use super::{Inputs, Name, Semantics, Type};
use crate::opcode::Stem::{self, *};
use crate::opcode::Suffix::*;

/// An operation on one lane, in any direction.
pub(super) type Directed = fn(&Inputs, Round) -> u64;

/// The direction in which a `MODE` register has results of this type rounded.
fn direction(mode: u32, kind: Type) -> Round {
    let directions =
        [Round::NearestTiesToEven, Round::TowardPositive, Round::TowardNegative, Round::TowardZero];
    let shift = if matches!(kind, Type::F16 | Type::F64) { 2 } else { 0 };
    directions[mode as usize >> shift & 3]
}

impl Semantics {
    /// What one lane gives under a `MODE` register, unless that is what [`apply`](Self::apply) gives.
    pub fn rounded_by(&self, mode: u32) -> Option<impl Fn(&Inputs) -> (u64, bool) + use<>> {
        // A conversion from `f64` follows the bits of `f64`.
        let round =
            direction(mode, if self.sources[0] == Type::F64 { Type::F64 } else { self.result });
        let directed = self.directed.filter(|_| round != Round::NearestTiesToEven)?;
        Some(move |inputs: &Inputs| (directed(inputs, round), false))
    }
}

/// An `f32` as an `f16`, rounded as a `MODE` register says.
pub fn to_half(bits: u64, mode: u32) -> u64 {
    convert::<Single, Half>(bits, direction(mode, Type::F16))
}

pub(super) fn define(name: Name) -> Option<Directed> {
    Some(match name {
        (Cvt, F32I32) => |it, round| from_integer::<Single>((it.values[0] as i32).into(), round),
        (Cvt, F32U32) => |it, round| from_integer::<Single>((it.values[0] as u32).into(), round),
        (Cvt, F16I16) => |it, round| from_integer::<Half>((it.values[0] as i16).into(), round),
        (Cvt, F16U16) => |it, round| from_integer::<Half>((it.values[0] as u16).into(), round),
        (Cvt, F32F64) => |it, round| convert::<Double, Single>(it.values[0], round),
        (Cvt, F16F32) => |it, round| convert::<Single, Half>(it.values[0], round),
        (stem, F16) => arithmetic::<Half>(stem)?,
        (stem, F32) => arithmetic::<Single>(stem)?,
        (stem, F64) => arithmetic::<Double>(stem)?,
        _ => return None,
    })
}

fn arithmetic<T: Float>(stem: Stem) -> Option<Directed> {
    /// The closure takes the sources as numbers, and the direction.
    macro_rules! directed {
        ($function:expr) => {
            |inputs, round| {
                let function: fn([T; 3], Round) -> T = $function;
                function(inputs.values.map(decode), round).to_bits() as u64
            }
        };
    }
    Some(match stem {
        Add => directed!(|[a, b, _], round| a.add_r(b, round).value),
        Sub => directed!(|[a, b, _], round| a.sub_r(b, round).value),
        Subrev => directed!(|[a, b, _], round| b.sub_r(a, round).value),
        Mul => directed!(|[a, b, _], round| a.mul_r(b, round).value),
        Fma => directed!(|[a, b, c], round| a.mul_add_r(b, c, round).value),
        Mad => directed!(unfused),
        MulLegacy => directed!(|sources, round| {
            let [a, b, _] = legacy(sources);
            a.mul_r(b, round).value
        }),
        FmaLegacy => directed!(|sources, round| {
            let [a, b, c] = legacy(sources);
            a.mul_add_r(b, c, round).value
        }),
        MadLegacy => directed!(|sources, round| unfused(legacy(sources.map(flushed)), round)),
        Fract => directed!(|[a, ..], round| {
            let floor = a.round_to_integral(Round::TowardNegative).value;
            a.sub_r(floor, round).value.minimum(T::from_u128(1).value.next_down().value)
        }),
        Ldexp => |inputs, round| {
            let [value, exponent, _] = inputs.values;
            let exponent = if T::BITS == 16 { (exponent as i16).into() } else { exponent as i32 };
            decode::<T>(value).scalbn_r(exponent, round).to_bits() as u64
        },
        // Rounding twice in one direction is rounding once.
        DivFmas => |inputs, round| {
            let [a, b, quotient] = inputs.values.map(decode::<T>);
            let step = if quotient.ilogb() > 0 { 2 } else { -2 } * T::BITS as i32;
            let sum = a.mul_add_r(b, quotient, round).value;
            sum.scalbn_r(if inputs.flag { step } else { 0 }, round).to_bits() as u64
        },
        _ => return None,
    })
}

fn decode<T: Float>(bits: u64) -> T {
    T::from_bits((bits & u64::MAX >> (64 - T::BITS)).into())
}

fn convert<From: FloatConvert<To>, To: Float>(bits: u64, round: Round) -> u64 {
    decode::<From>(bits).convert_r(round, &mut false).value.to_bits() as u64
}

fn from_integer<T: Float>(value: i128, round: Round) -> u64 {
    T::from_i128_r(value, round).value.to_bits() as u64
}

fn flushed<T: Float>(value: T) -> T {
    if value.is_denormal() { T::ZERO.copy_sign(value) } else { value }
}

fn unfused<T: Float>(sources: [T; 3], round: Round) -> T {
    let [a, b, c] = sources.map(flushed);
    flushed(flushed(a.mul_r(b, round).value).add_r(c, round).value)
}

/// Zero times anything is +0.
fn legacy<T: Float>([a, b, c]: [T; 3]) -> [T; 3] {
    if a.is_zero() || b.is_zero() { [T::ZERO, T::ZERO, c] } else { [a, b, c] }
}
