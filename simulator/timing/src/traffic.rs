//! The exact counts, which need no card.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

macro_rules! traffic {
    ($($(#[$doc:meta])* $field:ident,)*) => {
        /// What some instructions have moved and computed. An access is one instruction of one wave.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct Traffic { $($(#[$doc])* pub $field: u64,)* }

        impl AddAssign for Traffic {
            fn add_assign(&mut self, other: Self) { $(self.$field += other.$field;)* }
        }
    };
}

traffic! {
    /// What lanes have loaded from global memory, stored there or updated.
    global_bytes,
    /// The same for LDS.
    lds_bytes,
    /// The same for their stacks.
    scratch_bytes,
    /// What waves have loaded into scalar registers, such as the kernel's arguments.
    scalar_bytes,
    /// The accesses of lanes to global memory.
    global_accesses,
    /// The [cache lines](crate::LINE_BYTES) that each of those has touched, in all.
    cache_lines,
    /// The accesses to LDS.
    lds_accesses,
    /// The further cycles that those take because lanes want different words of one bank.
    bank_conflicts,
    /// The lanes that were active, summed over the instructions that work on lanes.
    active_lanes,
    /// All the lanes of those instructions.
    issued_lanes,
    /// Floating-point operations on 16 bits or fewer. A multiply-add is two.
    flops_16,
    /// The same on 32 bits.
    flops_32,
    /// The same on 64 bits.
    flops_64,
}

impl Traffic {
    /// Floating-point operations of any width.
    pub fn flops(&self) -> u64 {
        self.flops_16 + self.flops_32 + self.flops_64
    }

    /// The cache lines that an access to global memory touches on average, if there is one.
    pub fn lines_per_access(&self) -> Option<f64> {
        ratio(self.cache_lines, self.global_accesses)
    }

    /// The lines that its bytes would fill.
    pub fn needed_lines_per_access(&self) -> Option<f64> {
        ratio(self.global_bytes, self.global_accesses * crate::LINE_BYTES).map(|it| it.max(1.0))
    }

    /// The cycles that an access to LDS loses on average, if there is one.
    pub fn conflicts_per_access(&self) -> Option<f64> {
        ratio(self.bank_conflicts, self.lds_accesses)
    }

    /// The share of lanes that were active.
    pub fn active_share(&self) -> Option<f64> {
        ratio(self.active_lanes, self.issued_lanes)
    }
}

fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole != 0).then(|| part as f64 / whole as f64)
}

/// What one instruction or one source line has cost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// Its counts.
    pub traffic: Traffic,
    /// Its share of the estimate, by how long waves took to issue it and waited for it. It is 0 without a model.
    pub seconds: f64,
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.traffic += other.traffic;
        self.seconds += other.seconds;
    }
}
