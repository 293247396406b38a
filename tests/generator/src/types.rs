//! The types of variables, and the ways between each of them and `unsigned`.
//!
//! Neither way can overflow or round. A narrowing to a signed type wraps, as clang defines it to.
//! Every argument and result is an expression that needs no more brackets to be an operand.

use std::fmt;

use crate::Language;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Char,
    UnsignedChar,
    Short,
    Int,
    Unsigned,
    Long,
    UnsignedLong,
    Float,
    Double,
}

use Scalar::*;

pub const SCALARS: [Scalar; 9] =
    [Char, UnsignedChar, Short, Int, Unsigned, Long, UnsignedLong, Float, Double];

impl Scalar {
    pub fn is_integer(self) -> bool {
        !matches!(self, Float | Double)
    }

    /// Whether its own arithmetic wraps, with no promotion to `int`.
    pub fn wraps(self) -> bool {
        matches!(self, Unsigned | UnsignedLong)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Char => "char",
            UnsignedChar => "unsigned char",
            Short => "short",
            Int => "int",
            Unsigned => "unsigned",
            Long => "long",
            UnsignedLong => "unsigned long",
            Float => "float",
            Double => "double",
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Scalar(Scalar),
    /// The struct of this number, with the operations that `record` gives it.
    Record(Language, usize),
}

impl Type {
    pub const UNSIGNED: Self = Self::Scalar(Unsigned);

    /// A value of this type that depends on an `unsigned` one.
    pub fn make(self, value: &str) -> String {
        match self {
            Self::Scalar(Unsigned) => value.into(),
            Self::Scalar(Long | UnsignedLong) => format!("({self})({value} * 0x300000005ul)"),
            Self::Scalar(Float | Double) => format!("({self})((int)({value} % 201) - 100)"),
            Self::Scalar(_) => format!("({self}){value}"),
            Self::Record(Language::C, _) => format!("make_{self}({value})"),
            Self::Record(..) => format!("{self}({value})"),
        }
    }

    /// An `unsigned` value that depends on all of one of this type.
    pub fn hash(self, value: &str) -> String {
        match self {
            Self::Scalar(Unsigned) => value.into(),
            Self::Scalar(Long | UnsignedLong) => {
                format!("(unsigned)({value} * 0x100000001ul >> 32)")
            }
            Self::Scalar(Float | Double) => format!("(unsigned)(int){value}"),
            Self::Scalar(_) => format!("(unsigned){value}"),
            Self::Record(Language::C, _) => format!("hash_{self}({value})"),
            Self::Record(..) => format!("{value}.hash()"),
        }
    }

    /// `place += value`, without the semicolon.
    pub fn add(self, place: &str, value: &str) -> String {
        match self {
            Self::Record(Language::C, _) => format!("add_{self}(&{place}, {value})"),
            _ => format!("{place} += {value}"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Scalar(scalar) => scalar.fmt(f),
            Self::Record(_, number) => write!(f, "S{number}"),
        }
    }
}
