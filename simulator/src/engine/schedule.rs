//! Who runs next, and for how long.

/// The instructions that a wave runs before the next in its group has a turn.
const WAVE_SHARE: u64 = 2048;
/// The instructions that a group runs before the next resident one has a turn.
const GROUP_SHARE: u64 = 16 * WAVE_SHARE;

/// Without a seed, everything takes equal turns in order. With one, order and lengths vary but
/// repeat.
pub(super) struct Schedule(Option<u64>);

impl Schedule {
    pub fn new(seed: Option<u64>) -> Self {
        Self(seed)
    }

    /// SplitMix64, written out so that no update of a dependency changes what a seed means.
    fn random(&mut self) -> Option<u64> {
        let state = self.0.as_mut()?;
        *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (*state ^ *state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Some(mixed ^ mixed >> 31)
    }

    /// How many of those that are in line to pass over.
    pub fn skip(&mut self, waiting: usize) -> usize {
        self.random().map_or(0, |random| random as usize % waiting.max(1))
    }

    pub fn wave_share(&mut self) -> u64 {
        self.share(WAVE_SHARE)
    }

    pub fn group_share(&mut self) -> u64 {
        self.share(GROUP_SHARE)
    }

    /// Each power of two up to `most` is as likely, so that there are both fine interleavings and
    /// long runs.
    fn share(&mut self, most: u64) -> u64 {
        self.random().map_or(most, |random| most >> (random % u64::from(most.ilog2() + 1)))
    }
}
