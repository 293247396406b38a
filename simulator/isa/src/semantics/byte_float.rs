//! The 8-bit floating-point formats: `fp8` has three bits after the point, and `bf8` two.

use super::half::power_of_two;
use super::{Float, Name, Semantics, Value, Variant, op};
use crate::opcode::Element;
use crate::opcode::Stem::*;
use crate::opcode::Suffix::*;

pub(super) fn define(name: Name, variant: Variant) -> Option<Semantics> {
    let elements = if variant.fnuz {
        [Element::Fp8Fnuz, Element::Bf8Fnuz]
    } else {
        [Element::Fp8, Element::Bf8]
    };
    let [fp8, bf8] = elements.map(ByteFloat::of);
    let format = if matches!(name.1, F32Fp8 | Fp8F32) { fp8 } else { bf8 };
    Some(match name {
        (Cvt, F32Fp8 | F32Bf8) => op(move |a: u32| format.widen(a as u8)),
        (CvtPk, F32Fp8 | F32Bf8) => op(move |a: u16| {
            let [low, high] = a.to_le_bytes().map(|byte| format.widen(byte).encode());
            high << 32 | low
        }),
        (CvtPk, Fp8F32 | Bf8F32) => {
            op(move |a: f32, b: f32| u16::from_le_bytes([a, b].map(|x| format.nearest(x))))
        }
        (CvtSr, Fp8F32 | Bf8F32) => {
            op(move |a: f32, random: u32| u32::from(format.stochastic(a, random)))
        }
        (Dot4, F32Fp8Fp8) => dot([fp8, fp8]),
        (Dot4, F32Fp8Bf8) => dot([fp8, bf8]),
        (Dot4, F32Bf8Fp8) => dot([bf8, fp8]),
        (Dot4, F32Bf8Bf8) => dot([bf8, bf8]),
        _ => return None,
    })
}

fn dot(formats: [ByteFloat; 2]) -> Semantics {
    op(move |a: u32, b: u32, c: f32| {
        let pairs = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
        let products =
            pairs.map(|(a, b)| formats[0].widen(a).widen() * formats[1].widen(b).widen());
        (products.sum::<f64>() + c.widen()) as f32
    })
}

#[derive(Clone, Copy)]
pub(super) struct ByteFloat {
    fraction_bits: i32,
    bias: i32,
    /// The bits of the largest finite value. The next are infinity or NaN.
    largest: u8,
    infinity: Option<u8>,
}

/// It is the only NaN of the formats that have no negative zero.
const SIGN: u8 = 0x80;

impl ByteFloat {
    pub fn of(element: Element) -> Self {
        let (fraction_bits, bias, largest, infinity) = match element {
            Element::Fp8 => (3, 7, 0x7e, None),
            Element::Bf8 => (2, 15, 0x7b, Some(0x7c)),
            Element::Fp8Fnuz => (3, 8, 0x7f, None),
            Element::Bf8Fnuz => (2, 16, 0x7f, None),
            _ => unreachable!("{element:?} is no 8-bit float"),
        };
        Self { fraction_bits, bias, largest, infinity }
    }

    fn has_negative_zero(self) -> bool {
        self.largest != !SIGN
    }

    pub fn widen(self, byte: u8) -> f32 {
        let (bits, one) = (i32::from(byte & !SIGN), 1 << self.fraction_bits);
        let magnitude = match byte & !SIGN {
            _ if byte == SIGN && !self.has_negative_zero() => f32::NAN,
            special if Some(special) == self.infinity => f32::INFINITY,
            special if special > self.largest => f32::NAN,
            _ => {
                let exponent = (bits / one).max(1);
                let significand = f64::from(bits - (exponent - 1) * one);
                (significand * power_of_two(exponent - self.bias - self.fraction_bits)) as f32
            }
        };
        if byte & SIGN == 0 { magnitude } else { -magnitude }
    }

    /// Rounds to the nearest value, and ties to even.
    pub fn nearest(self, value: f32) -> u8 {
        self.narrow(value, f64::round_ties_even)
    }

    /// Adds the top of `random` to the bits that are dropped, and rounds towards zero.
    pub fn stochastic(self, value: f32, random: u32) -> u8 {
        let dropped = f32::FRACTION_BITS as i32 - self.fraction_bits;
        let fraction = f64::from(random >> (32 - dropped)) * power_of_two(-dropped);
        self.narrow(value, |units| (units + fraction).floor())
    }

    /// What is too large becomes infinity, or NaN where there is none.
    fn narrow(self, value: f32, round: impl Fn(f64) -> f64) -> u8 {
        let exponent = (value.exponent() - f32::BIAS).max(1 - self.bias);
        let units = round(value.abs().widen() * power_of_two(self.fraction_bits - exponent));
        let bits = units + f64::from((exponent + self.bias - 1) << self.fraction_bits);
        let sign = if value.is_sign_negative() { SIGN } else { 0 };
        match self.infinity {
            _ if bits == 0.0 && !self.has_negative_zero() => 0,
            _ if bits <= self.largest.into() => sign | bits as u8,
            Some(infinity) if !value.is_nan() => sign | infinity,
            _ if self.has_negative_zero() => sign | !SIGN,
            _ => SIGN,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_survive_widening_and_halfway_points_round_to_even() {
        for (element, least, largest, too_large) in [
            (Element::Fp8, -9, 448.0, 0x7f),
            (Element::Bf8, -16, 57344.0, 0x7c),
            (Element::Fp8Fnuz, -10, 240.0, 0x80),
            (Element::Bf8Fnuz, -17, 57344.0, 0x80),
        ] {
            let format = ByteFloat::of(element);
            assert_eq!(format.widen(1).widen(), power_of_two(least));
            assert_eq!(format.widen(format.largest | SIGN), -largest);
            for bits in 1..format.largest {
                let value = format.widen(bits);
                let halfway = value.midpoint(format.widen(bits + 1));
                let rounded = [value, halfway.next_down(), halfway, halfway.next_up(), -value]
                    .map(|x| format.nearest(x));
                assert_eq!(rounded, [bits, bits, bits + (bits & 1), bits + 1, bits | SIGN]);
                let drawn = [0x7fff_ffff, 0x8000_0000].map(|it| format.stochastic(halfway, it));
                assert_eq!(drawn, [bits, bits + 1]);
            }
            assert_eq!([2.0 * largest, f32::INFINITY].map(|x| format.nearest(x)), [too_large; 2]);
            assert!(format.widen(format.nearest(f32::NAN)).is_nan());
            assert_eq!(format.widen(format.nearest(-1e-30)), 0.0);
        }
    }
}
