//! Loads, stores and atomic operations.

use std::fmt;
use std::ops::Range;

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
    /// Through the descriptor in four scalar registers. If that is the stack's, the wave's offset
    /// counts the bytes of all lanes.
    Buffer {
        descriptor: u8,
        wave_offset: Scalar,
        lane_offset: Option<u16>,
        index: Option<u16>,
        /// Generations differ in what a descriptor means.
        generation: u8,
    },
    /// A scalar base, and a word further for each lane.
    GlobalByLane(Scalar),
    /// The low half of M0, and `step` bytes further for each lane.
    LdsByM0 {
        step: u8,
    },
    Scalar {
        base: Scalar,
        offset: Scalar,
    },
    ScalarBuffer {
        descriptor: u8,
        offset: Scalar,
    },
}

impl Address {
    /// The vector registers that it is made from.
    pub fn vgprs(&self) -> Range<u16> {
        let (first, count) = match *self {
            Self::Flat(first) | Self::Global(first) => (first, 2),
            Self::Buffer { index: Some(first), lane_offset: Some(_), .. } => (first, 2),
            Self::Based(_, only)
            | Self::Lds(only)
            | Self::Scratch(_, Some(only))
            | Self::Buffer { index: Some(only), .. }
            | Self::Buffer { lane_offset: Some(only), .. } => (only, 1),
            _ => (0, 0),
        };
        first..first + count
    }
}

/// An access whose data is in no vector register. The registers that its action names are stand-ins,
/// numbered from 0.
#[derive(Clone, Copy)]
pub struct StagedOp {
    pub memory: MemoryOp,
    pub staging: Staging,
}

/// Where the data of a [`StagedOp`] comes from and goes to.
#[derive(Clone, Copy, Debug)]
pub enum Staging {
    /// The scalar registers from this one. The access is made once, even if no lane is active.
    Scalars(u8),
    /// Each lane's value goes to LDS, after that of the lane before. The first is at the instruction's
    /// offset from the address in the low bits of M0.
    Lds { address_bits: u8 },
    /// The access is made once, with the number of active lanes. They all get its result.
    Count { to: u16 },
}

impl StagedOp {
    /// The most stand-ins that an operation names.
    pub const REGISTERS: usize = 16;

    /// How many stand-ins it reads, and how many it writes.
    pub fn words(&self) -> [u8; 2] {
        let mut words = [0; 2];
        self.memory.visit_data(&mut |_, count, written| words[usize::from(written)] += count as u8);
        words
    }

    pub(super) fn visit_vgprs(&self, vgprs: &mut dyn FnMut(u16, usize, bool)) {
        let address = self.memory.address.vgprs();
        vgprs(address.start, address.len(), false);
        if let Staging::Count { to } = self.staging {
            vgprs(to, 1, true);
        }
    }
}

impl MemoryOp {
    pub(super) fn visit_vgprs(&self, vgprs: &mut dyn FnMut(u16, usize, bool)) {
        let address = self.address.vgprs();
        vgprs(address.start, address.len(), false);
        self.visit_data(vgprs);
    }

    fn visit_data(&self, vgprs: &mut dyn FnMut(u16, usize, bool)) {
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
