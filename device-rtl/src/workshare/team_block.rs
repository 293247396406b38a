//! A block of the heap that a team's threads get together, such as a scan's buffer.
//!
//! **Contract.** Every thread of the team calls [`allocate`] with the same size, and later [`free`].

use crate::arch::lds;
use crate::memory::heap::{self, ALIGN};
use crate::state::team::Context;
use crate::{barrier, fault};
use core::cell::Cell;

lds::variables! {
    /// The block, on its way from thread 0 to the others.
    handed_out: Cell<*mut u8>;
}

/// The same new block for every thread. If the heap has no room, the kernel stops.
#[inline(always)]
pub fn allocate(context: Context, bytes: usize) -> *mut u8 {
    let (team, fault) = (context.team(), "the heap has no room for the buffer of a scan");
    if team.thread == 0 {
        let block = fault::allocate(bytes, ALIGN, fault);
        if team.size == 1 {
            return block;
        }
        handed_out().set(block);
    }
    // No thread may read the address before it is there.
    barrier::wait(context);
    let block = handed_out().get();
    // Thread 0 must not hand out another before all have read this one.
    barrier::wait(context);
    block
}

/// Frees the block once every thread is done with it.
///
/// # Safety
///
/// `block` must be what [`allocate`] gave this team, and the caller must not use it afterwards.
#[inline(always)]
pub unsafe fn free(context: Context, block: *mut u8) {
    barrier::wait(context);
    if context.team().thread == 0 {
        // SAFETY: the caller vouches for the block, and the other threads have said the same.
        unsafe { heap::free(block) };
    }
}
