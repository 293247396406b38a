//! The one-time initialisation of a C++ function's static variable.
//!
//! The compiler emits `if (!done && begin(&guard)) { initialise; finish(&guard); }`, where `done`
//! is an acquiring load of the guard's first byte.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use device_rtl::arch::{note, sync, wave};
use device_rtl::errata;

const UNTOUCHED: u32 = 0;
const DONE: u32 = 1;
const UNDER_WAY: u32 = 1 << 8;

/// Whether the calling thread must initialise the variable.
///
/// A wave waits here for another wave that is initialising. The lanes beside the chosen thread
/// cannot wait for it, and need not: they are stopped while it runs the body of the `if`.
pub fn begin(guard: &AtomicU32) -> bool {
    errata::keep_generic_mode();
    let chosen =
        wave::is_first() && guard.compare_exchange(UNTOUCHED, UNDER_WAY, Relaxed, Relaxed).is_ok();
    if wave::ballot(chosen) == 0 {
        while wave::first(guard.load(Relaxed)) != DONE {
            sync::pause();
        }
        sync::acquire_device();
    }
    chosen
}

/// Publishes the variable.
pub fn finish(guard: &AtomicU32) {
    sync::release_device();
    guard.store(DONE, Relaxed);
    note::published();
}
