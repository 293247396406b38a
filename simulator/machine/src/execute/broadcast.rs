//! Scalar operands of vector instructions, copied to every lane. The copies are kept, since loops
//! reuse them.

use std::cell::{Cell, OnceCell};

use simulator_isa::instruction::{Operand, Scalar};
use simulator_isa::semantics::VgprPair;

use super::Registers;

/// The copies kept for each of the three sources.
const KEPT: usize = 64;

/// An operand, with the place of its copy if it is a scalar.
#[derive(Clone, Copy)]
pub(super) struct Source {
    /// The register, or the place.
    pub index: u16,
    is_scalar: bool,
    /// A scalar is the bits of `mask` from this register and the next, ORed with `constant`.
    register: u8,
    mask: u64,
    constant: u64,
}

impl Source {
    /// For the instruction's source number `number`.
    pub fn new(operand: Operand, number: usize) -> Self {
        const HALF: u64 = KEPT as u64 / 2;
        let (register, mask, constant) = match operand {
            Operand::Vector(index) => {
                return Self { index, is_scalar: false, register: 0, mask: 0, constant: 0 };
            }
            Operand::Scalar(Scalar::Word(register)) => (register, u32::MAX.into(), 0),
            Operand::Scalar(Scalar::Pair(register)) => (register, u64::MAX, 0),
            Operand::Scalar(Scalar::Constant(value)) => (0, 0, value),
        };
        let place = match mask {
            0 => HALF + (constant.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - HALF.ilog2())),
            _ => u64::from(register) % HALF,
        };
        Self {
            index: (number * KEPT) as u16 + place as u16,
            is_scalar: true,
            register,
            mask,
            constant,
        }
    }
}

pub(super) struct Broadcasts {
    copies: [OnceCell<Box<VgprPair>>; 3 * KEPT],
    /// What each holds.
    values: [Cell<u64>; 3 * KEPT],
}

impl Default for Broadcasts {
    fn default() -> Self {
        Self { copies: [const { OnceCell::new() }; _], values: [const { Cell::new(0) }; _] }
    }
}

impl Broadcasts {
    #[inline(always)]
    pub fn fetch<'a>(&'a self, registers: &'a Registers, source: &Source) -> &'a VgprPair {
        if !source.is_scalar {
            return registers.pair(source.index);
        }
        let value = registers.read(Scalar::Pair(source.register)) & source.mask | source.constant;
        let copy = self.copies[usize::from(source.index)].get_or_init(Box::default);
        if self.values[usize::from(source.index)].replace(value) != value {
            fill(copy, value);
        }
        copy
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
