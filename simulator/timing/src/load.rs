//! How long the parts of a compute unit are busy, and what waves spend their time on. All are in cycles.

use std::ops::AddAssign;

/// What a wave can be held up by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stall {
    #[default]
    Memory,
    Lds,
    Atomics,
    Barriers,
}

pub(crate) const STALLS: [Stall; 4] = [Stall::Memory, Stall::Lds, Stall::Atomics, Stall::Barriers];

/// That of some waves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Load {
    pub waves: u64,
    /// From their starts to their ends.
    pub lives: u64,
    /// The parts of those in which they were held up, by [`Stall`].
    pub stalls: [u64; 4],
    /// As [`Cycles::busy`](crate::class::Cycles::busy).
    pub alus: [u64; 3],
    pub first_cache: u64,
    pub lds: u64,
}

impl AddAssign for Load {
    fn add_assign(&mut self, other: Self) {
        self.waves += other.waves;
        self.lives += other.lives;
        self.stalls.iter_mut().zip(other.stalls).for_each(|(own, more)| *own += more);
        self.alus.iter_mut().zip(other.alus).for_each(|(own, more)| *own += more);
        self.first_cache += other.first_cache;
        self.lds += other.lds;
    }
}
