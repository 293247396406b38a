//! Loads, stores and atomic operations.

use std::fmt;

use super::{Field, Scalar};
use crate::semantics::Semantics;

/// What an instruction does to memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// A load.
    Read,
    /// A store.
    Write,
    /// An atomic read-modify-write.
    Atomic,
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Atomic => "atomic update",
        })
    }
}

/// The bits with which an instruction steers the caches. They mean what AMDGPUUsage says for the
/// processor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CachePolicy {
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
pub struct ScalarLoad {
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
pub struct MemoryOp {
    pub address: Address,
    /// The bytes that each lane moves at one address.
    pub bytes: u32,
    pub first: Transfer,
    /// LDS instructions can move two values.
    pub second: Option<Transfer>,
    pub policy: CachePolicy,
}

#[derive(Clone, Copy)]
pub struct Transfer {
    /// It is added to the address.
    pub offset: i32,
    pub action: Action,
}

#[derive(Clone, Copy)]
pub enum Action {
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
    /// The operation takes the old value and the data.
    Atomic {
        semantics: &'static Semantics,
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
pub enum Address {
    /// Two registers. The apertures lead to LDS and the stack.
    Flat(u16),
    /// Two registers.
    Global(u16),
    /// A scalar base and a register of unsigned offsets.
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
    pub(super) fn visit_vgprs(&self, vgprs: &mut dyn FnMut(u16, usize, bool)) {
        match self.address {
            Address::Flat(vgpr) | Address::Global(vgpr) => vgprs(vgpr, 2, false),
            Address::Based(_, vgpr) | Address::Lds(vgpr) => vgprs(vgpr, 1, false),
            Address::Scratch(_, vgpr) | Address::Buffer { lane_offset: vgpr, .. } => {
                vgpr.into_iter().for_each(|vgpr| vgprs(vgpr, 1, false));
            }
        }
        let words = self.bytes.div_ceil(4) as usize;
        for transfer in [self.first].iter().chain(&self.second) {
            match transfer.action {
                Action::Load { to, .. } => vgprs(to, words, true),
                Action::Store { from, .. } => vgprs(from, words, false),
                Action::Atomic { semantics, data, old_to } => {
                    data.iter()
                        .zip(&semantics.sources[1..])
                        .for_each(|(&vgpr, kind)| vgprs(vgpr, kind.words(), false));
                    old_to.into_iter().for_each(|vgpr| vgprs(vgpr, words, true));
                }
            }
        }
    }
}
