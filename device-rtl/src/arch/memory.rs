//! The wrappers of `memory.ll`: atomics on the device's own memory, and the private stack.

use core::ffi::c_void;
use core::mem::offset_of;
use core::sync::atomic::AtomicU64;
use gcnrt_abi::dispatch::DispatchPacket;

/// A function that is lent a block of memory, with its caller's context.
pub type Borrower = unsafe extern "C" fn(block: *mut c_void, context: *mut c_void);

unsafe extern "C" {
    /// A relaxed load, of device scope. The word must be in this device's global memory.
    #[link_name = "gcnrt.device_load"]
    pub fn device_load(word: &AtomicU64) -> u64;
    /// A relaxed AND, of device scope. The word must be in this device's global memory.
    #[link_name = "gcnrt.device_fetch_and"]
    pub fn device_fetch_and(word: &AtomicU64, value: u64) -> u64;
    /// A relaxed OR, of device scope. The word must be in this device's global memory.
    #[link_name = "gcnrt.device_fetch_or"]
    pub fn device_fetch_or(word: &AtomicU64, value: u64) -> u64;
    /// How many bytes of its stack the calling thread is using. The stack grows up from 0.
    #[link_name = "gcnrt.stack_position"]
    pub safe fn stack_position() -> u32;
    /// Calls `body` with a block from the stack, aligned to 16 bytes. Nothing checks that it fits.
    ///
    /// A wave has one stack pointer, so it moves by the most that any active lane asks for.
    #[link_name = "gcnrt.with_stack_block"]
    pub fn with_stack_block(bytes: u32, body: Borrower, context: *mut c_void);
    /// Calls `allocate`, and lets the optimiser treat the result as it does `malloc`'s.
    #[link_name = "gcnrt.as_allocation"]
    pub safe fn as_allocation(size: usize, allocate: extern "C" fn(usize) -> *mut u8) -> *mut u8;
    /// Calls `free` on a block from [`as_allocation`], unless the optimiser has deleted both calls.
    #[link_name = "gcnrt.as_deallocation"]
    pub fn as_deallocation(block: *mut u8, size: usize, free: unsafe extern "C" fn(*mut u8, usize));
    /// The most bytes that the heap may hold.
    #[link_name = "__gcnrt_heap_limit"]
    pub safe static HEAP_LIMIT: usize;
    #[link_name = "gcnrt.dispatch_u32"]
    fn dispatch_u32(offset: usize) -> u32;
}

/// The bytes of stack that this launch gave each thread.
pub fn stack_bytes() -> u32 {
    // SAFETY: the offset is that of a field.
    unsafe { dispatch_u32(offset_of!(DispatchPacket, private_segment_size)) }
}
