//! List-directed output, `print *`, with each item spelt as flang's host runtime spells it.

/// The most characters in a line.
const LINE: usize = 79;

/// A real kind.
pub trait Real: ryu::Float + Into<f64> {
    /// The most digits that may stand before the point.
    const WHOLE_DIGITS: i32;
}

impl Real for f32 {
    const WHOLE_DIGITS: i32 = Self::DIGITS as i32;
}

impl Real for f64 {
    const WHOLE_DIGITS: i32 = Self::DIGITS as i32;
}

/// Text of at most a line and its end.
struct Text {
    bytes: [u8; LINE + 1],
    len: usize,
}

impl Text {
    const EMPTY: Self = Self { bytes: [0; LINE + 1], len: 0 };

    #[inline(never)]
    #[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:noinline norecurse"))]
    fn add(&mut self, text: &[u8]) {
        self.bytes[self.len..][..text.len()].copy_from_slice(text);
        self.len += text.len();
    }

    fn get(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    /// Adds the fewest digits that read back as `value`, like `-.5`, `10.` or `1.5E-10`.
    #[inline(never)]
    #[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:noinline norecurse"))]
    fn add_real<R: Real>(&mut self, value: R) {
        let wide: f64 = value.into();
        if wide.is_sign_negative() && !wide.is_nan() {
            self.add(b"-");
        }
        match wide {
            0.0 => self.add(b"0."),
            _ if wide.is_nan() => self.add(b"NaN"),
            _ if wide.is_infinite() => self.add(b"Inf"),
            _ => {
                self.add_digits(ryu::Buffer::new().format_finite(value).as_bytes(), R::WHOLE_DIGITS)
            }
        }
    }

    /// Respells the magnitude of a number like `-0.05`, `100.0` or `1.5e-10`.
    #[inline(never)]
    #[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:noinline norecurse"))]
    fn add_digits(&mut self, number: &[u8], whole_digits: i32) {
        let (mantissa, exponent) =
            number.split_at(number.iter().position(|&byte| byte == b'e').unwrap_or(number.len()));
        let numerals =
            |text: &[u8]| text.iter().filter(|byte| byte.is_ascii_digit()).count() as i32;
        let power = exponent.iter().filter(|byte| byte.is_ascii_digit());
        let power = power.fold(0, |power, digit| 10 * power + i32::from(digit - b'0'));
        let is_significant = |byte: &u8| matches!(byte, b'1'..=b'9');
        let first = mantissa.iter().position(is_significant).unwrap_or(0);
        let last = mantissa.iter().rposition(is_significant).unwrap_or(0);
        let point = mantissa.iter().position(|&byte| byte == b'.').unwrap_or(mantissa.len());
        // The value is 0.ddd times ten to this.
        let magnitude = numerals(&mantissa[..point]) - numerals(&mantissa[..first])
            + if exponent.starts_with(b"e-") { -power } else { power };

        let is_fixed = (0..=whole_digits).contains(&magnitude);
        let mut digits = mantissa[first..=last].iter().filter(|byte| byte.is_ascii_digit());
        for _ in 0..if is_fixed { magnitude } else { 1 } {
            self.add(&[*digits.next().unwrap_or(&b'0')]);
        }
        self.add(b".");
        digits.for_each(|&digit| self.add(&[digit]));
        if !is_fixed {
            let power = magnitude - 1;
            self.add(if power < 0 { b"E-" } else { b"E+" });
            self.add(if power.abs() < 10 { b"0" } else { b"" });
            self.add(itoa::Buffer::new().format(power.unsigned_abs()).as_bytes());
        }
    }
}

/// Where lines go.
pub trait Sink {
    /// Takes a whole line, with its end.
    fn write(&mut self, line: &[u8]);
}

impl<F: FnMut(&[u8])> Sink for F {
    fn write(&mut self, line: &[u8]) {
        self(line);
    }
}

/// One statement's output. Each line that has an item begins with a blank.
pub struct Record<S> {
    sink: S,
    line: Text,
    follows_characters: bool,
}

impl<S: Sink> Record<S> {
    /// Begins a statement.
    pub fn new(sink: S) -> Self {
        Self { sink, line: Text::EMPTY, follows_characters: false }
    }

    /// Adds an integer.
    pub fn integer(&mut self, value: i64) {
        self.item(itoa::Buffer::new().format(value).as_bytes());
    }

    /// Adds a logical.
    pub fn logical(&mut self, value: bool) {
        self.item(if value { b"T" } else { b"F" });
    }

    /// Adds a real.
    pub fn real(&mut self, value: impl Real) {
        let mut text = Text::EMPTY;
        text.add_real(value);
        self.item(text.get());
    }

    /// Adds a complex number.
    pub fn complex<R: Real>(&mut self, real: R, imaginary: R) {
        let mut text = Text::EMPTY;
        for (before, part) in [(b"(", real), (b",", imaginary)] {
            text.add(before);
            text.add_real(part);
        }
        text.add(b")");
        self.item(text.get());
    }

    /// Adds a string. Strings run together, and may be split over lines.
    pub fn characters(&mut self, text: &[u8]) {
        if !self.follows_characters {
            self.item(b"");
        }
        for &byte in text {
            if self.line.len == LINE {
                self.item(b"");
            }
            self.line.add(&[byte]);
        }
        self.follows_characters = true;
    }

    /// Ends the line, and so the statement.
    pub fn end(&mut self) {
        self.line.add(b"\n");
        self.sink.write(self.line.get());
        self.line.len = 0;
    }

    /// Adds a blank and `text`, on a new line if they do not fit.
    #[inline(never)]
    #[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:noinline norecurse"))]
    fn item(&mut self, text: &[u8]) {
        if self.line.len + 1 + text.len() > LINE {
            self.end();
        }
        self.line.add(b" ");
        self.line.add(text);
        self.follows_characters = false;
    }
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;
    use std::string::String;

    fn printed(items: impl FnOnce(&mut Record<&mut dyn FnMut(&[u8])>)) -> String {
        let mut text = String::new();
        let mut write = |line: &[u8]| text.push_str(str::from_utf8(line).unwrap());
        let mut record = Record::new(&mut write as &mut dyn FnMut(&[u8]));
        items(&mut record);
        record.end();
        text
    }

    /// The expected texts are what flang 22 prints on the host.
    #[test]
    fn reals_are_spelt_as_on_the_host() {
        let singles =
            |values: &[f32]| printed(|record| values.iter().for_each(|&value| record.real(value)));
        assert_eq!(
            singles(&[0.0, -0.0, 1.0, 10.0, 100.5, 0.1, 0.09, 0.01, 1e5, 1e6, 123_456.7]),
            " 0. -0. 1. 10. 100.5 .1 9.E-02 1.E-02 100000. 1.E+06 123456.7\n"
        );
        assert_eq!(
            singles(&[
                1_234_567.0,
                12_345_678.0,
                -1.5e-10,
                1e38,
                1e-45,
                f32::NEG_INFINITY,
                -f32::NAN
            ]),
            " 1.234567E+06 1.2345678E+07 -1.5E-10 1.E+38 1.E-45 -Inf NaN\n"
        );
        assert_eq!(
            printed(|record| [1e14, 1e15, 1.5e100, 1e-300, 1.0 / 3.0]
                .into_iter()
                .for_each(|value| record.real(value))),
            " 100000000000000. 1.E+15 1.5E+100 1.E-300 .3333333333333333\n"
        );
    }

    #[test]
    fn only_strings_run_together() {
        let text = printed(|record| {
            record.integer(-20);
            record.characters(b"a");
            record.characters(b"b");
            record.logical(true);
            record.complex(1e-5, -2.0);
        });
        assert_eq!(text, " -20 ab T (1.E-05,-2.)\n");
        assert_eq!(printed(|_| {}), "\n");
    }

    #[test]
    fn long_output_wraps_between_numbers_and_inside_strings() {
        let text = printed(|record| {
            record.characters(&[b'x'; 100]);
            (0..3).for_each(|_| record.integer(i64::MIN));
        });
        let (long, short, min) = ("x".repeat(78), "x".repeat(22), i64::MIN);
        assert_eq!(text, std::format!(" {long}\n {short} {min} {min}\n {min}\n"));
    }
}
