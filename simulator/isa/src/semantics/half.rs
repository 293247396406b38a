//! The 16-bit floating-point formats.

use std::cmp::Ordering;

use super::{Float, Type, Value};

/// IEEE 754 binary16.
#[derive(Clone, Copy, Debug)]
pub struct Half(pub u16);

const INFINITY: u16 = 0x7c00;

/// Two to a power that a normal `f64` holds.
pub(super) fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + f64::BIAS) as u64) << f64::FRACTION_BITS)
}

impl Half {
    /// Rounds towards zero.
    pub(super) fn truncating(value: f32) -> Self {
        let nearest = Self::narrow(value.into());
        if nearest.widen().abs() > value.abs().into() { Self(nearest.0 - 1) } else { nearest }
    }
}

impl Value for Half {
    const TYPE: Type = Type::F16;
    fn decode(bits: u64) -> Self {
        Self(bits as u16)
    }
    fn encode(self) -> u64 {
        self.0.into()
    }
}

impl Float for Half {
    const FRACTION_BITS: u32 = 10;
    const BIAS: i32 = 15;

    fn widen(self) -> f64 {
        let fraction = self.0 & 0x3ff;
        let magnitude = match self.exponent() {
            0 => f64::from(fraction) * power_of_two(-24),
            31 if fraction == 0 => f64::INFINITY,
            31 => f64::from_bits(f64::NAN.to_bits() | u64::from(fraction) << 42),
            exponent => f64::from(fraction | 0x400) * power_of_two(exponent - 25),
        };
        if self.0 >> 15 == 0 { magnitude } else { -magnitude }
    }

    fn narrow(value: f64) -> Self {
        let magnitude = if value.is_nan() {
            INFINITY | 0x200 | (value.to_bits() >> 42) as u16 & 0x3ff
        } else {
            // The leading one, and a carry out of the fraction, each add one to the exponent field.
            let exponent = (value.exponent() - f64::BIAS).clamp(-14, 16);
            let significand = (value.abs() * power_of_two(10 - exponent)).round_ties_even() as u16;
            significand.saturating_add(((exponent + 14) as u16) << 10).min(INFINITY)
        };
        Self(magnitude | u16::from(value.is_sign_negative()) << 15)
    }

    fn fma(self, b: Self, c: Self) -> Self {
        Self::narrow(self.widen() * b.widen() + c.widen())
    }
}

impl PartialEq for Half {
    fn eq(&self, other: &Self) -> bool {
        self.widen() == other.widen()
    }
}

impl PartialOrd for Half {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.widen().partial_cmp(&other.widen())
    }
}

pub(super) fn from_bfloat(bits: u16) -> f32 {
    f32::from_bits(u32::from(bits) << 16)
}

/// Rounds to the nearest bfloat16, and ties to even.
pub(super) fn to_bfloat(value: f32) -> u16 {
    let bits = value.to_bits();
    (if value.is_nan() { bits | 1 << 22 } else { bits + 0x7fff + (bits >> 16 & 1) } >> 16) as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_survive_widening_and_halfway_points_round_to_even() {
        assert_eq!(
            [Half(1), Half(0x3c00), Half(0xfbff)].map(Half::widen),
            [power_of_two(-24), 1.0, -65504.0]
        );
        for bits in 0..INFINITY {
            let value = Half(bits).widen();
            let halfway = value.midpoint(Half(bits + 1).widen().min(65536.0));
            let rounded = [value, halfway.next_down(), halfway, halfway.next_up(), -value]
                .map(|x| Half::narrow(x).0);
            assert_eq!(rounded, [bits, bits, bits + (bits & 1), bits + 1, bits | 0x8000]);
        }
        assert_eq!(Half::narrow(1e300).0, INFINITY);
        assert_eq!(Half::truncating(1e30).0, INFINITY - 1);
        assert!(Half::narrow(f64::NAN).widen().is_nan());
    }
}
