//! The time that kernels read.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

/// The ticks per second of [`clock()`].
pub const CLOCK_FREQUENCY: u64 = 100_000_000;

/// The host's steady clock. Kernels read it unless their device has a [virtual](Clock::Virtual) one.
pub fn clock() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    CLOCK_FREQUENCY + START.elapsed().as_nanos() as u64 / (1_000_000_000 / CLOCK_FREQUENCY)
}

/// A device's steady clock.
#[derive(Debug)]
pub enum Clock {
    /// It follows the host's.
    Host,
    /// It ticks once for each instruction that a wave executes, and skips ahead while all waves wait for
    /// it. What kernels read does not depend on how busy the host is.
    Virtual(AtomicU64),
}

impl Clock {
    /// A virtual clock that has not run yet.
    pub fn new_virtual() -> Self {
        Self::Virtual(AtomicU64::new(CLOCK_FREQUENCY))
    }

    /// The time, once so many more instructions have been executed.
    pub(crate) fn after(&self, instructions: u64) -> u64 {
        match self {
            Self::Host => clock(),
            Self::Virtual(ticks) => ticks.load(Relaxed) + instructions,
        }
    }

    pub(crate) fn advance(&self, by: u64) {
        if let Self::Virtual(ticks) = self {
            ticks.fetch_add(by, Relaxed);
        }
    }
}
