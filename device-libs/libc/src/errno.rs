//! `errno`, of which each thread has its own.
//!
//! It is in LDS, so it holds garbage until it is set, as C allows in a new thread. If the program never reads it, the
//! optimiser deletes it with the library's stores.

use core::cell::Cell;
use device_rtl::arch::grid::{Axis, MAX_THREADS};
use device_rtl::arch::lds::Storage;
use device_rtl::errata;

#[unsafe(link_section = "llvm:lds-state")]
#[unsafe(export_name = "gcnrt.per_thread.errno")]
static ERRNO: Storage<Cell<[i32; MAX_THREADS]>> = Storage::zeroed();

/// The calling thread's.
#[inline(always)]
pub fn location() -> *mut i32 {
    errata::keep_generic_mode();
    let row = Axis::Z.thread() * Axis::Y.threads() + Axis::Y.thread();
    let thread = row * Axis::X.threads() + Axis::X.thread();
    // SAFETY: no workgroup has more threads.
    unsafe { ERRNO.get().as_ptr().cast::<i32>().add(thread as usize) }
}
