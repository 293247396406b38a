//! A lock that waves take, for the heap's slow path and for host calls.
//!
//! The active lanes of a wave hold it together, so no lane ever waits for another lane of its wave.
//! It needs no set-up, and so works in constructors and in kernels that are not OpenMP's.

use crate::arch::{sync, wave};
use crate::errata;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A ticket lock: waves get it in the order in which they asked, and waiting is only reading.
///
/// A wave draws a ticket for each of its lanes, and each lane hands in its own. So the next wave
/// waits for them all, and sees what all wrote, even if the compiler lets them leave apart.
#[derive(Default)]
pub struct WaveLock {
    next_ticket: AtomicU32,
    now_serving: AtomicU32,
}

impl WaveLock {
    /// A lock that nobody holds.
    pub const fn new() -> Self {
        Self { next_ticket: AtomicU32::new(0), now_serving: AtomicU32::new(0) }
    }

    /// Runs `act` in all the active lanes at once, while no other wave holds the lock.
    pub fn hold<R>(&self, act: impl FnOnce() -> R) -> R {
        errata::keep_generic_mode();
        let lanes = wave::active().count_ones();
        let drawn = if wave::is_first() { self.next_ticket.fetch_add(lanes, Relaxed) } else { 0 };
        let ticket = wave::first(drawn);
        while wave::first(self.now_serving.load(Relaxed)) != ticket {
            sync::pause();
        }
        // This pair of fences shows each holder what the one before it wrote.
        sync::acquire_device();
        let result = act();
        sync::release_device();
        self.now_serving.fetch_add(1, Relaxed);
        result
    }

    /// Runs `act` in each active lane in turn, each time with the lock held.
    pub fn hold_alone<R: Default>(&self, mut act: impl FnMut() -> R) -> R {
        in_turn(|| self.hold(&mut act))
    }
}

/// Runs `act` in each active lane by itself.
#[inline(always)]
pub fn in_turn<R: Default>(mut act: impl FnMut() -> R) -> R {
    let mut result = R::default();
    // All lanes go round this loop together. Were each to leave after its turn, the compiler
    // could move the turn to after the loop, where they would take it at the same time.
    let mut waiting = wave::active();
    while waiting != 0 {
        if wave::lane() == waiting.trailing_zeros() {
            result = act();
        }
        waiting &= wave::ballot(wave::lane() != waiting.trailing_zeros());
    }
    result
}
