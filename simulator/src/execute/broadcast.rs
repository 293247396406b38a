//! Scalar operands of vector instructions, copied to every lane. The copies are kept, since loops reuse them.

use super::Registers;
use crate::instruction::Scalar;
use crate::meaning::{Pair, Row};

/// The copies kept for each of the three sources.
const KEPT: usize = 16;

/// A scalar operand and the place of its copy.
pub(super) struct Broadcast {
    scalar: Scalar,
    place: u8,
}

impl Broadcast {
    /// For the instruction's source number `source`.
    pub fn new(scalar: Scalar, source: usize) -> Self {
        let key = match scalar {
            Scalar::Word(register) | Scalar::Pair(register) => !u64::from(register),
            Scalar::Constant(value) => value,
        };
        let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - KEPT.ilog2());
        Self { scalar, place: (source * KEPT) as u8 + hash as u8 }
    }
}

#[derive(Default)]
pub(super) struct Broadcasts([[Pair; KEPT]; 3]);

impl Broadcasts {
    #[inline(always)]
    pub fn fetch(&self, registers: &Registers, broadcast: &Broadcast) -> &Pair {
        let (pair, value) = (
            &self.0.as_flattened()[usize::from(broadcast.place)],
            registers.read(broadcast.scalar),
        );
        if Row::read(pair, 0) != value {
            fill(pair, value);
        }
        pair
    }
}

#[inline(never)]
fn fill(pair: &Pair, value: u64) {
    for (row, word) in pair.iter().zip([value as u32, (value >> 32) as u32]) {
        if row.0[0].get() != word {
            row.fill(word, u64::MAX);
        }
    }
}
