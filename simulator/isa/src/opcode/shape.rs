//! What the table says of each opcode.

use super::{Product, Stem, Suffix};
use crate::instruction::Field;

/// The parts of a compute unit that execute instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// The sequencer itself: branches, waits, barriers and messages.
    Control,
    /// The scalar ALU.
    Scalar,
    /// The scalar cache.
    ScalarMemory,
    /// The vector ALU.
    Vector,
    /// Its slower part, for roots, reciprocals, logarithms and the like.
    Transcendental,
    /// The matrix cores.
    Matrix,
    /// The path to global memory and the stack. A flat access may go to LDS too.
    VectorMemory,
    /// The local data share, which also moves values between lanes.
    Lds,
}

/// What an opcode does with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// It applies the operation of that name to those sources, in each lane or once for the wave.
    Arithmetic(Stem, Suffix, [Source; 3], Effect),
    /// It applies the operation to each half of its operands.
    Packed(Stem, Suffix),
    /// It multiplies matrices.
    Matrix(Product),
    /// It reads memory.
    Load(Format),
    /// It copies from other memory to LDS.
    LoadToLds(Format),
    /// It writes memory.
    Store(Format),
    /// It updates memory. The last field says whether it returns the old value, unless a bit of the
    /// instruction does.
    Atomic(Stem, Suffix, Option<bool>),
    /// It is such a scalar access, through a buffer descriptor.
    InBuffer(&'static Shape),
    /// It steers a cache.
    Cache(CacheEffect),
    /// It is like no other, and the decoder knows it by its opcode or not at all.
    Own,
}

/// Where an operation gets one of its sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The instruction's source with this number.
    Operand(u8),
    /// The destination's old value.
    Destination,
    /// The literal, or SOPK's immediate.
    Constant,
    /// The mask of active lanes.
    Exec,
}

/// The orders that sources come in. `A`, `B` and `C` are the operands, `D` is the destination, `K` the
/// constant and `E` is EXEC.
#[allow(missing_docs)]
pub mod sources {
    use super::Source::{self, Constant as K, Destination as D, Exec as E};

    const A: Source = Source::Operand(0);
    const B: Source = Source::Operand(1);
    const C: Source = Source::Operand(2);

    pub const ABC: [Source; 3] = [A, B, C];
    pub const ABD: [Source; 3] = [A, B, D];
    pub const ABK: [Source; 3] = [A, B, K];
    pub const AKB: [Source; 3] = [A, K, B];
    pub const AD: [Source; 3] = [A, D, C];
    pub const AE: [Source; 3] = [A, E, C];
    pub const DK: [Source; 3] = [D, K, C];
    pub const KD: [Source; 3] = [K, D, C];
}

/// What arithmetic does besides writing its destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing.
    Plain,
    /// EXEC takes the result, and the destination its old value.
    SaveExec,
    /// EXEC takes the result too.
    WriteExec,
    /// M0 is added to register numbers: bit 0 for the source, and bit 3 for the destination.
    Relative(u8),
    /// A vector operation's destination is a scalar register.
    ToScalar,
}

/// What a load or a store moves for each lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// The size of a value.
    pub bytes: u32,
    /// A load extends its sign.
    pub signed: bool,
    /// Only this half of the register is loaded or stored.
    pub half: Option<Field>,
    /// Two values move, at offsets that count this many values.
    pub stride: Option<u32>,
    /// The lane's number takes the place of a register of addresses.
    pub by_lane: bool,
}

impl Format {
    pub(super) const fn of(bytes: u32) -> Self {
        Self { bytes, signed: false, half: None, stride: None, by_lane: false }
    }

    pub(super) const fn by_lane(self) -> Self {
        Self { by_lane: true, ..self }
    }

    pub(super) const fn signed(self) -> Self {
        Self { signed: true, ..self }
    }

    pub(super) const fn half(self, high: bool) -> Self {
        Self { half: Some(Field::half(high)), ..self }
    }

    pub(super) const fn twice(self, stride: u32) -> Self {
        Self { stride: Some(stride), ..self }
    }
}

/// What an instruction does to a cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CacheEffect {
    /// Which cache.
    pub level: Level,
    /// It writes dirty lines back.
    pub writes_back: bool,
    /// It drops lines, so that they are read again.
    pub invalidates: bool,
}

/// A cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Those behind scalar loads.
    Scalar,
    /// From gfx10, a compute unit's.
    L0,
    /// Before gfx10 a compute unit's, and then a shader array's.
    L1,
    /// The device's, or a die's.
    L2,
    /// Those that are inside the scope that the instruction's cache policy names.
    ByScope,
}
