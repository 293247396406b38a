//! The type of an array's elements, as a descriptor holds it.

use crate::type_info::DerivedType;

/// The sort of an element; its size tells the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    Integer,
    Real,
    Complex,
    Logical,
    Character,
    Derived,
    /// One that the device can move but not compute with, such as `unsigned` or `real(2)`.
    Other,
}

/// The codes of `ISO_Fortran_binding.h`. Those of a category's other kinds follow the first.
mod code {
    pub const NONE: i8 = -1;
    pub const INTEGER1: i8 = 7;
    pub const LOGICAL2: i8 = 13;
    pub const REAL2: i8 = 25;
    pub const COMPLEX2: i8 = 32;
    pub const LOGICAL1: i8 = 39;
    pub const CHARACTER1: i8 = 40;
    pub const DERIVED: i8 = 42;
    pub const CHARACTER2: i8 = 43;
    pub const CHARACTER4: i8 = 44;
    pub const UNSIGNED1: i8 = 45;
}

#[derive(Clone, Copy)]
pub struct Type {
    pub code: i8,
    pub bytes: usize,
    pub derived: Option<&'static DerivedType>,
}

impl Type {
    pub fn integer(kind: usize) -> Self {
        Self::plain(code::INTEGER1 + kind.trailing_zeros() as i8, kind)
    }

    pub fn logical(kind: usize) -> Self {
        let above = kind.trailing_zeros() as i8;
        Self::plain(if kind == 1 { code::LOGICAL1 } else { code::LOGICAL2 + above - 1 }, kind)
    }

    pub fn real(kind: usize) -> Self {
        let (above, bytes) = match kind {
            2 => (0, 2),
            3 => (1, 2),
            4 => (2, 4),
            8 => (3, 8),
            10 => (4, 16),
            _ => (6, 16),
        };
        Self::plain(code::REAL2 + above, bytes)
    }

    pub fn complex(kind: usize) -> Self {
        let part = Self::real(kind);
        Self::plain(part.code - code::REAL2 + code::COMPLEX2, 2 * part.bytes)
    }

    pub fn character(kind: usize, len: usize) -> Self {
        let code = match kind {
            1 => code::CHARACTER1,
            2 => code::CHARACTER2,
            _ => code::CHARACTER4,
        };
        Self::plain(code, kind * len)
    }

    /// A derived type, or with `None` what a `class(*)` has while it is not allocated.
    pub fn derived(derived: Option<&'static DerivedType>) -> Self {
        let code = if derived.is_some() { code::DERIVED } else { code::NONE };
        Self { code, bytes: derived.map_or(0, |derived| derived.bytes), derived }
    }

    /// The type that compiled code names by the number of its category. A string has length 1.
    pub fn numbered(category: u8, kind: usize) -> Self {
        match category {
            0 => Self::integer(kind),
            1 => Self::plain(code::UNSIGNED1 + kind.trailing_zeros() as i8, kind),
            2 => Self::real(kind),
            3 => Self::complex(kind),
            4 => Self::character(kind, 1),
            5 => Self::logical(kind),
            _ => Self::derived(None),
        }
    }

    fn plain(code: i8, bytes: usize) -> Self {
        Self { code, bytes, derived: None }
    }

    pub fn is_intrinsic(self) -> bool {
        !matches!(self.code, code::DERIVED | code::NONE)
    }
}

pub fn is_derived(code: i8) -> bool {
    code == code::DERIVED
}

pub fn category(code: i8) -> Category {
    match code {
        7..=11 => Category::Integer,
        27 | 28 => Category::Real,
        34 | 35 => Category::Complex,
        13..=15 | code::LOGICAL1 => Category::Logical,
        code::CHARACTER1 | code::CHARACTER2 | code::CHARACTER4 => Category::Character,
        code::DERIVED => Category::Derived,
        _ => Category::Other,
    }
}

/// The bytes in each character of a string of type `code`.
pub fn character_kind(code: i8) -> usize {
    match code {
        code::CHARACTER2 => 2,
        code::CHARACTER4 => 4,
        _ => 1,
    }
}
