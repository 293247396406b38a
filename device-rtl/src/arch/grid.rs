//! Where a thread is in its launch. An OpenMP team runs on some or all of a workgroup's threads.

use core::arch::amdgpu;
use core::hint::assert_unchecked;
use core::mem::offset_of;
use gcnrt_abi::dispatch::ImplicitArguments;
use gcnrt_abi::processor::MAX_WORKGROUP_SIZE;

/// The most threads that a workgroup can have.
pub const MAX_THREADS: usize = MAX_WORKGROUP_SIZE as usize;

/// The most waves that a workgroup can have.
pub const MAX_WAVES: usize = MAX_THREADS / 32;

unsafe extern "C" {
    #[link_name = "gcnrt.implicit_arguments"]
    fn sixteen_bytes(offset: usize) -> u128;
}

/// The implicit argument at `offset`, with those after it in the upper bits.
///
/// Reading sixteen bytes at a time lets the workgroup's size share a load with the number of workgroups.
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
    /// This thread's position in its workgroup.
    pub fn thread(self) -> u32 {
        match self {
            Self::X => amdgpu::workitem_id_x(),
            Self::Y => amdgpu::workitem_id_y(),
            Self::Z => amdgpu::workitem_id_z(),
        }
    }

    /// This workgroup's position in the launch.
    pub fn workgroup(self) -> u32 {
        match self {
            Self::X => amdgpu::workgroup_id_x(),
            Self::Y => amdgpu::workgroup_id_y(),
            Self::Z => amdgpu::workgroup_id_z(),
        }
    }

    /// The threads in a workgroup.
    pub fn threads(self) -> u32 {
        let offset = offset_of!(ImplicitArguments, group_size) + 2 * self as usize;
        // SAFETY: the offset is that of a field, and the hardware launches no other sizes.
        unsafe {
            let threads = implicit_argument(offset) & 0xffff;
            assert_unchecked(threads.wrapping_sub(1) < MAX_THREADS as u32);
            threads
        }
    }

    /// The workgroups in the launch. The dispatch packet has only the total of threads, which would
    /// take a division; the implicit arguments have the answer.
    pub fn workgroups(self) -> u32 {
        // SAFETY: the offset is that of a field, and this thread's own workgroup is one of them.
        unsafe {
            let workgroups =
                implicit_argument(offset_of!(ImplicitArguments, block_count) + 4 * self as usize);
            assert_unchecked(workgroups != 0);
            workgroups
        }
    }
}

/// This thread's position in its workgroup.
pub fn thread() -> u32 {
    Axis::X.thread()
}

/// The threads in a workgroup.
pub fn threads() -> u32 {
    Axis::X.threads()
}

/// This workgroup's position in the launch.
pub fn workgroup() -> u32 {
    Axis::X.workgroup()
}

/// The workgroups in the launch.
pub fn workgroups() -> u32 {
    Axis::X.workgroups()
}
