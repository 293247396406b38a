//! Loads, stores and atomic operations.

use super::{Field, Scalar};
use crate::Access;
use crate::meaning::Meaning;

/// The bits with which an instruction steers the caches. They mean what AMDGPUUsage says for the
/// processor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct CachePolicy {
    /// `glc`, which gfx94x calls `sc0`.
    pub glc: bool,
    /// `slc`, which gfx94x calls `nt`.
    pub slc: bool,
    pub dlc: bool,
    /// `scc` on gfx90a.
    pub sc1: bool,
    /// From gfx12: 0 for the compute unit, 1 the shader engine, 2 the device, 3 the system.
    pub scope: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ScalarLoad {
    pub destination: u8,
    pub bytes: u32,
    pub signed: bool,
    pub base: Scalar,
    pub offset: Scalar,
    pub immediate: i32,
    pub policy: CachePolicy,
}

/// A vector load, store or atomic operation.
#[derive(Clone, Copy)]
pub(crate) struct MemoryOp {
    pub address: Address,
    /// The bytes that each lane moves at one address.
    pub bytes: u32,
    pub first: Transfer,
    /// LDS instructions can move two values.
    pub second: Option<Transfer>,
    pub policy: CachePolicy,
}

#[derive(Clone, Copy)]
pub(crate) struct Transfer {
    /// It is added to the address.
    pub offset: i32,
    pub action: Action,
}

#[derive(Clone, Copy)]
pub(crate) enum Action {
    /// With a `half`, the other half of the register is kept.
    Load {
        to: u16,
        signed: bool,
        half: Option<Field>,
    },
    Store {
        from: u16,
        shift: u8,
    },
    /// The meaning takes the old value and the data.
    Atomic {
        meaning: &'static Meaning,
        data: [u16; 2],
        old_to: Option<u16>,
    },
}

impl Action {
    pub fn access(&self) -> Access {
        match self {
            Self::Load { .. } => Access::Read,
            Self::Store { .. } => Access::Write,
            Self::Atomic { .. } => Access::Atomic,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Address {
    /// Two rows. The apertures lead to LDS and the stack.
    Flat(u16),
    /// Two rows.
    Global(u16),
    /// A scalar base and a row of unsigned offsets.
    Based(Scalar, u16),
    Lds(u16),
    Scratch(Scalar, Option<u16>),
    /// The stack, through the descriptor in four scalar registers. The scalar offset counts the
    /// bytes of all lanes.
    Buffer {
        descriptor: u8,
        wave_offset: Scalar,
        lane_offset: Option<u16>,
    },
}

impl MemoryOp {
    pub(super) fn visit_rows(&self, rows: &mut dyn FnMut(u16, usize, bool)) {
        match self.address {
            Address::Flat(row) | Address::Global(row) => rows(row, 2, false),
            Address::Based(_, row) | Address::Lds(row) => rows(row, 1, false),
            Address::Scratch(_, row) | Address::Buffer { lane_offset: row, .. } => {
                row.into_iter().for_each(|row| rows(row, 1, false));
            }
        }
        let words = self.bytes.div_ceil(4) as usize;
        for transfer in [self.first].iter().chain(&self.second) {
            match transfer.action {
                Action::Load { to, .. } => rows(to, words, true),
                Action::Store { from, .. } => rows(from, words, false),
                Action::Atomic { meaning, data, old_to } => {
                    data.iter()
                        .zip(&meaning.sources[1..])
                        .for_each(|(&row, kind)| rows(row, kind.words(), false));
                    old_to.into_iter().for_each(|row| rows(row, words, true));
                }
            }
        }
    }
}
