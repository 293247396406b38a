//! The runtime's C functions. None of these reads the state that `__kmpc_target_init` sets up.

use core::ffi::c_void;

/// A C stream.
pub type Stream = *mut c_void;

unsafe extern "C" {
    pub safe fn ompx_thread_id(axis: i32) -> u32;
    pub safe fn ompx_block_dim(axis: i32) -> u32;
    pub safe fn ompx_block_id(axis: i32) -> u32;
    pub safe fn ompx_grid_dim(axis: i32) -> u32;
    pub safe fn ompx_sync_block_acq_rel();
    pub safe fn ompx_ballot_sync(lanes: u64, condition: i32) -> u64;
    pub safe fn __kmpc_get_warp_size() -> u32;
    pub safe fn gcnrt_shuffle(value: u32, lane: u32) -> u32;

    pub safe fn gcnrt_stack_size() -> usize;
    pub safe fn gcnrt_stack_remaining() -> usize;
    pub fn gcnrt_with_buffer(
        bytes: usize,
        body: unsafe extern "C" fn(buffer: *mut c_void, context: *mut c_void),
        context: *mut c_void,
    ) -> i32;

    pub safe static stdout: Stream;
    pub safe static stderr: Stream;
    pub fn fwrite(items: *const u8, size: usize, count: usize, stream: Stream) -> usize;
}
