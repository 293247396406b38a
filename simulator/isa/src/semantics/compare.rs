//! Comparisons, which give only a flag.

use std::hint::select_unpredictable as select;

use super::{Float, Half, Name, Semantics, Value, op, simd, simd_and_scalar};
use crate::opcode::Stem::{self, *};
use crate::opcode::Suffix::*;

const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;
const UNORDERED: u8 = 8;

pub(super) fn define(name: Name) -> Option<Semantics> {
    let (predicate, suffix) = name;
    if predicate == CmpClass {
        let semantics = match suffix {
            F16 => op(|a: Half, classes: u16| classes >> class(a) & 1 != 0),
            F32 => op(|a: f32, classes: u32| classes >> class(a) & 1 != 0),
            F64 => op(|a: f64, classes: u32| classes >> class(a) & 1 != 0),
            _ => return None,
        };
        return Some(semantics.keeping_subnormals());
    }
    let outcomes = outcomes(predicate)?;
    Some(match suffix {
        U16 => op(ordered::<u16>(outcomes)),
        I16 => op(ordered::<i16>(outcomes)),
        U32 => simd_and_scalar(ordered::<u32>(outcomes)),
        I32 => simd_and_scalar(ordered::<i32>(outcomes)),
        U64 => simd(ordered::<u64>(outcomes)),
        I64 => simd(ordered::<i64>(outcomes)),
        F16 => op(partial::<Half>(outcomes)),
        F32 => simd(partial::<f32>(outcomes)),
        F64 => simd(partial::<f64>(outcomes)),
        _ => return None,
    })
}

/// The outcomes for which a predicate holds.
fn outcomes(predicate: Stem) -> Option<u8> {
    Some(match predicate {
        CmpF => 0,
        CmpLt => LESS,
        CmpEq => EQUAL,
        CmpLe => LESS | EQUAL,
        CmpGt => GREATER,
        CmpLg | CmpNe => LESS | GREATER,
        CmpGe => GREATER | EQUAL,
        CmpO => !UNORDERED,
        CmpU => UNORDERED,
        CmpNlt => !LESS,
        CmpNeq => !EQUAL,
        CmpNle => !(LESS | EQUAL),
        CmpNgt => !GREATER,
        CmpNlg => !(LESS | GREATER),
        CmpNge => !(GREATER | EQUAL),
        CmpT | CmpTru => !0,
        _ => return None,
    })
}

fn ordered<T: Value + Ord>(outcomes: u8) -> impl Fn(T, T) -> bool + Copy {
    let [less, equal, greater] = masks(outcomes);
    move |a, b| select(a < b, less, select(a > b, greater, equal)) < 0
}

fn partial<T: Float>(outcomes: u8) -> impl Fn(T, T) -> bool + Copy {
    let [less, equal, greater, unordered] = masks(outcomes);
    move |a, b| select(a < b, less, select(a > b, greater, select(a == b, equal, unordered))) < 0
}

/// All ones for each outcome that is wanted. Selecting among these vectorises better than logic on
/// `bool`s.
fn masks<const N: usize>(outcomes: u8) -> [i32; N] {
    std::array::from_fn(|outcome| -i32::from(outcomes >> outcome & 1))
}

/// From 0: signalling NaN, quiet NaN, then from -∞ through normal, subnormal and both zeros to +∞.
fn class<T: Float>(value: T) -> u32 {
    let rank = match value.widen().abs() {
        _ if value.unordered() => return (value.encode() >> (T::FRACTION_BITS - 1)) as u32 & 1,
        0.0 => 0,
        f64::INFINITY => 3,
        _ => 1 + u32::from(value.exponent() != 0),
    };
    if value.encode() & T::SIGN == 0 { 6 + rank } else { 5 - rank }
}
