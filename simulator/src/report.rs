//! What a finished dispatch cost.

use simulator_timing::{Cost, Costs};

use crate::{Counts, Location};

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

/// What a [measuring](crate::Device::measuring) device finds besides.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Measured {
    /// The launch's traffic, and with a card its estimate.
    pub costs: Costs,
    /// The same by function and line. Empty unless [`Config::profile`](crate::Config::profile) is set.
    pub by_location: Vec<(Location, Cost)>,
}
