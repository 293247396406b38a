//! What is so of an instruction whenever it is executed.

use simulator_isa::instruction::{Instruction, Operation};
use simulator_isa::opcode::{Element, Shape, Stem, Suffix, Unit};

use crate::Traffic;
use crate::card::Alu;

/// The floating-point operations of one execution, by width: 16 bits or fewer, 32 and 64.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Flops {
    each_lane: [u32; 3],
    /// A matrix instruction works whichever lanes are active.
    whole_wave: [u32; 3],
}

impl Flops {
    pub fn of(instruction: &Instruction) -> Self {
        let mut flops = Self::default();
        let Some(shape) = instruction.opcode.map(|it| it.shape()) else { return flops };
        let mut add = |shape, times| {
            if let Shape::Arithmetic(stem, suffix, ..) | Shape::Packed(stem, suffix) = shape
                && let Some(width) = width(suffix)
            {
                flops.each_lane[width] += times * operations(stem);
            }
        };
        match (shape, &instruction.operation) {
            (Shape::Packed(..), _) => add(shape, 2),
            (_, Operation::Dual(_)) => {
                add(shape, 1);
                add(instruction.second.map_or(shape, |it| it.shape()), 1);
            }
            (_, Operation::Vector(_)) => add(shape, 1),
            (Shape::Atomic(Stem::Add, suffix, _), _) => add(Shape::Packed(Stem::Add, suffix), 1),
            (Shape::Matrix(product), _) if product.elements[2] != Element::I32 => {
                let width = product.elements[0].bits() / 32;
                flops.whole_wave[width] =
                    (2 * product.size.pow(2) * product.depth * product.blocks) as u32;
            }
            _ => {}
        }
        flops
    }

    pub fn add_to(self, traffic: &mut Traffic, executions: u64, lanes: u64) {
        let counts = [&mut traffic.flops_16, &mut traffic.flops_32, &mut traffic.flops_64];
        for (width, count) in counts.into_iter().enumerate() {
            *count += u64::from(self.each_lane[width]) * lanes
                + u64::from(self.whole_wave[width]) * executions;
        }
    }
}

fn width(suffix: Suffix) -> Option<usize> {
    match suffix {
        Suffix::F16 | Suffix::Bf16 | Suffix::F16F16 | Suffix::Bf16Bf16 => Some(0),
        Suffix::F32F16 | Suffix::F32Bf16 => Some(0),
        Suffix::F32 => Some(1),
        Suffix::F64 => Some(2),
        _ => None,
    }
}

/// As AMD's profilers count them: not comparisons, conversions or the steps that prepare a division.
fn operations(stem: Stem) -> u32 {
    use Stem::*;
    match stem {
        Add | Sub | Subrev | Mul | MulLegacy => 1,
        Rcp | Rsq | Sqrt | Exp | Log | Sin | Cos => 1,
        Fma | Fmac | Mad | FmaLegacy | MadLegacy | DivFmas => 2,
        FmaMix | FmaMixlo | FmaMixhi | MadMix | MadMixlo | MadMixhi => 2,
        Dot2 => 4,
        _ => 0,
    }
}

/// Whether only the active lanes take part.
pub(crate) fn works_on_lanes(instruction: &Instruction) -> bool {
    let unit = instruction.opcode.map(|it| it.unit());
    matches!(unit, Some(Unit::Vector | Unit::Transcendental | Unit::VectorMemory | Unit::Lds))
}

/// The cycles that an instruction takes of a SIMD's time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cycles {
    /// Until its wave may issue the next.
    pub issue: u32,
    /// For which no other wave has the vector ALU, the scalar one, and the matrix core.
    pub busy: [u32; 3],
}

impl Cycles {
    pub fn of(instruction: &Instruction, alu: &Alu, lanes: u32) -> Self {
        let pass = lanes / alu.lanes;
        let busy = match instruction.opcode.map(|it| (it.unit(), it.shape())) {
            Some((Unit::Vector, shape)) => [pass * slowness(shape, alu), 0, 0],
            Some((Unit::Transcendental, shape)) => {
                [pass * alu.transcendental.max(slowness(shape, alu)), 0, 0]
            }
            // Four SIMDs of 16 lanes share a scalar unit, and one of 32 has its own.
            Some((Unit::Scalar | Unit::ScalarMemory, _)) => {
                [0, if alu.lanes == 16 { 4 } else { 1 }, 0]
            }
            Some((_, Shape::Matrix(product))) => {
                let rate = match product.elements[0] {
                    Element::Xf32 => 2,
                    element => [0, 1, 3, 3][(element.bits() / 16).min(3)],
                };
                let operations = 2 * product.size.pow(2) * product.depth * product.blocks;
                [pass, 0, (operations as u32 >> u32::from(product.sparse)) / alu.matrix[rate]]
            }
            _ => [0; 3],
        };
        Self { issue: busy.into_iter().fold(alu.issue, u32::max), busy }
    }
}

fn slowness(shape: Shape, alu: &Alu) -> u32 {
    use Suffix::*;
    match shape {
        Shape::Arithmetic(_, F64 | F64F32 | F32F64 | F64I32 | F64U32 | I32F64 | U32F64, ..) => {
            alu.double
        }
        Shape::Arithmetic(Stem::MulLo | Stem::MulHi, U32 | I32, ..)
        | Shape::Arithmetic(Stem::Mad, U64U32 | I64I32, ..) => alu.integer_product,
        _ => 1,
    }
}
