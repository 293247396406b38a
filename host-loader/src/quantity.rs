//! Sizes and time limits as people type them.

use std::time::Duration;

/// Why a text is not a size. The caller has the text, and should show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SizeError {
    /// It does not start with a number.
    #[error("write a whole number such as 65536, 64K or 0x10000")]
    NotANumber,
    /// It starts with a minus sign.
    #[error("it cannot be negative")]
    Negative,
    /// The number has a point, a comma or a space in it, and those mean different things in different places.
    #[error("write a whole number, without a fraction or separators")]
    Separator,
    /// What follows the number is no unit.
    #[error("the unit must be B, K, M, G or T, or a longer form such as KiB")]
    Unit,
    /// It does not fit in this many bits.
    #[error("it does not fit in {0} bits")]
    TooLarge(u32),
}

/// Reads a number of bytes: decimal or hexadecimal, with an optional unit in any letter case.
///
/// `K`, `KB` and `KiB` all mean 1024, as is usual for memory, and likewise `M`, `G` and `T`.
///
/// ```
/// use host_loader::{SizeError, parse_size};
///
/// assert_eq!(["64K", "64 KiB", "0x10000"].map(parse_size), [Ok(65536); 3]);
/// assert_eq!(parse_size("-1"), Err(SizeError::Negative));
/// ```
pub fn parse_size(text: &str) -> Result<u64, SizeError> {
    let text = text.trim().to_ascii_lowercase();
    if text.starts_with(['-', '−']) {
        return Err(SizeError::Negative);
    }
    let text = text.strip_prefix('+').unwrap_or(&text);
    let (radix, text) = text.strip_prefix("0x").map_or((10, text), |digits| (16, digits));
    let unit = text.trim_start_matches(|c: char| c.is_digit(radix));
    let digits = &text[..text.len() - unit.len()];
    let shift = match unit.trim_start() {
        _ if digits.is_empty() => return Err(SizeError::NotANumber),
        "" | "b" | "byte" | "bytes" => 0,
        "k" | "kb" | "kib" => 10,
        "m" | "mb" | "mib" => 20,
        "g" | "gb" | "gib" => 30,
        "t" | "tb" | "tib" => 40,
        rest if rest.starts_with(char::is_alphabetic) => return Err(SizeError::Unit),
        _ => return Err(SizeError::Separator),
    };
    let number = u64::from_str_radix(digits, radix).ok();
    number.and_then(|number| number.checked_mul(1 << shift)).ok_or(SizeError::TooLarge(u64::BITS))
}

/// [`parse_size`] for a stack or LDS, whose sizes have 32 bits in a dispatch packet.
pub fn parse_segment_size(text: &str) -> Result<u32, SizeError> {
    match parse_size(text).map(u32::try_from) {
        Ok(Ok(size)) => Ok(size),
        Ok(Err(_)) | Err(SizeError::TooLarge(_)) => Err(SizeError::TooLarge(u32::BITS)),
        Err(problem) => Err(problem),
    }
}

/// A text is no time limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("write a positive number of seconds, such as 2.5")]
pub struct SecondsError;

/// Reads a time limit such as `30`, `0.5` or `30 s`.
pub fn parse_seconds(text: &str) -> Result<Duration, SecondsError> {
    let seconds = text.trim().trim_end_matches(['s', 'S']).trim_end().parse().ok();
    let limit = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    limit.filter(|limit| !limit.is_zero()).ok_or(SecondsError)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_means_the_same() {
        for text in [
            "65536",
            "+65536",
            "065536",
            " 65536\r\n",
            "65536 bytes",
            "64k",
            "64KB",
            "64\u{a0}kib",
            "0X10000",
            "0x40 K",
        ] {
            assert_eq!(parse_size(text), Ok(65536), "{text:?}");
        }
        assert_eq!(
            ["0x1B", "3M", "5 GiB", "1T"].map(parse_size),
            [27, 3 << 20, 5 << 30, 1 << 40].map(Ok)
        );
    }

    #[test]
    fn a_time_limit_is_positive_and_in_seconds() {
        assert_eq!(
            ["2.5", "2.5s", " 2.5 S\r"].map(parse_seconds),
            [Ok(Duration::from_millis(2500)); 3]
        );
        assert_eq!(["", "0", "-1", "inf", "5ms", "2,5"].map(parse_seconds), [Err(SecondsError); 6]);
    }

    #[test]
    fn anything_else_is_refused_with_its_cause() {
        use SizeError::*;
        let cases = [
            ("", NotANumber),
            ("abc", NotANumber),
            ("0x", NotANumber),
            ("-0", Negative),
            ("1.5M", Separator),
            ("65,536", Separator),
            ("65 536", Separator),
            ("1e6", Unit),
            ("64 kbit", Unit),
            ("18446744073709551616", TooLarge(64)),
            ("16777216T", TooLarge(64)),
        ];
        for (text, error) in cases {
            assert_eq!(parse_size(text), Err(error), "{text:?}");
        }
    }
}
