//! Decoded instructions. Nothing here, or in what executes it, knows a generation's encodings.

mod control;
mod matrix;
mod memory;
mod vector;

use std::ops::Range;

pub use control::*;
pub use matrix::*;
pub use memory::*;
pub use vector::*;

use crate::semantics::{Semantics, Type, Wiring};
use crate::{DecodeError, Opcode};

/// Numbers of scalar registers. They are the operand codes of gfx10.
pub mod sgpr {
    /// Before gfx10; later these are ordinary registers.
    pub const FLAT_SCRATCH: u8 = 102;
    pub const VCC: u8 = 106;
    pub const TTMP: u8 = 108;
    pub const M0: u8 = 124;
    pub const EXEC: u8 = 126;
    /// Takes results that nothing keeps.
    pub const DISCARD: u8 = 128;
    /// From gfx10, `FLAT_SCRATCH` has no operand code.
    pub const HIDDEN_FLAT_SCRATCH: u8 = 160;
    /// A pair that always holds zero.
    pub const ZERO: u8 = 162;
    pub const SCC: u8 = 253;
}

/// The number of the first accumulation register. Ordinary vector registers come before it.
pub const FIRST_AGPR: u16 = 256;

/// The flat addresses of a workgroup's LDS start here, and take 4 GiB.
pub const SHARED_APERTURE: u64 = 1 << 48;
/// Likewise those of a work-item's stack.
pub const PRIVATE_APERTURE: u64 = 2 << 48;

pub struct Instruction {
    pub operation: Operation,
    /// `None` if the words encode nothing.
    pub opcode: Option<Opcode>,
    /// That of VOPD's second operation.
    pub second: Option<Opcode>,
    pub address: u64,
    pub bytes: u8,
}

// Waves walk through arrays of these, so a large and rare operation belongs in a box.
const _: () = assert!(size_of::<Instruction>() <= 176);

impl Instruction {
    /// As LLVM prints it, or `?`.
    pub fn mnemonic(&self) -> &'static str {
        self.opcode.map_or("?", Opcode::mnemonic)
    }

    /// The address of the next.
    #[inline]
    pub fn end(&self) -> u64 {
        self.address + u64::from(self.bytes)
    }
}

#[repr(u8)]
pub enum Operation {
    Scalar(ScalarOp),
    Vector(VectorOp),
    /// Two operations that both read before either writes: VOPD, or the halves of a packed
    /// instruction.
    Dual(Box<[VectorOp; 2]>),
    Lanes(LaneOp),
    ScalarLoad(ScalarLoad),
    Memory(MemoryOp),
    Control(Control),
    /// It cannot be executed.
    Invalid(DecodeError),
    Staged(StagedOp),
    Matrix(Box<MatrixOp>),
}

/// A value that all lanes share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Word(u8),
    Pair(u8),
    Constant(u64),
}

impl Scalar {
    pub const ZERO: Self = Self::Constant(0);

    pub fn register(register: u8, kind: Type) -> Self {
        if kind.words() == 2 { Self::Pair(register) } else { Self::Word(register) }
    }
}

#[derive(Clone, Copy)]
pub struct ScalarOp {
    pub semantics: &'static Semantics,
    pub wiring: Wiring,
    pub form: ScalarForm,
}

impl ScalarOp {
    pub fn new(
        semantics: &'static Semantics,
        sources: [Scalar; 3],
        destination: u8,
        form: ScalarForm,
    ) -> Self {
        Self { semantics, wiring: Wiring::new(sources, destination), form }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum ScalarForm {
    Plain,
    /// The destination is EXEC, and `to` takes its old value or its new one.
    Exec {
        to: u8,
        old: bool,
    },
    /// M0 is added to the register number of the source, or else of the destination.
    Relative {
        source: bool,
    },
    /// It obeys the rounding mode.
    Rounded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// The first register.
    Vector(u16),
    Scalar(Scalar),
}

/// Some of the bits of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub shift: u8,
    pub bits: u8,
}

impl Field {
    pub const WHOLE: Self = Self { shift: 0, bits: 32 };

    pub const fn half(high: bool) -> Self {
        Self { shift: 16 * high as u8, bits: 16 }
    }

    pub const fn byte(number: u32) -> Self {
        Self { shift: 8 * number as u8, bits: 8 }
    }

    /// The field of `word`, moved down and extended.
    #[inline]
    pub fn extract(self, word: u32, signed: bool) -> u32 {
        let (top, unused) = (word << (32 - self.shift - self.bits), 32 - self.bits);
        if signed { (top as i32 >> unused) as u32 } else { top >> unused }
    }

    /// `word` with the low bits of `value` in the field.
    #[inline]
    pub fn insert(self, word: u32, value: u32) -> u32 {
        let mask = u32::MAX >> (32 - self.bits) << self.shift;
        word & !mask | value << self.shift & mask
    }
}

impl Operation {
    /// Whether a wave may go elsewhere, or give way to another, after this.
    pub fn ends_block(&self) -> bool {
        use Control::{Barrier, Branch, End, Halt, Jump, Sleep, Trap};
        match self {
            Self::Control(control) => {
                matches!(
                    control,
                    Branch(..) | Jump { .. } | End | Barrier { .. } | Sleep | Trap(_) | Halt
                )
            }
            Self::Memory(memory) | Self::Staged(StagedOp { memory, .. }) => {
                memory.first.action.access() == Access::Atomic
            }
            other => matches!(other, Self::Invalid(_)),
        }
    }

    /// Calls `visit` with each run of vector registers that is named, and whether it is written.
    /// A matrix is taken to be in a wave of 64 lanes; in one of 32 it has more registers.
    pub fn visit_vgprs(&self, visit: &mut dyn FnMut(Range<u16>, bool)) {
        let mut vgprs = |first: u16, count: usize, written| {
            if count > 0 {
                visit(first..first + count as u16, written);
            }
        };
        match self {
            Self::Vector(op) => op.visit_vgprs(&mut vgprs),
            Self::Dual(ops) => ops.iter().for_each(|op| op.visit_vgprs(&mut vgprs)),
            Self::Lanes(op) => op.visit_vgprs(&mut |vgpr, written| vgprs(vgpr, 1, written)),
            Self::Memory(op) => op.visit_vgprs(&mut vgprs),
            Self::Staged(op) => op.visit_vgprs(&mut vgprs),
            Self::Matrix(op) => op.visit_vgprs(64, &mut vgprs),
            Self::Scalar(_) | Self::ScalarLoad(_) | Self::Control(_) | Self::Invalid(_) => {}
        }
    }
}
