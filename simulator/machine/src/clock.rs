//! The time that kernels read.

use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::time::{Duration, Instant};

/// The ticks per second of [`clock()`].
pub const CLOCK_FREQUENCY: u64 = 100_000_000;

/// The host's steady clock. Kernels read it unless their device has a [virtual](Clock::Virtual) one.
pub fn clock() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    CLOCK_FREQUENCY + START.elapsed().as_nanos() as u64 / (1_000_000_000 / CLOCK_FREQUENCY)
}

/// How long a virtual clock stands still for a wave that waits for the host. An answer that comes within
/// this takes no time, and a wait that is never answered still ends.
const HOSTS_GRACE: Duration = Duration::from_secs(2);

/// A device's steady clock.
#[derive(Debug)]
pub enum Clock {
    /// It follows the host's.
    Host,
    /// It ticks once for each instruction that a wave executes, and skips ahead while all the device's
    /// waves wait. What kernels read does not depend on how busy the host is.
    Virtual(VirtualTime),
}

/// The state of a [virtual](Clock::Virtual) clock, which the dispatches of a device share.
#[derive(Debug)]
pub struct VirtualTime {
    ticks: AtomicU64,
    /// The host threads that have a wave to run.
    busy_runners: AtomicU32,
    /// How often it has stood still for the host in vain.
    unanswered: AtomicU32,
}

impl Clock {
    /// A virtual clock that has not run yet.
    pub fn new_virtual() -> Self {
        let (busy_runners, unanswered) = Default::default();
        Self::Virtual(VirtualTime { ticks: CLOCK_FREQUENCY.into(), busy_runners, unanswered })
    }

    /// The time, once so many more instructions have been executed.
    pub(crate) fn after(&self, instructions: u64) -> u64 {
        match self {
            Self::Host => clock(),
            Self::Virtual(time) => time.ticks.load(Relaxed) + instructions,
        }
    }

    pub(crate) fn advance(&self, by: u64) {
        if let Self::Virtual(time) = self {
            time.ticks.fetch_add(by, Relaxed);
        }
    }

    /// Keeps a virtual clock from skipping while the result lives.
    pub(crate) fn hold(&self) -> Option<Hold<'_>> {
        let Self::Virtual(time) = self else { return None };
        time.busy_runners.fetch_add(1, Relaxed);
        Some(Hold(time))
    }
}

impl VirtualTime {
    /// Skips to `deadline`, unless some wave has work to do.
    pub(crate) fn skip_to(&self, deadline: u64) {
        if self.busy_runners.load(Relaxed) == 0 {
            self.ticks.fetch_max(deadline, Relaxed);
        }
    }

    /// How long it stands still for the host. That shrinks, so that a program whose timed waits only happen
    /// to read the host's memory does not pay each time.
    pub(crate) fn grace(&self) -> Duration {
        HOSTS_GRACE / 4u32.saturating_pow(self.unanswered.load(Relaxed))
    }

    pub(crate) fn waited_in_vain(&self) {
        self.unanswered.fetch_add(1, Relaxed);
    }
}

/// See [`Clock::hold`].
pub(crate) struct Hold<'a>(&'a VirtualTime);

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        self.0.busy_runners.fetch_sub(1, Relaxed);
    }
}
