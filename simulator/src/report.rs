//! What a finished dispatch cost.

use crate::Location;

/// What waves executed. Each figure counts once per wave that executes it, whatever the number of
/// active lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Instructions of every kind.
    pub instructions: u64,
    /// Loads, stores and atomics, scalar and vector, on any memory.
    pub memory_operations: u64,
    /// Atomic read-modify-write operations.
    pub atomics: u64,
    /// Arrivals at a barrier.
    pub barriers: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.memory_operations += other.memory_operations;
        self.atomics += other.atomics;
        self.barriers += other.barriers;
    }
}

/// The instructions that one line of one function executed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProfileEntry {
    /// The function and, with debug information, the line.
    pub location: Location,
    /// Counted as in [`Counts::instructions`].
    pub instructions: u64,
}

/// A finished dispatch.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The kernel's name, without `.kd`.
    pub kernel: String,
    /// What it executed.
    pub counts: Counts,
    /// The vector registers allocated to each work-item.
    pub vgprs: u32,
    /// The LDS of each workgroup, as the packet asked.
    pub lds_bytes: u32,
    /// The stack of each work-item, as the packet asked.
    pub stack_bytes: u32,
    /// The end of the highest stack access by any work-item.
    pub peak_stack_bytes: u32,
    /// How long the simulation took. It says nothing about a GPU.
    pub seconds: f64,
    /// Most instructions first. Empty unless [`Config::profile`](crate::Config::profile) is set.
    pub profile: Vec<ProfileEntry>,
}
