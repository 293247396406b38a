//! Every opcode that LLVM's disassembler knows for the simulated processors, and what it is like.
//!
//! `cargo xtask codegen` writes `table.rs` and a file of numbers for each generation.

/// Defines the enums, from the stems, the suffixes, and a row for each opcode.
macro_rules! opcodes {
    ([$($stem:ident,)*] [$($suffix:ident,)*] $($name:ident $mnemonic:literal $unit:ident $shape:expr;)*) => {
        use super::Effect::*;
        use super::Shape::*;
        use super::sources::*;
        use super::{CacheEffect, Element, Format, Level, Product, Shape, Unit};
        use Stem::*;
        use Suffix::*;

        /// The part of an operation's name that says what it does. Generations that renamed it share one.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[allow(missing_docs)]
        pub enum Stem { $($stem,)* }

        /// The types that end an operation's name, the result's first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[allow(missing_docs)]
        pub enum Suffix { $($suffix,)* }

        /// An instruction without its operands. There is one for each mnemonic.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs)]
        pub enum Opcode { $($name,)* }

        pub(super) static ROWS: &[(&str, Unit, Shape)] = &[$(($mnemonic, Unit::$unit, $shape),)*];
    };
}

/// Defines a generation's encodings. Each has its mask, value, shift and bits, and then its opcodes. A
/// row ends with the processors that have the opcode, unless all do.
macro_rules! numbers {
    ($($encoding:ident($mask:literal, $value:literal, $shift:literal, $bits:literal)
       [$($number:literal $opcode:ident $($owner:literal)*;)*])*) => {
        use super::{Encoding, Numbers, Opcode};

        pub(super) static ENCODINGS: &[Numbers] = &[$(Numbers {
            encoding: Encoding::$encoding,
            mask: $mask,
            value: $value,
            shift: $shift,
            bits: $bits,
            opcodes: &[$(($number, Opcode::$opcode, &[$($owner),*]),)*],
        },)*];
    };
}

mod gfx10;
mod gfx11;
mod gfx12;
mod gfx9;
mod product;
mod shape;
mod table;

pub use product::{Element, Product};
pub use shape::{CacheEffect, Effect, Format, Level, Shape, Source, Unit, sources};
pub use table::{Opcode, Stem, Suffix};

impl Opcode {
    /// As LLVM prints it.
    pub fn mnemonic(self) -> &'static str {
        table::ROWS[self as usize].0
    }

    /// The part of a compute unit that executes it.
    pub fn unit(self) -> Unit {
        table::ROWS[self as usize].1
    }

    /// What it does with its operands.
    pub fn shape(self) -> Shape {
        table::ROWS[self as usize].2
    }

    /// Whether it is an atomic compare-and-swap.
    pub fn compares_and_swaps(self) -> bool {
        matches!(self.shape(), Shape::Atomic(Stem::Cmpswap | Stem::Cmpst | Stem::Cmpstore, ..))
    }
}

/// The layouts of instructions, as AMD's manuals name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Sop1,
    Sop2,
    Sopc,
    Sopk,
    Sopp,
    Smem,
    Vop1,
    Vop2,
    Vopc,
    Vop3,
    Vop3p,
    Vopd,
    Ds,
    Flat,
    Scratch,
    Global,
    Buffer,
}

/// A generation's opcodes in one encoding.
pub(crate) struct Numbers {
    pub encoding: Encoding,
    /// A first word with `word & mask == value` has the encoding, unless an earlier one claims it.
    pub mask: u32,
    pub value: u32,
    /// Where that word has the opcode's number.
    pub shift: u32,
    pub bits: u32,
    /// Each with the processors that have it, unless all do.
    pub opcodes: &'static [(u16, Opcode, &'static [&'static str])],
}

pub(crate) fn encodings(generation: u32) -> &'static [Numbers] {
    match generation {
        9 => gfx9::ENCODINGS,
        10 => gfx10::ENCODINGS,
        11 => gfx11::ENCODINGS,
        _ => gfx12::ENCODINGS,
    }
}
