//! Counts what waves execute.

use simulator_machine::{BasicBlock, Counts, Listener, Stop, Wave, Workgroup};

/// What the waves that one host thread ran have cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// What they executed.
    pub counts: Counts,
    /// The end of the highest stack access by any work-item.
    pub peak_stack_bytes: u32,
}

impl Counters {
    pub(crate) fn merge(&mut self, other: Self) {
        self.counts += other.counts;
        self.peak_stack_bytes = self.peak_stack_bytes.max(other.peak_stack_bytes);
    }
}

impl Listener for Counters {
    #[inline]
    fn retired(&mut self, block: &BasicBlock) {
        self.counts += block.counts;
    }

    fn descheduled(&mut self, _: &Workgroup, wave: &Wave, _: Stop) {
        self.peak_stack_bytes = self.peak_stack_bytes.max(wave.peak_stack_bytes);
    }
}
