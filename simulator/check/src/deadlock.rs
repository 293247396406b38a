//! Decides when a launch whose waves all wait will never go on.
//!
//! The host, or another kernel, could yet write what they poll. So it takes a while, during which no other checked
//! launch in the process may have been at work.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// How long the host gets to copy something to the device, or to launch another kernel.
const PATIENCE: Duration = Duration::from_secs(3);

/// Counts the time slices that waves have had, in all checked launches.
static SLICES: AtomicU64 = AtomicU64::new(0);

/// Records that a wave has run.
pub(crate) fn progress() {
    SLICES.fetch_add(1, Relaxed);
}

/// The count of slices, and since when it has stood.
#[derive(Default)]
pub(crate) struct Standstill(Option<(u64, Instant)>);

impl Standstill {
    /// Whether nothing has run since a call that was long enough ago.
    pub fn has_lasted(&mut self) -> bool {
        let slices = SLICES.load(Relaxed);
        self.0.take_if(|(before, _)| *before != slices);
        self.0.get_or_insert_with(|| (slices, Instant::now())).1.elapsed() > PATIENCE
    }
}
