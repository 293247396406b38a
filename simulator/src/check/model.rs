//! AMDGPUUsage's memory model, read backwards: from the instructions to what the program asked for.

use gcnrt_abi::descriptor::KernelDescriptor;
use gcnrt_abi::processor::Family;

use super::Scope;
use crate::Access;
use crate::instruction::{Address, CachePolicy, MemoryOp};

/// How atomic an access may be. Often a relaxed atomic load or store is the same instruction as a plain one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Atomicity {
    /// The widest scope at which the instruction would do for an atomic access.
    pub reach: Scope,
    /// No plain access looks like it.
    pub certain: bool,
}

impl Atomicity {
    pub const PLAIN: Self = Self::perhaps(Scope::Wave);

    pub const fn perhaps(reach: Scope) -> Self {
        Self { reach, certain: false }
    }

    pub const fn surely(reach: Scope) -> Self {
        Self { reach, certain: true }
    }
}

/// What an instruction that steers the caches does for the model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct CacheEffect {
    pub writes_back: bool,
    /// It invalidates the cache of the wave's compute unit, where a team has more than one.
    pub invalidates_own: bool,
    /// It invalidates the caches that the team shares, but the device does not.
    pub invalidates_shared: bool,
}

/// The rules for one kernel on one processor.
#[derive(Clone, Copy)]
pub(super) struct Model {
    pub family: Family,
    /// A team's waves may be on two compute units, each with its own cache and queues.
    pub split_teams: bool,
}

impl Model {
    pub fn new(family: Family, descriptor: &KernelDescriptor) -> Self {
        Self { family, split_teams: family.generation() >= 10 && descriptor.rsrc1.wgp_mode() }
    }

    /// Whether the device has several L2 caches, so that a release must write one back.
    pub fn needs_write_back(self) -> bool {
        self.family == Family::Gfx94
    }

    pub fn atomicity(self, op: &MemoryOp) -> Atomicity {
        let (access, policy) = (op.first.action.access(), op.policy);
        if op.bytes > 8 || op.second.is_some() {
            return Atomicity::PLAIN;
        }
        if matches!(op.address, Address::Lds(_)) {
            return Atomicity { reach: Scope::Team, certain: access == Access::Atomic };
        }
        let unmarked = if self.split_teams { Scope::Wave } else { Scope::Team };
        let scope = match (self.family, access) {
            (Family::Gfx120, _) => match policy.scope {
                0 if access != Access::Atomic => return Atomicity::perhaps(unmarked),
                0 | 1 => Scope::Team,
                _ => Scope::Device,
            },
            (_, Access::Atomic) => Scope::Device,
            (Family::Gfx94, _) if policy.sc1 => Scope::Device,
            (Family::Gfx94, _) if policy.glc => Scope::Team,
            (Family::Gfx94, _) => return Atomicity::PLAIN,
            (_, Access::Write) => return Atomicity::perhaps(Scope::Device),
            _ if !policy.glc => return Atomicity::perhaps(unmarked),
            (family, _) if family.generation() == 10 && !policy.dlc => Scope::Team,
            _ => Scope::Device,
        };
        Atomicity::surely(scope)
    }

    pub fn cache_effect(self, mnemonic: &str, policy: CachePolicy) -> CacheEffect {
        let invalidates = |own, shared| CacheEffect {
            writes_back: false,
            invalidates_own: own,
            invalidates_shared: shared,
        };
        match mnemonic {
            "buffer_wbl2" => CacheEffect {
                writes_back: self.needs_write_back() && policy.sc1,
                ..CacheEffect::default()
            },
            "buffer_wbinvl1" | "buffer_wbinvl1_vol" | "buffer_gl1_inv" => invalidates(false, true),
            "buffer_inv" => invalidates(false, policy.sc1),
            "buffer_gl0_inv" => invalidates(true, false),
            "global_inv" | "global_wbinv" => invalidates(policy.scope >= 1, policy.scope >= 2),
            _ => CacheEffect::default(),
        }
    }
}
