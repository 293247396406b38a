//! What a piece of code takes of a processor.

use gcnrt_abi::processor::{Usage, WaveSize};

/// The registers and memory of a kernel, a hardware stage or a shader function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resources {
    /// Its wave size.
    pub wave: WaveSize,
    /// Vector registers per work-item, AGPRs included where they share a file.
    pub vgprs: u32,
    /// Accumulation registers per work-item.
    pub agprs: u32,
    /// Scalar registers per wave.
    pub sgprs: u32,
    /// Static LDS per workgroup, in bytes.
    pub lds_bytes: u32,
    /// The fixed stack frame per work-item, in bytes.
    pub stack_bytes: u32,
    /// Whether recursion, indirect calls or `alloca` may take the stack past that frame.
    pub dynamic_stack: bool,
    /// Whether a workgroup spreads over both compute units of a workgroup processor.
    pub wgp_mode: bool,
}

impl Resources {
    /// What a launch takes, for [`Processor::occupancy`](gcnrt_abi::processor::Processor::occupancy).
    pub fn usage(&self, workgroup_size: u32, dynamic_lds_bytes: u32) -> Usage {
        let Self { wave, vgprs, sgprs, wgp_mode, .. } = *self;
        let lds_bytes = self.lds_bytes.saturating_add(dynamic_lds_bytes);
        Usage { wave, vgprs, sgprs, lds_bytes, workgroup_size, wgp_mode }
    }
}

/// The work-items in a workgroup of these dimensions; `None` for zeros, which leave it open.
pub(crate) fn workgroup_size(dimensions: [u32; 3]) -> Option<u32> {
    Some(dimensions.into_iter().fold(1, u32::saturating_mul)).filter(|&size| size != 0)
}
