//! Comparisons, which give only a flag.

use std::hint::select_unpredictable as select;

use super::{F16, Float, Meaning, Value, everywhere, fast, op};

const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;
const UNORDERED: u8 = 8;

pub(super) fn define(name: &str) -> Option<Meaning> {
    let (predicate, type_name) = name.strip_prefix("cmp_")?.split_once('_')?;
    if predicate == "class" {
        let meaning = match type_name {
            "f16" => op(|a: F16, classes: u16| classes >> class(a) & 1 != 0),
            "f32" => op(|a: f32, classes: u32| classes >> class(a) & 1 != 0),
            "f64" => op(|a: f64, classes: u32| classes >> class(a) & 1 != 0),
            _ => return None,
        };
        return Some(meaning.keeping_subnormals());
    }
    let outcomes = outcomes(predicate)?;
    Some(match type_name {
        "u16" => op(ordered::<u16>(outcomes)),
        "i16" => op(ordered::<i16>(outcomes)),
        "u32" => everywhere(ordered::<u32>(outcomes)),
        "i32" => everywhere(ordered::<i32>(outcomes)),
        "u64" => fast(ordered::<u64>(outcomes)),
        "i64" => fast(ordered::<i64>(outcomes)),
        "f16" => op(partial::<F16>(outcomes)),
        "f32" => fast(partial::<f32>(outcomes)),
        "f64" => fast(partial::<f64>(outcomes)),
        _ => return None,
    })
}

/// The outcomes for which a predicate holds.
fn outcomes(predicate: &str) -> Option<u8> {
    Some(match predicate {
        "f" => 0,
        "lt" => LESS,
        "eq" => EQUAL,
        "le" => LESS | EQUAL,
        "gt" => GREATER,
        "lg" | "ne" => LESS | GREATER,
        "ge" => GREATER | EQUAL,
        "o" => !UNORDERED,
        "u" => UNORDERED,
        "t" | "tru" => !0,
        _ => !outcomes(predicate.strip_prefix('n')?)?,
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
