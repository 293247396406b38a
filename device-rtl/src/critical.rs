//! `critical` regions.
//!
//! **Contract.** The compiler wraps the region in a loop over the workgroup's threads and lets one in
//! per trip, so only one lane of a wave is ever here, and it is free to wait for other waves. The
//! lock is a zeroed global for each name, so it excludes the threads of other teams as well.

use crate::arch::{self, sync, wave};
use crate::{debug, errata};
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Waits until the region is free, and takes it.
#[inline(always)]
pub fn enter(lock: &AtomicU32) {
    // Branching on a ballot makes the loops scalar, with no masks of lanes to keep.
    while wave::ballot(lock.swap(1, Relaxed) != 0) != 0 {
        if errata::lanes_entered_together() {
            debug::check(|| false, "several lanes of a wave entered a critical region together");
            arch::trap_in_passing();
        }
        // Waiting with loads keeps the waves from fighting over the word's cache line.
        while wave::ballot(lock.load(Relaxed) != 0) != 0 {
            sync::pause();
        }
    }
    sync::acquire_device();
}

/// Frees the region.
#[inline(always)]
pub fn leave(lock: &AtomicU32) {
    sync::release_device();
    lock.store(0, Relaxed);
}
