//! The conversions `%f`, `%e`, `%g` and `%a`.

use super::decimal::Decimal;
use super::{Directive, Window, digit_count};

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;

pub fn write(out: &mut Window, directive: &Directive, value: f64) {
    let sign = directive.sign(value.is_sign_negative());
    let biased = (value.abs().to_bits() >> FRACTION_BITS) as i32;
    let mantissa =
        value.to_bits() & ((1 << FRACTION_BITS) - 1) | u64::from(biased != 0) << FRACTION_BITS;
    // The value is `mantissa / 2^FRACTION_BITS * 2^exponent`.
    let exponent = if mantissa == 0 { 0 } else { biased.max(1) - 1023 };

    let padding = if !value.is_finite() {
        let padding = directive.begin(out, sign, b"", false, 3);
        for letter in if value.is_nan() { b"nan" } else { b"inf" } {
            out.push(in_case(directive, *letter));
        }
        padding
    } else if directive.conversion.eq_ignore_ascii_case(&b'a') {
        hexadecimal(out, directive, sign, mantissa, exponent)
    } else {
        let mut digits = Decimal::ZERO;
        digits.load(mantissa, exponent - FRACTION_BITS as i32);
        decimal(out, directive, sign, &mut digits)
    };
    out.repeat(b' ', padding);
}

/// Writes `%f`, `%e` or `%g`, and says how many spaces must follow.
fn decimal(
    out: &mut Window,
    directive: &Directive,
    sign: Option<u8>,
    digits: &mut Decimal,
) -> usize {
    let style = directive.conversion.to_ascii_lowercase();
    let precision = i64::from(directive.precision.unwrap_or(6));
    let precision = if style == b'g' { precision.max(1) - 1 } else { precision };
    let last_power =
        |digits: &Decimal| if style == b'f' { -precision } else { digits.magnitude() - precision };
    digits.round(last_power(digits));

    // Rounding may have carried into a new first digit, so these come after it.
    let (magnitude, mut last) = (digits.magnitude(), last_power(digits));
    let is_scientific = style == b'e' || style == b'g' && !(-4..=precision).contains(&magnitude);
    let units = if is_scientific { magnitude } else { 0 };
    let first = magnitude.max(units);
    if style == b'g' && !directive.alternate {
        last = digits.last_nonzero(last, units);
    }
    let has_point = last < units || directive.alternate;
    let exponent = is_scientific.then(|| Exponent::new(in_case(directive, b'e'), magnitude, 2));

    let len = (first - last + 1) as usize
        + usize::from(has_point)
        + exponent.as_ref().map_or(0, Exponent::len);
    let padding = directive.begin(out, sign, b"", true, len);
    for power in (last..first + 1).rev() {
        out.push(b'0' + digits.digit(power));
        if power == units && has_point {
            out.push(b'.');
        }
    }
    if let Some(exponent) = exponent {
        exponent.write(out);
    }
    padding
}

/// Writes `%a`, and says how many spaces must follow.
fn hexadecimal(
    out: &mut Window,
    directive: &Directive,
    sign: Option<u8>,
    mantissa: u64,
    exponent: i32,
) -> usize {
    const FRACTION_DIGITS: u32 = FRACTION_BITS / 4;
    let precision = directive
        .precision
        .unwrap_or(FRACTION_DIGITS.saturating_sub(mantissa.trailing_zeros() / 4));
    let kept = precision.min(FRACTION_DIGITS);
    let dropped_bits = 4 * (FRACTION_DIGITS - kept);
    // To nearest, ties to even: add just under a half, or a half if the last kept bit is odd.
    let odd = mantissa >> dropped_bits & 1;
    let rounded = (mantissa + ((1 << dropped_bits) - 1 + odd) / 2) >> dropped_bits;
    let has_point = precision > 0 || directive.alternate;
    let exponent = Exponent::new(in_case(directive, b'p'), exponent.into(), 1);
    let upper_case = directive.conversion.is_ascii_uppercase();

    let len = 1 + usize::from(has_point) + precision as usize + exponent.len();
    let padding = directive.begin(out, sign, if upper_case { b"0X" } else { b"0x" }, true, len);
    out.push(b'0' + (rounded >> (4 * kept)) as u8);
    if has_point {
        out.push(b'.');
    }
    out.number(rounded, 16, kept as usize, upper_case);
    out.repeat(b'0', (precision - kept) as usize);
    exponent.write(out);
    padding
}

/// A lower-case letter in the case of the conversion.
fn in_case(directive: &Directive, letter: u8) -> u8 {
    if directive.conversion.is_ascii_uppercase() { letter.to_ascii_uppercase() } else { letter }
}

/// The end of `1e+05` or `0x1p-3`.
struct Exponent {
    letter: u8,
    value: i64,
    digits: usize,
}

impl Exponent {
    fn new(letter: u8, value: i64, min_digits: usize) -> Self {
        Self { letter, value, digits: digit_count(value.unsigned_abs(), 10).max(min_digits) }
    }

    fn len(&self) -> usize {
        2 + self.digits
    }

    fn write(&self, out: &mut Window) {
        out.push(self.letter);
        out.push(if self.value < 0 { b'-' } else { b'+' });
        out.number(self.value.unsigned_abs(), 10, self.digits, false);
    }
}
