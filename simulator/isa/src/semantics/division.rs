//! The three helpers around the Newton iteration that compilers emit for a correctly rounded
//! quotient.

use super::float::scale;
use super::{Float, Semantics, Type, op};
use crate::opcode::Stem::{self, *};

pub(super) fn define<T: Float>(stem: Stem) -> Option<Semantics> {
    Some(match stem {
        DivScale => op(prescale::<T>),
        DivFmas => op(last_step::<T>).keeping_subnormals(),
        DivFixup => op(fix_up::<T>),
        _ => return None,
    })
}

/// The power of two by which operands are scaled.
fn step<T: Float>() -> i32 {
    if T::TYPE == Type::F64 { 128 } else { 64 }
}

/// Scales `value`, which is one of the other two, so that the iteration meets neither subnormals
/// nor overflow. The flag says that only one of them is scaled, and so the quotient too.
fn prescale<T: Float>(value: T, denominator: T, numerator: T) -> (T, bool) {
    let step = step::<T>();
    let both = |exponent| (scale(value, exponent), false);
    let only =
        |which: T, exponent| (if value == which { scale(value, exponent) } else { value }, true);
    let tiny_reciprocal =
        denominator.widen().recip().abs() < T::decode(1 << T::FRACTION_BITS).widen();
    let (gap, far) = (numerator.exponent() - denominator.exponent(), (T::BIAS + 1) * 3 / 4);
    let tiny_quotient = gap <= -far;
    if numerator.widen() == 0.0 || denominator.widen() == 0.0 {
        (T::narrow(f64::NAN), gap.abs() >= far)
    } else if gap >= far {
        only(denominator, step)
    } else if denominator.exponent() == 0 {
        both(step)
    } else if tiny_reciprocal {
        if tiny_quotient { only(denominator, -step) } else { both(-step) }
    } else if tiny_quotient {
        only(numerator, step)
    } else if numerator.exponent() <= T::FRACTION_BITS as i32 + 1 {
        both(step)
    } else {
        (value, false)
    }
}

/// A fused multiply-add that also undoes the scaling of the quotient, still with one rounding.
fn last_step<T: Float>(a: T, b: T, quotient: T, scaled: bool) -> T {
    let sum = a.fma(b, quotient);
    if !scaled {
        return sum;
    }
    if quotient.exponent() > T::BIAS {
        return scale(sum, step::<T>());
    }
    // The result may be subnormal. If `sum` is halfway between two such, what its own rounding lost
    // breaks the tie.
    let result = scale(sum, -step::<T>());
    let lost_second = sum.widen() - scale(result, step::<T>()).widen();
    let lost_first = a.widen().mul_add(b.widen(), quotient.widen() - sum.widen());
    let tie = lost_second.abs() == scale(T::decode(1), step::<T>() - 1).widen();
    if tie && lost_first != 0.0 && (lost_first < 0.0) == (lost_second < 0.0) {
        T::narrow(result.widen() + T::decode(1).widen().copysign(lost_second))
    } else {
        result
    }
}

/// Gives the quotient its sign, and replaces it where the operands are special or it is out of
/// range.
fn fix_up<T: Float>(quotient: T, denominator: T, numerator: T) -> T {
    let ordinary = |value: T| value.widen().is_finite() && value.widen() != 0.0;
    if !ordinary(numerator) || !ordinary(denominator) {
        return T::narrow(numerator.widen() / denominator.widen());
    }
    let magnitude =
        if numerator.exponent() - denominator.exponent() < -(T::BIAS + T::FRACTION_BITS as i32) {
            0.0
        } else if quotient.unordered() {
            f64::INFINITY
        } else {
            quotient.widen().abs()
        };
    T::narrow(magnitude * numerator.widen().signum() * denominator.widen().signum())
}
