//! What a kernel learns about its launch: the dispatch packet and the implicit kernel arguments.
//!
//! Addresses are `u64`, because to the host they are numbers in another processor's memory.

/// The AQL packet that starts a kernel. Device code reads it through the dispatch pointer.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DispatchPacket {
    /// The packet's type and fences. It is written last, together with `setup`.
    pub header: u16,
    /// The grid's number of dimensions, from 1 to 3.
    pub setup: u16,
    /// The work-items in a workgroup; 1 in a dimension that is not used.
    pub workgroup_size: [u16; 3],
    /// Must be zero.
    pub reserved0: u16,
    /// The work-items, not the workgroups, in the grid; 1 in a dimension that is not used.
    pub grid_size: [u32; 3],
    /// Each work-item's stack, in bytes.
    pub private_segment_size: u32,
    /// Each workgroup's LDS, static and dynamic together, in bytes.
    pub group_segment_size: u32,
    /// The address of the kernel descriptor.
    pub kernel_object: u64,
    /// The address of the kernel's arguments.
    pub kernarg_address: u64,
    /// Must be zero.
    pub reserved1: u64,
    /// The signal that is decremented when the kernel has ended, or zero.
    pub completion_signal: u64,
}

impl DispatchPacket {
    /// The packet that is in these bytes.
    pub fn from_bytes(bytes: &[u8; 64]) -> Self {
        let half = |offset: usize| u16::from_le_bytes(bytes.as_chunks().0[offset / 2]);
        let word = |offset: usize| u32::from_le_bytes(bytes.as_chunks().0[offset / 4]);
        let wide = |offset: usize| u64::from_le_bytes(bytes.as_chunks().0[offset / 8]);
        Self {
            header: half(0),
            setup: half(2),
            workgroup_size: [4, 6, 8].map(half),
            reserved0: half(10),
            grid_size: [12, 16, 20].map(word),
            private_segment_size: word(24),
            group_segment_size: word(28),
            kernel_object: wide(32),
            kernarg_address: wide(40),
            reserved1: wide(48),
            completion_signal: wide(56),
        }
    }
}

/// The block that follows a kernel's own arguments in code objects v5 and v6.
///
/// A kernel that uses none of these has no such block, and one that uses only some may have a prefix of it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImplicitArguments {
    /// The number of whole workgroups.
    pub block_count: [u32; 3],
    /// The work-items in a whole workgroup.
    pub group_size: [u16; 3],
    /// The work-items in the last, partial workgroup; zero if there is none.
    pub remainder: [u16; 3],
    /// Reserved for tools.
    pub reserved0: [u64; 2],
    /// What OpenCL adds to each global id.
    pub global_offset: [u64; 3],
    /// The grid's number of dimensions.
    pub grid_dims: u16,
    /// Padding.
    pub reserved1: [u16; 3],
    /// The address of OpenCL's `printf` buffer.
    pub printf_buffer: u64,
    /// The address of HIP's host-call buffer.
    pub hostcall_buffer: u64,
    /// The address of HIP's state for synchronising several grids.
    pub multigrid_sync: u64,
    /// The address of HIP's device heap.
    pub heap: u64,
    /// The address of OpenCL's default device queue.
    pub default_queue: u64,
    /// The address of OpenCL's record of an enqueued kernel.
    pub completion_action: u64,
    /// The LDS that this launch has beyond the kernel's static LDS, in bytes.
    pub dynamic_lds_size: u32,
    /// Padding.
    pub reserved2: [u32; 17],
    /// The high half of the private aperture's address, for processors before gfx9.
    pub private_base: u32,
    /// The high half of the LDS aperture's address, for processors before gfx9.
    pub shared_base: u32,
    /// The address of the queue that launched the kernel.
    pub queue: u64,
    /// Padding.
    pub reserved3: [u64; 6],
}

impl ImplicitArguments {
    /// The block starts at the first multiple of this after the kernel's own arguments.
    pub const ALIGNMENT: usize = 8;
}

#[cfg(test)]
mod tests {
    use super::*;
    use core::mem::offset_of;

    #[test]
    fn the_packet_is_laid_out_as_hsa_says() {
        assert_eq!(size_of::<DispatchPacket>(), 64);
        assert_eq!(offset_of!(DispatchPacket, workgroup_size), 4);
        assert_eq!(offset_of!(DispatchPacket, grid_size), 12);
        assert_eq!(offset_of!(DispatchPacket, private_segment_size), 24);
        assert_eq!(offset_of!(DispatchPacket, kernel_object), 32);
        assert_eq!(offset_of!(DispatchPacket, completion_signal), 56);
    }

    #[test]
    fn implicit_arguments_are_where_llvm_puts_them() {
        assert_eq!(size_of::<ImplicitArguments>(), 256);
        assert_eq!(offset_of!(ImplicitArguments, group_size), 12);
        assert_eq!(offset_of!(ImplicitArguments, remainder), 18);
        assert_eq!(offset_of!(ImplicitArguments, global_offset), 40);
        assert_eq!(offset_of!(ImplicitArguments, grid_dims), 64);
        assert_eq!(offset_of!(ImplicitArguments, hostcall_buffer), 80);
        assert_eq!(offset_of!(ImplicitArguments, dynamic_lds_size), 120);
        assert_eq!(offset_of!(ImplicitArguments, private_base), 192);
        assert_eq!(offset_of!(ImplicitArguments, queue), 200);
    }
}
