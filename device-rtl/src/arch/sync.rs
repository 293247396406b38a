//! Fences, barriers and time.
//!
//! Rust's atomics are all of system scope, where acquire and release flush the most caches. So the
//! runtime's atomics are relaxed, and order comes from these fences, which name their scope.

use core::arch::amdgpu;

unsafe extern "C" {
    #[link_name = "gcnrt.fence.wave"]
    safe fn fence_wave();
    #[link_name = "gcnrt.aligned_barrier"]
    safe fn bare_aligned_barrier();
    /// Makes earlier accesses visible to a thread of this workgroup that acquires after a later store.
    #[link_name = "gcnrt.release.workgroup"]
    pub safe fn release_workgroup();
    /// The other half of [`release_workgroup`].
    #[link_name = "gcnrt.acquire.workgroup"]
    pub safe fn acquire_workgroup();
    /// Makes earlier accesses visible to a thread of this device that acquires after a later store.
    #[link_name = "gcnrt.release.device"]
    pub safe fn release_device();
    /// The other half of [`release_device`].
    #[link_name = "gcnrt.acquire.device"]
    pub safe fn acquire_device();
    /// Both, and in one order with every other flush on this device.
    #[link_name = "gcnrt.flush.device"]
    pub safe fn flush_device();
    /// A count that rises at the frequency in the device environment.
    #[link_name = "gcnrt.steady_clock"]
    pub safe fn steady_clock() -> u64;
}

/// A point that the compiler must have the wave's lanes reach together. It is no instruction.
#[inline(always)]
pub fn rejoin_lanes() {
    amdgpu::wave_barrier();
}

/// Orders memory among the lanes of a wave. They run in step, so this binds only the compiler.
#[inline(always)]
pub fn wave_barrier() {
    rejoin_lanes();
    fence_wave();
}

/// Waits for every live wave of the workgroup, each of which may be at a barrier of its own.
#[inline(always)]
pub fn workgroup_barrier() {
    release_workgroup();
    amdgpu::s_barrier();
    acquire_workgroup();
}

/// A [`workgroup_barrier`] that all the workgroup's threads reach at this very call.
///
/// Told so, the optimiser forwards values across it, and deletes it when it orders nothing.
#[inline(always)]
pub fn aligned_barrier() {
    release_workgroup();
    bare_aligned_barrier();
    acquire_workgroup();
}

/// Lets other waves run for about 64 cycles; for use in a polling loop.
pub fn pause() {
    amdgpu::s_sleep::<1>();
}
