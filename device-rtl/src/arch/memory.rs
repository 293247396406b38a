//! The wrappers of `memory.ll`: atomics on the device's own memory, and the private stack.

use super::wave;
use core::ffi::c_void;
use core::mem::offset_of;
use core::sync::atomic::{AtomicU64, Ordering::Acquire, fence};
use gcnrt_abi::descriptor::KernelDescriptor;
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
    /// Makes earlier accesses visible to a host thread that acquires after a later store.
    #[link_name = "gcnrt.release.system"]
    pub safe fn release_system();
    /// How many bytes of its stack the calling thread is using. The stack grows up from 0.
    #[link_name = "gcnrt.stack_position"]
    pub safe fn stack_position() -> u32;
    #[link_name = "gcnrt.stack_pointer"]
    safe fn stack_pointer() -> u32;
    #[link_name = "gcnrt.move_stack_pointer"]
    fn move_stack_pointer(units: u32);
    /// The address of the byte at `position` in the calling thread's stack.
    #[link_name = "gcnrt.stack_address"]
    pub safe fn stack_address(position: u32) -> *mut c_void;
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

/// The other half of a host thread's release.
pub fn acquire_system() {
    fence(Acquire);
}

/// The bytes of stack that this launch gave each thread.
pub fn stack_bytes() -> u32 {
    // SAFETY: the offset is that of a field.
    unsafe { dispatch_u32(offset_of!(DispatchPacket, private_segment_size)) }
}

/// The bytes of stack that the compiler counted for the running kernel: its deepest chain of frames.
pub fn fixed_stack_bytes() -> u32 {
    const DESCRIPTOR: usize = offset_of!(DispatchPacket, kernel_object);
    // SAFETY: the offsets are those of fields, and the packet names the kernel's loaded descriptor.
    unsafe {
        let address =
            (dispatch_u32(DESCRIPTOR + 4) as usize) << 32 | dispatch_u32(DESCRIPTOR) as usize;
        (*core::ptr::with_exposed_provenance::<KernelDescriptor>(address))
            .private_segment_fixed_size
    }
}

/// The value of a stack pointer that lies past `position` in each active lane's stack.
///
/// It counts one lane's bytes on some processors, and the whole wave's on others.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub fn stack_pointer_past(position: u32) -> u32 {
    // This function calls another, so it has a frame, and its own stack pointer is not 0.
    let counts_wave = stack_pointer() > stack_position();
    wave::largest(position).next_multiple_of(16) * if counts_wave { wave::size() } else { 1 }
}

/// Calls `body` with a block from the stack, aligned to 16 bytes.
///
/// It moves the stack pointer itself, because of the erratum `dynamic-alloca`. That is harmless in a
/// function whose own variables are reached through a frame pointer.
///
/// # Safety
///
/// The block and `body`'s frames must fit in the stack, for every active lane's `bytes`.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline \"frame-pointer\"=\"all\"")]
pub unsafe fn with_stack_block(bytes: u32, body: Borrower, context: *mut c_void) {
    // A position is inside a small frame of its own, a little past the stack pointer.
    const SLACK: u32 = 64;
    // Even when this is shared among 64 lanes, the stack pointer stays aligned to a word.
    const STEP: u32 = 256;
    let position = stack_position();
    // A wave has one stack pointer, which must move by the most that any lane asks for.
    let step = (wave::largest(bytes) + SLACK).next_multiple_of(STEP);
    // SAFETY: the caller vouches for the room, and the pointer is put back.
    unsafe {
        move_stack_pointer(step);
        // It counts one lane's bytes on some processors, and the whole wave's on others.
        let more = if stack_position() - position == step { 0 } else { step * (wave::size() - 1) };
        move_stack_pointer(more);
        body(stack_address(position.next_multiple_of(16)), context);
        move_stack_pointer((step + more).wrapping_neg());
    }
    // The call in this check also keeps the scheduler from mixing that move with the epilogue's
    // own.
    if stack_position() != position {
        super::trap();
    }
}
