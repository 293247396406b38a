//! What the table says of a matrix instruction.

/// Some independent products, each of a `size` × `depth` matrix A and a `depth` × `size` matrix B.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Product {
    /// The rows of a result, and its columns.
    pub size: usize,
    /// The terms of each sum.
    pub depth: usize,
    /// How many products there are.
    pub blocks: usize,
    /// Those of A, B and the result.
    pub elements: [Element; 3],
    /// Two of every four values in a row of A are zeros, which are left out.
    pub sparse: bool,
}

impl Product {
    pub(super) const fn of(
        size: usize,
        depth: usize,
        blocks: usize,
        elements: [Element; 3],
    ) -> Self {
        Self { size, depth, blocks, elements, sparse: false }
    }

    pub(super) const fn sparse(self) -> Self {
        Self { sparse: true, ..self }
    }

    /// The values that registers hold of a row of A, which is factor 0, or of a column of B.
    pub(crate) fn stored_depth(&self, factor: usize) -> usize {
        if self.sparse && factor == 0 { self.depth / 2 } else { self.depth }
    }
}

/// The type of a matrix's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are those of the mnemonics")]
pub enum Element {
    F64,
    F32,
    /// An `f32` of which ten bits after the point count.
    Xf32,
    F16,
    Bf16,
    Fp8,
    Bf8,
    /// gfx942's form, which has no infinity and no negative zero.
    Fp8Fnuz,
    /// Likewise.
    Bf8Fnuz,
    I32,
    I8,
    I4,
    /// Unsigned, unless a bit of the instruction makes it [`I8`](Self::I8).
    Iu8,
    /// Likewise.
    Iu4,
}

impl Element {
    /// Its width.
    pub fn bits(self) -> usize {
        match self {
            Self::F64 => 64,
            Self::F32 | Self::Xf32 | Self::I32 => 32,
            Self::F16 | Self::Bf16 => 16,
            Self::Fp8 | Self::Bf8 | Self::Fp8Fnuz | Self::Bf8Fnuz | Self::I8 | Self::Iu8 => 8,
            Self::I4 | Self::Iu4 => 4,
        }
    }
}
