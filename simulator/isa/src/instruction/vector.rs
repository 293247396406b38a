//! Vector arithmetic, and moves between lanes.

use super::{Field, Operand, Scalar};
use crate::semantics::Semantics;

/// What happens to a source before the operation sees it, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modifiers {
    pub field: Field,
    pub sign_extend: bool,
    /// The field is an `f16`, and the operation takes an `f32`.
    pub widen: bool,
    /// The bits to clear in the top word, for an absolute value.
    pub clear: u32,
    /// The bits to flip there, for negation.
    pub flip: u32,
}

impl Modifiers {
    pub const NONE: Self =
        Self { field: Field::WHOLE, sign_extend: false, widen: false, clear: 0, flip: 0 };
}

/// What becomes of the bits of a destination that are outside its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    Zero,
    SignExtend,
    Preserve,
}

/// What happens to a result on its way to the register, in this order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finish {
    pub factor: f32,
    /// IEEE mode switches the factor off, as it does before gfx12.
    pub yields_to_ieee: bool,
    /// To between 0 and 1.
    pub clamp: bool,
    /// The operation gives an `f32`, and the field is an `f16`.
    pub narrow: bool,
    pub field: Field,
    pub rest: Rest,
}

impl Finish {
    pub const NONE: Self = Self {
        factor: 1.0,
        yields_to_ieee: false,
        clamp: false,
        narrow: false,
        field: Field::WHOLE,
        rest: Rest::Zero,
    };
}

/// Data-parallel primitives: the first source comes from another lane.
#[derive(Clone, Copy, Debug)]
pub struct Dpp {
    pub pattern: DppPattern,
    /// The lanes that may be written.
    pub enabled: u64,
    /// A lane without a source reads zero; otherwise it is not written.
    pub zero_if_missing: bool,
    pub fetch_inactive: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum DppPattern {
    /// The `dpp_ctrl` field.
    Control(u16),
    /// Three bits for each lane of eight.
    Eight(u32),
    /// A control that only another generation has.
    Absent,
}

#[derive(Clone, Copy)]
pub struct VectorOp {
    pub semantics: &'static Semantics,
    pub sources: [Operand; 3],
    /// The mask that gives each lane its flag, if the operation reads one.
    pub flags_in: Scalar,
    /// The first register, or with `to_scalar` a scalar register.
    pub destination: u16,
    /// The register that takes the flags, if the operation writes them.
    pub flags_out: u8,
    /// EXEC takes the flags too.
    pub writes_exec: bool,
    pub modifiers: [Modifiers; 3],
    pub finish: Finish,
    pub dpp: Option<Dpp>,
    /// M0 is added to some register numbers: bits 0 to 2 for the sources, and bit 3 for the
    /// destination.
    pub relative: u8,
    pub to_scalar: bool,
}

/// Moves between lanes, or between a lane and a scalar register.
#[derive(Clone, Copy, Debug)]
pub enum LaneOp {
    /// Without a lane, the first active one.
    Read {
        to: u8,
        from: u16,
        lane: Option<Scalar>,
    },
    Write {
        to: u16,
        value: Scalar,
        lane: Scalar,
    },
    /// Each active lane takes the value of the lane that `pattern` names.
    Gather {
        to: u16,
        from: u16,
        pattern: Pattern,
        inactive: Inactive,
    },
    /// Each active lane sends its value to the lane whose number, times four, is in `addresses`.
    Scatter {
        to: u16,
        from: u16,
        addresses: u16,
        offset: u32,
        reach: u8,
    },
    Swap([(u16, Field); 2]),
    /// Every second run of `run` lanes of the first register changes places with the run before it
    /// in the second.
    SwapRuns {
        registers: [u16; 2],
        run: u8,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    /// The lane whose number, times four, is in `addresses`. It is in the same aligned group of
    /// `reach` lanes.
    Addressed {
        addresses: u16,
        offset: u32,
        reach: u8,
    },
    /// The `offset` field of `ds_swizzle_b32`.
    Swizzle(u16),
    /// A lane of the same sixteen, or with `across` of the other sixteen of 32. Two scalars hold
    /// four bits for each.
    Sixteen {
        selectors: [Scalar; 2],
        across: bool,
    },
    /// Likewise, with each lane's choice in a vector register.
    VariableSixteen {
        selectors: u16,
        across: bool,
    },
    OtherHalf,
}

/// What a lane gets from an inactive one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inactive {
    Value,
    Zero,
    Nothing,
}

impl VectorOp {
    /// Whether it is only its operation, applied to whole registers.
    pub fn is_plain(&self) -> bool {
        let unmodified = self.modifiers == [Modifiers::NONE; 3] && self.finish == Finish::NONE;
        unmodified && self.dpp.is_none() && self.relative == 0 && !self.to_scalar
    }

    pub fn visit_vgprs(&self, vgprs: &mut dyn FnMut(u16, usize, bool)) {
        for (source, kind) in self.sources.iter().zip(self.semantics.sources) {
            if let Operand::Vector(vgpr) = *source {
                vgprs(vgpr, kind.words(), false);
            }
        }
        if !self.to_scalar {
            vgprs(self.destination, self.semantics.result.words(), true);
        }
    }
}

impl LaneOp {
    pub(super) fn visit_vgprs(&self, vgpr: &mut dyn FnMut(u16, bool)) {
        let (read, written) = match *self {
            Self::Read { from, .. } => (vec![from], vec![]),
            Self::Write { to, .. } => (vec![], vec![to]),
            Self::Gather {
                to, from, pattern: Pattern::Addressed { addresses: lanes, .. }, ..
            }
            | Self::Gather {
                to,
                from,
                pattern: Pattern::VariableSixteen { selectors: lanes, .. },
                ..
            }
            | Self::Scatter { to, from, addresses: lanes, .. } => (vec![from, lanes], vec![to]),
            Self::Gather { to, from, .. } => (vec![from], vec![to]),
            Self::Swap([(a, _), (b, _)]) | Self::SwapRuns { registers: [a, b], .. } => {
                (vec![a, b], vec![a, b])
            }
        };
        read.into_iter().for_each(|read| vgpr(read, false));
        written.into_iter().for_each(|written| vgpr(written, true));
    }
}
