//! The private stack: how much is left, and scoped buffers that use it only when they fit.
//!
//! **Contract.** Programs call this through `gcnrt.h`, from any lanes, each with a size of its own.
//! A buffer is the calling thread's alone, and lasts until its borrower returns.
//!
//! Nothing on the hardware guards a stack's end: past it lie other waves' stacks. But the dispatch
//! packet holds the size, and the stack grows up from 0, so a thread can look before it takes.

use super::heap::{self, ALIGN};
use crate::arch::memory::{self, Borrower};
use crate::arch::note::{self, Owner};
use core::ffi::c_void;

/// What a buffer on the stack leaves for the functions that use it. `gcnrt.h` names it too.
pub const MARGIN_BYTES: usize = 2048;

/// The bytes of stack that this launch gave each thread.
pub fn size() -> usize {
    memory::stack_bytes() as usize
}

/// How many of them lie beyond the frames that are in use.
#[inline(always)]
pub fn remaining() -> usize {
    size().saturating_sub(memory::stack_position() as usize)
}

/// Calls `body` with a buffer of `bytes`, aligned to 16: from the stack if that leaves the margin,
/// and else from the heap. Says whether there was memory; if not, `body` is not called.
///
/// Each lane decides for itself, so a wave may run `body` twice, with different lanes.
///
/// # Safety
///
/// `body` must be safe to call with `context`, and must not keep the buffer.
#[inline(always)]
pub unsafe fn with_buffer(bytes: usize, body: Borrower, context: *mut c_void) -> bool {
    if remaining().checked_sub(MARGIN_BYTES).is_some_and(|room| bytes <= room) {
        // SAFETY: the block fits, and the caller vouches for the rest.
        unsafe { memory::with_stack_block(bytes as u32, body, context) };
        return true;
    }
    let buffer = note::allocation(bytes, Owner::Variable, || heap::allocate(bytes, ALIGN));
    if !buffer.is_null() {
        // SAFETY: the caller vouches for `body`, which does not keep the buffer.
        unsafe {
            body(buffer.cast(), context);
            heap::free(buffer);
        }
    }
    !buffer.is_null()
}
