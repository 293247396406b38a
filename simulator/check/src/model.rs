//! AMDGPUUsage's memory model, read backwards: from the instructions to what the program asked for.

use gcnrt_abi::descriptor::KernelDescriptor;
use gcnrt_abi::processor::Family;
use simulator_isa::instruction::{Access, Address, CachePolicy, MemoryOp};
use simulator_isa::opcode::{CacheEffect, Level};

use crate::Scope;

/// How atomic an access may be. Often a relaxed atomic load or store is the same instruction as a plain one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Atomicity {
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
pub(crate) struct Steering {
    pub writes_back: bool,
    /// It invalidates the cache of the wave's compute unit, where a team has more than one.
    pub invalidates_own: bool,
    /// It invalidates the caches that the team shares, but the device does not.
    pub invalidates_shared: bool,
}

/// The rules for one kernel on one processor.
#[derive(Clone, Copy)]
pub(crate) struct Model {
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

    pub fn steering(self, effect: CacheEffect, policy: CachePolicy) -> Steering {
        let (own, shared) = match effect.level {
            Level::L0 => (true, false),
            Level::L1 => (false, true),
            Level::ByScope => (policy.scope >= 1, policy.scope >= 2 || policy.sc1),
            Level::L2 | Level::Scalar => (false, false),
        };
        Steering {
            writes_back: effect.writes_back
                && effect.level == Level::L2
                && self.needs_write_back()
                && policy.sc1,
            invalidates_own: effect.invalidates && own,
            invalidates_shared: effect.invalidates && shared,
        }
    }
}
