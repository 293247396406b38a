//! Scalar operands of vector instructions, copied to every lane. The copies are kept, since loops
//! reuse them.

use super::Registers;
use crate::instruction::{Operand, Scalar};
use crate::meaning::{Pair, Row};

/// The copies kept for each of the three sources.
const KEPT: usize = 16;

/// An operand, with the place of its copy if it is a scalar.
#[derive(Clone, Copy)]
pub(super) struct Source {
    /// The row, or the place.
    pub index: u16,
    scalar: Option<Scalar>,
}

impl Source {
    /// For the instruction's source number `number`.
    pub fn new(operand: Operand, number: usize) -> Self {
        let (scalar, key) = match operand {
            Operand::Vector(index) => return Self { index, scalar: None },
            Operand::Scalar(scalar @ (Scalar::Word(register) | Scalar::Pair(register))) => {
                (scalar, !u64::from(register))
            }
            Operand::Scalar(scalar @ Scalar::Constant(value)) => (scalar, value),
        };
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - KEPT.ilog2());
        Self { index: (number * KEPT) as u16 + hash as u16, scalar: Some(scalar) }
    }
}

#[derive(Default)]
pub(super) struct Broadcasts([[Pair; KEPT]; 3]);

impl Broadcasts {
    #[inline(always)]
    pub fn fetch<'a>(&'a self, registers: &'a Registers, source: &Source) -> &'a Pair {
        let Some(scalar) = source.scalar else { return registers.pair(source.index) };
        let (pair, value) =
            (&self.0.as_flattened()[usize::from(source.index)], registers.read(scalar));
        if Row::read(pair, 0) != value {
            fill(pair, value);
        }
        pair
    }
}

#[cold]
fn fill(pair: &Pair, value: u64) {
    for (row, word) in pair.iter().zip([value as u32, (value >> 32) as u32]) {
        if row.0[0].get() != word {
            row.fill(word, u64::MAX);
        }
    }
}
