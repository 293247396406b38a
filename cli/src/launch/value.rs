//! Kernel arguments as they are written on the command line.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use host_loader::{SizeError, parse_size};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Scalar(Vec<u8>),
    In(PathBuf),
    InOut(PathBuf),
    Out { bytes: u64, file: PathBuf },
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ValueError {
    #[error(
        "write TYPE:VALUE (i8 to i64, u8 to u64, f32, f64), in:FILE, out:BYTES:FILE or inout:FILE"
    )]
    Form,
    #[error("the value must be a whole number from {0} to {1}")]
    Integer(i128, i128),
    #[error("the value must be a number such as 1.5 or -2e3, within the range of its type")]
    Float,
    #[error("bad size: {0}")]
    Size(#[from] SizeError),
}

impl Value {
    pub fn parse(text: OsString) -> Result<Self, ValueError> {
        let (kind, rest) = split(&text)?;
        let number = rest.to_string_lossy().trim().to_ascii_lowercase();
        Ok(match kind.as_str() {
            "in" => Self::In(rest.into()),
            "inout" => Self::InOut(rest.into()),
            "out" => {
                let (bytes, file) = split(rest)?;
                Self::Out { bytes: parse_size(&bytes)?, file: file.into() }
            }
            "f32" => float(&number, f32::is_infinite)?.to_le_bytes().into(),
            "f64" => float(&number, f64::is_infinite)?.to_le_bytes().into(),
            _ => match kind.split_at_checked(1) {
                Some((sign @ ("i" | "u"), bits @ ("8" | "16" | "32" | "64"))) => {
                    integer(&number, sign == "i", bits.parse().map_err(|_| ValueError::Form)?)?
                }
                _ => return Err(ValueError::Form),
            },
        })
    }
}

impl<const N: usize> From<[u8; N]> for Value {
    fn from(bytes: [u8; N]) -> Self {
        Self::Scalar(bytes.into())
    }
}

/// What comes before the first colon, in lower case, and what follows it, untouched.
fn split(text: &OsStr) -> Result<(String, &OsStr), ValueError> {
    match text.as_bytes().splitn(2, |&byte| byte == b':').collect::<Vec<_>>()[..] {
        [head, rest] if !rest.is_empty() => {
            Ok((String::from_utf8_lossy(head).trim().to_ascii_lowercase(), OsStr::from_bytes(rest)))
        }
        _ => Err(ValueError::Form),
    }
}

fn integer(text: &str, signed: bool, bits: usize) -> Result<Value, ValueError> {
    let least = if signed { -1 << (bits - 1) } else { 0 };
    let most = least + (1 << bits) - 1;
    let number = match text.split_once("0x") {
        Some((sign @ ("" | "+" | "-"), digits)) => {
            i128::from_str_radix(&[sign, digits].concat(), 16)
        }
        _ => text.parse(),
    };
    let number = number.ok().filter(|number| (least..=most).contains(number));
    Ok(Value::Scalar(
        number.ok_or(ValueError::Integer(least, most))?.to_le_bytes()[..bits / 8].into(),
    ))
}

/// Only a text that says so may stand for infinity.
fn float<T: std::str::FromStr + Copy>(
    text: &str,
    is_infinite: fn(T) -> bool,
) -> Result<T, ValueError> {
    let number = text.parse().ok().filter(|&number| is_infinite(number) == text.contains("inf"));
    number.ok_or(ValueError::Float)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_is_read_or_refused_with_its_cause() {
        let cases = [
            ("i32:-2", Ok([0xfe, 0xff, 0xff, 0xff].into())),
            ("U16: 0XABCD", Ok([0xcd, 0xab].into())),
            ("i8:-0x80", Ok([0x80].into())),
            ("u64:18446744073709551615", Ok([0xff; 8].into())),
            ("f32:1.5", Ok([0, 0, 0xc0, 0x3f].into())),
            ("f64:-Inf", Ok(f64::NEG_INFINITY.to_le_bytes().into())),
            ("IN:A b:c", Ok(Value::In("A b:c".into()))),
            ("inout:x", Ok(Value::InOut("x".into()))),
            ("out:4 KiB:a:B", Ok(Value::Out { bytes: 4096, file: "a:B".into() })),
            ("i8:128", Err(ValueError::Integer(-128, 127))),
            ("u32:-1", Err(ValueError::Integer(0, 4_294_967_295))),
            ("u8:1.0", Err(ValueError::Integer(0, 255))),
            ("f32:1e39", Err(ValueError::Float)),
            ("f64:1,5", Err(ValueError::Float)),
            ("out:-4:x", Err(SizeError::Negative.into())),
            ("out:x", Err(ValueError::Form)),
            ("in:", Err(ValueError::Form)),
            ("é:5", Err(ValueError::Form)),
            ("5", Err(ValueError::Form)),
        ];
        for (text, expected) in cases {
            assert_eq!(Value::parse(text.into()), expected, "{text}");
        }
    }
}
