//! The intrinsic functions of a real number that flang neither expands nor takes from libm.
//!
//! Both kinds are computed in double precision, where a single's results are exact or rounded once.

use libm::{erfc, exp, fma, frexp, scalbn};

/// The model of a real kind.
#[derive(Clone, Copy)]
pub struct Model {
    digits: i32,
    tiny: f64,
}

pub const SINGLE: Model =
    Model { digits: f32::MANTISSA_DIGITS as i32, tiny: f32::MIN_POSITIVE as f64 };
pub const DOUBLE: Model = Model { digits: f64::MANTISSA_DIGITS as i32, tiny: f64::MIN_POSITIVE };

/// `None` for an infinity or NaN.
pub fn exponent(x: f64) -> Option<i32> {
    x.is_finite().then(|| frexp(x).1)
}

pub fn fraction(x: f64) -> f64 {
    if x.is_finite() { frexp(x).0 } else { f64::NAN }
}

pub fn scale(x: f64, power: i64) -> f64 {
    scalbn(x, power.clamp(-9999, 9999) as i32)
}

pub fn spacing(x: f64, model: Model) -> f64 {
    match exponent(x) {
        None => f64::NAN,
        _ if x == 0.0 => model.tiny,
        Some(exponent) => scalbn(1.0, exponent - model.digits).max(model.tiny),
    }
}

pub fn rrspacing(x: f64, model: Model) -> f64 {
    scalbn(fraction(x).abs(), model.digits)
}

/// The remainder with the sign of `by`.
pub fn modulo(value: f64, by: f64) -> f64 {
    match value % by {
        _ if by.is_infinite() => f64::NAN,
        0.0 => 0_f64.copysign(by),
        remainder if (remainder < 0.0) != (by < 0.0) => remainder + by,
        remainder => remainder,
    }
}

/// `exp(x**2) * erfc(x)`.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub fn erfc_scaled(x: f64) -> f64 {
    let square = x * x;
    if x < 25.0 {
        // The exponential would magnify the rounding error of the square.
        let error = if square.is_finite() { fma(x, x, -square) } else { 0.0 };
        exp(square) * (1.0 + error) * erfc(x)
    } else {
        // `erfc` is about to underflow, and the asymptotic series needs few terms.
        let series =
            (1..8).rev().fold(1.0, |rest, n| 1.0 - f64::from(2 * n - 1) / (2.0 * square) * rest);
        series * core::f64::consts::FRAC_2_SQRT_PI / 2.0 / x
    }
}
