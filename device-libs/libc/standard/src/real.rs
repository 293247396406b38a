//! Reads floating-point numbers, correctly rounded, for `strtod` and `scanf`. `core` converts the decimal ones.

use crate::input::{Input, Number, Source};
use crate::integer::{self, Syntax};

/// No number that lies halfway between two doubles has more significant digits.
const DIGITS: usize = 768;
/// Any larger exponent overflows or underflows, whatever the digits are.
const FAR: i64 = 9999;

/// `float` or `double`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Format {
    fraction_bits: u32,
    exponent_bits: u32,
}

impl Format {
    /// `float`.
    pub const SINGLE: Self = Self { fraction_bits: 23, exponent_bits: 8 };
    /// `double`.
    pub const DOUBLE: Self = Self { fraction_bits: 52, exponent_bits: 11 };

    fn infinity(self) -> u64 {
        ((1 << self.exponent_bits) - 1) << self.fraction_bits
    }

    fn is_tiny(self, bits: u64) -> bool {
        bits >> self.fraction_bits == 0
    }

    /// The quiet NaN that `nan` gives for the text at `input`, which is taken as far as it could be a tag.
    #[inline(never)]
    #[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:noinline norecurse optsize"))]
    pub fn tagged_nan(self, input: &mut Input<impl Source>) -> u64 {
        let is_in_tag = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        let syntax = Syntax { base: 0, is_signed: false, has_binary: false };
        let starts_with_digit = input.source.peek().is_some_and(|byte| byte.is_ascii_digit());
        let number = if starts_with_digit { integer::read(input, syntax) } else { None };
        while input.take_if(is_in_tag).is_some() {}
        let payload = number.filter(|it| it.end == input.taken).map_or(0, |it| it.bits);
        let quiet = 1 << (self.fraction_bits - 1);
        self.infinity() | quiet | payload & (quiet - 1)
    }
}

/// A number, and whether `scanf` accepts what was taken after its end.
pub type Real = (Number, bool);

/// Reads a sign and a decimal or hexadecimal number, an infinity or a NaN, if there is one.
#[inline(always)]
pub fn read(input: &mut Input<impl Source>, format: Format) -> Option<Real> {
    let sign = u64::from(input.sign()) << (format.fraction_bits + format.exponent_bits);
    let (mut number, is_whole) = unsigned(input, format)?;
    number.bits |= sign;
    Some((number, is_whole))
}

#[inline(never)]
#[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:noinline norecurse optsize"))]
fn unsigned(input: &mut Input<impl Source>, format: Format) -> Option<Real> {
    let exact = |bits, end| Number { bits, end, is_out_of_range: false };
    if input.take(b'i') {
        let short = input.take_word(b"nf").then_some(input.taken)?;
        let end = if input.take_word(b"inity") { input.taken } else { short };
        return Some((exact(format.infinity(), end), end == input.taken));
    }
    if input.take(b'n') {
        let short = input.take_word(b"an").then_some(input.taken)?;
        let tagged = input.take(b'(').then(|| format.tagged_nan(input));
        let plain = exact(format.infinity() | 1 << (format.fraction_bits - 1), short);
        let number = tagged.filter(|_| input.take(b')')).map_or(plain, |it| exact(it, input.taken));
        return Some((number, number.end == input.taken));
    }
    let zero = input.take(b'0').then_some(exact(0, input.taken));
    if zero.is_some() && input.take(b'x') {
        return hexadecimal(input, format).map(|it| (it, true)).or(zero.map(|it| (it, false)));
    }
    decimal(input, format, zero.is_some()).map(|it| (it, true))
}

/// Where digits end, with their exponent.
struct Scale {
    end: usize,
    /// The number is the digits that were kept, times the base to this power.
    places: i64,
    exponent: i64,
    /// Whether a digit that was not kept is not zero.
    is_cut: bool,
}

/// Offers each digit from the first that is not zero to `keep`, which says whether it had room.
#[inline(always)]
fn digits(
    input: &mut Input<impl Source>,
    (base, exponent_letter): (u32, u8),
    mut has_digit: bool,
    mut keep: impl FnMut(u32) -> bool,
) -> Option<Scale> {
    let (mut places, mut is_cut, mut has_begun, mut is_fraction) = (0, false, false, false);
    loop {
        if let Some(digit) = input.digit(base) {
            has_digit = true;
            has_begun |= digit != 0;
            let is_dropped = has_begun && !keep(digit);
            is_cut |= is_dropped && digit != 0;
            places += i64::from(is_dropped) - i64::from(is_fraction);
        } else if !is_fraction && input.take(b'.') {
            is_fraction = true;
        } else {
            break;
        }
    }
    let mut scale = Scale { end: has_digit.then_some(input.taken)?, places, exponent: 0, is_cut };
    if input.take(exponent_letter) {
        let sign = if input.sign() { -1 } else { 1 };
        while let Some(digit) = input.digit(10) {
            // No text has as many places as this.
            const HUGE: i64 = 1 << 56;
            scale.exponent = (scale.exponent * 10 + sign * i64::from(digit)).clamp(-HUGE, HUGE);
            scale.end = input.taken;
        }
    }
    Some(scale)
}

#[inline(always)]
fn decimal(input: &mut Input<impl Source>, format: Format, has_digit: bool) -> Option<Number> {
    let (mut text, mut len) = ([0; DIGITS + "1e-9999".len()], 0);
    let scale = digits(input, (10, b'e'), has_digit, |digit| {
        let has_room = len < DIGITS;
        if has_room {
            text[len] = b'0' + digit as u8;
            len += 1;
        }
        has_room
    })?;
    if len == 0 {
        return Some(Number { bits: 0, end: scale.end, is_out_of_range: false });
    }
    // One more digit stands for all that were dropped.
    let exponent = (scale.places + scale.exponent - i64::from(scale.is_cut)).clamp(-FAR, FAR);
    let mut buffer = itoa::Buffer::new();
    let rest = scale.is_cut.then_some(b'1').into_iter().chain([b'e']);
    for byte in rest.chain(buffer.format(exponent as i16).bytes()) {
        *text.get_mut(len)? = byte;
        len += 1;
    }
    // SAFETY: it is ASCII.
    let text = unsafe { str::from_utf8_unchecked(text.get(..len)?) };
    let bits = match format {
        Format::SINGLE => parse::<f32>(text)?.to_bits().into(),
        _ => parse::<f64>(text)?.to_bits(),
    };
    let is_out_of_range = bits == format.infinity() || format.is_tiny(bits);
    Some(Number { bits, end: scale.end, is_out_of_range })
}

#[inline(never)]
#[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:noinline norecurse optsize"))]
fn parse<F: core::str::FromStr>(text: &str) -> Option<F> {
    text.parse().ok()
}

#[inline(always)]
fn hexadecimal(input: &mut Input<impl Source>, format: Format) -> Option<Number> {
    let mut mantissa = 0_u64;
    let scale = digits(input, (16, b'p'), false, |digit| {
        let has_room = mantissa >> 60 == 0;
        if has_room {
            mantissa = mantissa << 4 | u64::from(digit);
        }
        has_room
    })?;
    if mantissa == 0 {
        return Some(Number { bits: 0, end: scale.end, is_out_of_range: false });
    }
    let zeros = mantissa.leading_zeros();
    let mantissa = u128::from(mantissa << zeros | u64::from(scale.is_cut));
    let bias = (1 << (format.exponent_bits - 1)) - 1;
    let biased =
        (4 * scale.places + scale.exponent + i64::from(63 - zeros) + bias).min(2 * bias + 1);
    // A subnormal number keeps fewer bits.
    let dropped = 63 - format.fraction_bits + (1 - biased).clamp(0, 64) as u32;
    let (kept, rest, half) =
        ((mantissa >> dropped) as u64, mantissa & ((1 << dropped) - 1), 1 << (dropped - 1));
    let rounded = kept + u64::from(rest > half || rest == half && kept & 1 == 1);
    // The leading bit, and any carry, add to the exponent.
    let bits = ((biased.max(1) as u64 - 1) << format.fraction_bits) + rounded;
    let bits = bits.min(format.infinity());
    let is_out_of_range = bits == format.infinity() || format.is_tiny(bits) && rest != 0;
    Some(Number { bits, end: scale.end, is_out_of_range })
}
