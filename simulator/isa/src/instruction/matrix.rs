//! Products of matrices whose elements are spread over the lanes of a wave.

use super::Operand;
use crate::opcode::Product;

/// `D = A × B + C`. It reads and writes all lanes, whatever EXEC says.
#[derive(Clone, Copy, Debug)]
pub struct MatrixOp {
    /// With the elements as this processor and this instruction's modifiers read them.
    pub product: Product,
    pub layout: Layout,
    /// The first registers of A and B.
    pub factors: [u16; 2],
    /// The first register of C, or a constant for all its elements.
    pub addend: Operand,
    pub destination: u16,
    /// For a sparse A, the register that says where its values belong, and which of the sets in it.
    pub positions: Option<(u16, u8)>,
    /// For A, B and C: whether the even elements of a lane are negated, and whether the odd ones are.
    pub negate: [[bool; 2]; 3],
    /// C loses its sign first.
    pub absolute: bool,
    /// An integer result saturates instead of wrapping.
    pub saturate: bool,
    /// Subnormal factors and results become zeros, whatever the mode.
    pub flushes: bool,
}

/// Which lane and register hold each element.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Cdna {
        /// Each group of two to this power blocks shares one A (`cbsz`).
        sharing: u8,
        /// The block of the group that has it (`abid`).
        shared: u8,
        /// How the lanes of B are moved first (`blgp`).
        pattern: u8,
    },
    /// Every sixteen lanes hold all of A and B. An element of C or D has a register to itself, and
    /// one of 16 bits is in its `high` half or its low one.
    Gfx11 {
        high: bool,
    },
    Gfx12,
}

impl MatrixOp {
    /// How many elements of A or B a lane holds, in a wave of `lanes`.
    pub(crate) fn factor_elements(&self, factor: usize, lanes: usize) -> usize {
        let Product { size, blocks, elements, .. } = self.product;
        let depth = self.product.stored_depth(factor);
        let spread = depth * size * blocks / lanes;
        match self.layout {
            Layout::Cdna { .. } => spread,
            Layout::Gfx11 { .. } => depth,
            // Rather than leave a register half empty, it leaves lanes unused.
            Layout::Gfx12 => spread.max(32 / elements[factor].bits()),
        }
    }

    /// Calls `vgprs` with the first register and the length of each operand in a wave of `lanes`, and
    /// whether it is written.
    pub fn visit_vgprs(&self, lanes: usize, vgprs: &mut dyn FnMut(u16, usize, bool)) {
        let Product { size, blocks, elements, .. } = self.product;
        for (factor, first) in self.factors.into_iter().enumerate() {
            vgprs(first, self.factor_elements(factor, lanes) * elements[factor].bits() / 32, false);
        }
        let bits = if let Layout::Gfx11 { .. } = self.layout { 32 } else { elements[2].bits() };
        let words = size * size * blocks / lanes * bits / 32;
        if let Operand::Vector(first) = self.addend {
            vgprs(first, words, false);
        }
        self.positions.into_iter().for_each(|(vgpr, _)| vgprs(vgpr, 1, false));
        vgprs(self.destination, words, true);
    }
}
