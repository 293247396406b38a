//! Policies for who runs next, and for how long.

/// The longest time slice of a wave, in instructions.
const WAVE_SLICE: u64 = 2048;
/// The longest of a workgroup, which its waves share.
const WORKGROUP_SLICE: u64 = 16 * WAVE_SLICE;

/// Makes the choices that hardware is free to make.
pub trait Scheduler {
    /// Which of so many resident workgroups, or of a workgroup's waves, is next. 0 is the one that has
    /// waited longest. There is at least one.
    fn choose(&mut self, candidates: usize) -> usize;

    /// The instructions that the next wave may run. It goes on to the end of a basic block.
    fn wave_slice(&mut self) -> u64;

    /// The sum of its waves' slices after which the next workgroup gives way. Neither may be 0.
    fn workgroup_slice(&mut self) -> u64;
}

/// Everything runs in order, for equal slices. They are short enough that neighbouring workgroups find each
/// other's data in the host's caches.
#[derive(Clone, Copy, Debug)]
pub struct RoundRobin;

impl Scheduler for RoundRobin {
    fn choose(&mut self, _: usize) -> usize {
        0
    }

    fn wave_slice(&mut self) -> u64 {
        WAVE_SLICE / 2
    }

    fn workgroup_slice(&mut self) -> u64 {
        2 * WAVE_SLICE
    }
}

/// Order and slices vary, but repeat for the same seed.
#[derive(Clone, Copy, Debug)]
pub struct Seeded(pub u64);

impl Seeded {
    /// SplitMix64, written out so that no update of a dependency changes what a seed means.
    fn random(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// Each power of two up to `most` is as likely, so that there are both fine interleavings and
    /// long runs.
    fn slice(&mut self, most: u64) -> u64 {
        most >> (self.random() % u64::from(most.ilog2() + 1))
    }
}

impl Scheduler for Seeded {
    fn choose(&mut self, candidates: usize) -> usize {
        self.random() as usize % candidates
    }

    fn wave_slice(&mut self) -> u64 {
        self.slice(WAVE_SLICE)
    }

    fn workgroup_slice(&mut self) -> u64 {
        self.slice(WORKGROUP_SLICE)
    }
}
