//! Which accesses of one lane happen before those of another lane of its wave.
//!
//! The hardware runs them in step, but a program may not rely on that: it does not say which iterations share a wave.
//! Whatever orders two lanes starts with a barrier, a fence or an atomic operation in the one, and ends with such in the
//! other. So two that have both had one since an access are taken to be ordered.

use simulator_isa::semantics::lanes;

/// Times are the numbers of the wave's accesses.
pub(crate) struct LaneOrder {
    /// When they last met at a barrier.
    met: u32,
    /// When each last synchronised in some other way.
    synchronised: [u32; 64],
}

impl LaneOrder {
    pub fn new() -> Self {
        Self { met: 0, synchronised: [0; 64] }
    }

    pub fn meet(&mut self, now: u32) {
        self.met = now;
    }

    #[inline]
    pub fn synchronise(&mut self, active: u64, now: u32) {
        lanes(active).for_each(|lane| self.synchronised[lane] = now);
    }

    /// One of the `earlier` lanes and another of the `later`, if nothing has ordered them since `time`.
    #[inline]
    pub fn unordered(&self, earlier: [u8; 2], later: [u8; 2], time: u32) -> Option<(usize, usize)> {
        let pairs =
            earlier.into_iter().flat_map(|a| later.map(|b| (usize::from(a), usize::from(b))));
        let mut pairs = pairs.take_while(|_| self.met < time);
        pairs.find(|&(a, b)| a != b && self.synchronised[a].min(self.synchronised[b]) < time)
    }
}
