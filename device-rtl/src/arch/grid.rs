//! Where a thread is in its launch. A hardware workgroup is called a block here, to keep it apart
//! from the OpenMP team that runs on some or all of its threads.

use core::arch::amdgpu;
use core::hint::assert_unchecked;
use core::mem::offset_of;
use gcnrt_abi::dispatch::ImplicitArguments;
use gcnrt_abi::processor::MAX_WORKGROUP_SIZE;

/// The most threads that a block can have.
pub const MAX_THREADS: usize = MAX_WORKGROUP_SIZE as usize;

/// The most waves that a block can have.
pub const MAX_WAVES: usize = MAX_THREADS / 32;

unsafe extern "C" {
    #[link_name = "gcnrt.implicit_arguments"]
    fn sixteen_bytes(offset: usize) -> u128;
}

/// The implicit argument at `offset`, with those after it in the upper bits.
///
/// Reading sixteen bytes at a time lets the block's size share a load with the number of blocks.
/// By itself, the optimiser would leave that load inside the loop over a team's chunks.
///
/// # Safety
///
/// `offset` must be that of a field.
#[inline(always)]
unsafe fn implicit_argument(offset: usize) -> u32 {
    // SAFETY: the arguments' size is a multiple of sixteen.
    (unsafe { sixteen_bytes(offset / 16 * 16) } >> (offset % 16 * 8)) as u32
}

/// One of the three dimensions of a launch. OpenMP kernels use only the first.
#[derive(Clone, Copy)]
pub enum Axis {
    /// The dimension along which neighbouring lanes lie.
    X,
    /// The second dimension.
    Y,
    /// The third dimension.
    Z,
}

impl Axis {
    /// This thread's position in its block.
    pub fn thread(self) -> u32 {
        match self {
            Self::X => amdgpu::workitem_id_x(),
            Self::Y => amdgpu::workitem_id_y(),
            Self::Z => amdgpu::workitem_id_z(),
        }
    }

    /// This block's position in the launch.
    pub fn block(self) -> u32 {
        match self {
            Self::X => amdgpu::workgroup_id_x(),
            Self::Y => amdgpu::workgroup_id_y(),
            Self::Z => amdgpu::workgroup_id_z(),
        }
    }

    /// The threads in a block.
    pub fn threads(self) -> u32 {
        let offset = offset_of!(ImplicitArguments, group_size) + 2 * self as usize;
        // SAFETY: the offset is that of a field, and the hardware launches no other sizes.
        unsafe {
            let threads = implicit_argument(offset) & 0xffff;
            assert_unchecked(threads.wrapping_sub(1) < MAX_THREADS as u32);
            threads
        }
    }

    /// The blocks in the launch. The dispatch packet has only the total of threads, which would
    /// take a division; the implicit arguments have the answer.
    pub fn blocks(self) -> u32 {
        // SAFETY: the offset is that of a field, and this thread's own block is one of them.
        unsafe {
            let blocks =
                implicit_argument(offset_of!(ImplicitArguments, block_count) + 4 * self as usize);
            assert_unchecked(blocks != 0);
            blocks
        }
    }
}

/// This thread's position in its block.
pub fn thread() -> u32 {
    Axis::X.thread()
}

/// The threads in a block.
pub fn threads() -> u32 {
    Axis::X.threads()
}

/// This block's position in the launch.
pub fn block() -> u32 {
    Axis::X.block()
}

/// The blocks in the launch.
pub fn blocks() -> u32 {
    Axis::X.blocks()
}
