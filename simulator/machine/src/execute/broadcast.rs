//! Scalar operands of vector instructions, copied to every lane. The copies are kept, since loops
//! reuse them.

use simulator_isa::instruction::{Operand, Scalar};
use simulator_isa::semantics::{Vgpr, VgprPair};

use super::Registers;

/// The copies kept for each of the three sources.
const KEPT: usize = 16;

/// An operand, with the place of its copy if it is a scalar.
#[derive(Clone, Copy)]
pub(super) struct Source {
    /// The register, or the place.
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
pub(super) struct Broadcasts([[VgprPair; KEPT]; 3]);

impl Broadcasts {
    #[inline(always)]
    pub fn fetch<'a>(&'a self, registers: &'a Registers, source: &Source) -> &'a VgprPair {
        let Some(scalar) = source.scalar else { return registers.pair(source.index) };
        let (pair, value) =
            (&self.0.as_flattened()[usize::from(source.index)], registers.read(scalar));
        if Vgpr::read(pair, 0) != value {
            fill(pair, value);
        }
        pair
    }
}

#[cold]
fn fill(pair: &VgprPair, value: u64) {
    for (vgpr, word) in pair.iter().zip([value as u32, (value >> 32) as u32]) {
        if vgpr.0[0].get() != word {
            vgpr.fill(word, u64::MAX);
        }
    }
}
