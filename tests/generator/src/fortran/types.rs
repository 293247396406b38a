//! The types of variables, and the ways between each of them and small default integers.
//!
//! Neither way can overflow or round. Reals hold integers that are exact in 24 bits.

use std::fmt;

/// Every integer expression is in `0..MODULUS`.
pub const MODULUS: u32 = 1009;

pub const CELL: [&str; 4] = ["type :: cell", "integer :: id", "real(8) :: w(3)", "end type"];

/// The numbers are kinds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Integer(u8),
    Real(u8),
    Complex(u8),
    Logical,
    Text,
    Cell,
}

use Type::*;

pub const INTEGER: Type = Integer(4);
pub const INTEGERS: &[Type] = &[INTEGER, Integer(8)];
pub const ORDERED: &[Type] = &[INTEGER, Integer(8), Real(4), Real(8)];
pub const NUMBERS: &[Type] = &[INTEGER, Integer(8), Real(4), Real(8), Complex(4), Complex(8)];
pub const ALL: &[Type] =
    &[INTEGER, Integer(2), Integer(8), Real(4), Real(8), Complex(8), Logical, Text, Cell, Cell];

impl Type {
    /// A value of this type, at most `2 * MODULUS` in size unless it is an `integer(8)`, that
    /// depends on an integer primary.
    pub fn make(self, value: &str) -> String {
        match self {
            INTEGER => value.into(),
            Integer(8) => format!("({value} * 4294967311_8)"),
            Integer(kind) => format!("int({value}, {kind})"),
            Real(kind) => format!("real({value} - 500, {kind})"),
            Complex(kind) => format!("cmplx({value}, -3, {kind})"),
            Logical => format!("btest({value}, 1)"),
            Text => format!("'a' // achar(97 + mod({value}, 26)) // 'z'"),
            Cell => format!("cell({value}, [1d0, 2d0, 4d0])"),
        }
    }

    /// An integer primary in `0..MODULUS` that depends on a value of this type.
    pub fn hash(self, value: &str) -> String {
        let integer = match self {
            INTEGER => value.into(),
            Integer(8) => return format!("int(modulo({value}, {MODULUS}_8))"),
            Integer(_) | Real(_) => format!("int({value})"),
            Complex(_) => format!("int({value}) + 3 * int(aimag({value}))"),
            Logical => return format!("merge(7, 2, {value})"),
            Text => format!("iachar({value}(2:2)) + len_trim({value})"),
            Cell => format!("{value}%id + int({value}%w(3))"),
        };
        format!("modulo({integer}, {MODULUS})")
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            INTEGER => f.write_str("integer"),
            Integer(kind) => write!(f, "integer({kind})"),
            Real(kind) => write!(f, "real({kind})"),
            Complex(kind) => write!(f, "complex({kind})"),
            Logical => f.write_str("logical"),
            Text => f.write_str("character(6)"),
            Cell => f.write_str("type(cell)"),
        }
    }
}
