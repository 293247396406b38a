//! One wave's clock. It issues in order, and stops only where an instruction tells it to wait.

use std::collections::VecDeque;

use crate::load::{Load, Stall};

/// The counters of outstanding operations. Before gfx10 the first has the stores too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counter {
    Loads,
    Stores,
    LdsAndScalar,
}

/// The most that a counter holds.
const MAX_OUTSTANDING: usize = 63;

/// Why a wave may have to wait, and until when.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pending {
    pub until: u64,
    pub stall: Stall,
    /// The instruction that is to blame, by its address.
    pub cause: u64,
}

#[derive(Default)]
pub(crate) struct WaveClock {
    /// The cycles since its team started.
    pub now: u64,
    /// Where its next instruction is unless it branches, or 0 before the first.
    pub next: u64,
    /// When its own earlier accesses have left the first cache free, and LDS.
    pub first_cache_free: u64,
    pub lds_free: u64,
    /// The barrier that it has last arrived at.
    pub barrier: u64,
    /// The word that it has last swapped, and when.
    pub lock: Option<(u64, u64)>,
    pub load: Load,
    outstanding: [VecDeque<Pending>; 3],
}

impl WaveClock {
    /// Operations of one counter end in the order in which they began.
    #[inline(always)]
    pub fn begin(&mut self, counter: Counter, pending: Pending) -> Option<(u64, u64)> {
        let held = self.wait(counter, MAX_OUTSTANDING - 1);
        let queue = &mut self.outstanding[counter as usize];
        let earlier = queue.back().filter(|earlier| earlier.until > pending.until);
        queue.push_back(earlier.copied().unwrap_or(pending));
        held
    }

    /// Waits until only so many are outstanding.
    #[inline(always)]
    pub fn wait(&mut self, counter: Counter, most: usize) -> Option<(u64, u64)> {
        let (queue, mut last) = (&mut self.outstanding[counter as usize], None);
        while queue.len() > most {
            last = queue.pop_front();
        }
        self.stall(last?)
    }

    /// Returns the cause and the cycles, if it is held up.
    #[inline(always)]
    pub fn stall(&mut self, Pending { until, stall, cause }: Pending) -> Option<(u64, u64)> {
        let cycles = until.checked_sub(self.now)?;
        self.load.stalls[stall as usize] += cycles;
        self.now = until;
        Some((cause, cycles))
    }

    /// Makes it a new wave's, and keeps its buffers.
    pub fn reset(&mut self) {
        self.outstanding.iter_mut().for_each(VecDeque::clear);
        *self = Self { outstanding: std::mem::take(&mut self.outstanding), ..Self::default() };
    }
}

#[test]
fn a_quick_load_waits_behind_a_slow_one() {
    let mut wave = WaveClock::default();
    for (cause, until) in [(1, 100), (2, 800), (3, 120)] {
        wave.begin(Counter::Loads, Pending { until, stall: Stall::Memory, cause });
    }
    assert_eq!(wave.wait(Counter::Loads, 2), Some((1, 100)));
    assert_eq!(wave.wait(Counter::Loads, 0), Some((2, 700)));
    assert_eq!(wave.wait(Counter::Loads, 0), None);
}
