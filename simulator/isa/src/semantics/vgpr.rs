//! A vector register.
//!
//! The loops here are plain ones with fixed bounds, which the compiler turns into vector
//! instructions.

use std::cell::Cell;

/// One vector register: a word for each lane. The words are cells because a result may overwrite
/// its own source.
#[derive(Clone, PartialEq, Eq)]
#[repr(align(64))]
pub struct Vgpr(pub [Cell<u32>; 64]);

/// A register and the next, which holds the high words of 64-bit values.
pub type VgprPair = [Vgpr; 2];

impl Vgpr {
    /// The same word in every lane.
    #[inline]
    pub fn filled(value: u32) -> Self {
        Self(std::array::from_fn(|_| Cell::new(value)))
    }

    /// A lane's value in one register or two.
    #[inline(always)]
    pub fn read(vgprs: &[Self], lane: usize) -> u64 {
        let word = |index: usize| vgprs.get(index).map_or(0, |vgpr| u64::from(vgpr.0[lane].get()));
        word(0) | word(1) << 32
    }

    /// Sets a lane's value in as many as two registers.
    #[inline(always)]
    pub fn write(vgprs: &[Self], lane: usize, value: u64) {
        for (index, vgpr) in vgprs.iter().take(2).enumerate() {
            vgpr.0[lane].set((value >> (32 * index)) as u32);
        }
    }

    /// The value that all `active` lanes hold, if they hold the same.
    #[inline]
    pub fn uniform(&self, active: u64) -> Option<u32> {
        self.ramp(active, 0)
    }

    /// The value of the first of the `active` lanes, if values rise by `step` from each lane to the next.
    #[inline]
    pub fn ramp(&self, active: u64, step: u32) -> Option<u32> {
        let (first, last) = (lanes(active).next()?, 63 - active.leading_zeros() as usize);
        let value = self.0[first].get();
        if value.checked_add(step * (last - first) as u32) != Some(self.0[last].get()) {
            return None;
        }
        let origin = value.wrapping_sub(step * first as u32);
        let mut expected: [u32; 8] =
            std::array::from_fn(|lane| origin.wrapping_add(step * lane as u32));
        let mut differences = [0; 8];
        for (cells, active) in self.0.as_chunks::<8>().0.iter().zip(active.to_le_bytes()) {
            let active = expand(active);
            for lane in 0..8 {
                differences[lane] |= (cells[lane].get() ^ expected[lane]) & active[lane];
                expected[lane] = expected[lane].wrapping_add(8 * step);
            }
        }
        (differences == [0; 8]).then_some(value)
    }

    /// Sets the `active` lanes.
    #[inline]
    pub fn fill(&self, value: u32, active: u64) {
        for (half, active) in halves(active) {
            store(self.half(half), &[value; 32], active);
        }
    }

    /// Copies the `active` lanes of another register.
    #[inline]
    pub fn merge(&self, from: &Self, active: u64) {
        for (half, active) in halves(active) {
            let mut words = [0; 32];
            for (word, cell) in words.iter_mut().zip(from.half(half)) {
                *word = cell.get();
            }
            store(self.half(half), &words, active);
        }
    }

    #[inline(always)]
    pub(super) fn half(&self, half: usize) -> &[Cell<u32>; 32] {
        &self.0.as_chunks().0[half]
    }
}

impl Default for Vgpr {
    fn default() -> Self {
        Self::filled(0)
    }
}

/// The lanes whose bits are set, lowest first.
#[inline]
pub fn lanes(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % 64);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The number and the mask of each half of a wave that has an active lane.
#[inline(always)]
fn halves(active: u64) -> impl Iterator<Item = (usize, u32)> {
    [(0, active as u32), (1, (active >> 32) as u32)].into_iter().filter(|half| half.1 != 0)
}

/// Sets the `active` cells to their words.
#[inline(always)]
pub(super) fn store(cells: &[Cell<u32>; 32], words: &[u32; 32], active: u32) {
    if active == u32::MAX {
        for lane in 0..32 {
            cells[lane].set(words[lane]);
        }
        return;
    }
    for chunk in 0..4 {
        let (active, mut merged) = (expand((active >> (8 * chunk)) as u8), [0; 8]);
        for lane in 0..8 {
            let old = cells[8 * chunk + lane].get();
            merged[lane] = old ^ (old ^ words[8 * chunk + lane]) & active[lane];
        }
        for lane in 0..8 {
            cells[8 * chunk + lane].set(merged[lane]);
        }
    }
}

/// All ones in each of eight lanes whose bit is set.
#[inline(always)]
pub(super) fn expand(mask: u8) -> &'static [u32; 8] {
    #[repr(align(32))]
    struct Table([[u32; 8]; 256]);
    static TABLE: Table = {
        let (mut table, mut index) = ([[0; 8]; 256], 0);
        while index < 256 * 8 {
            table[index / 8][index % 8] = ((index / 8) as u32 >> (index % 8) & 1).wrapping_neg();
            index += 1;
        }
        Table(table)
    };
    &TABLE.0[usize::from(mask)]
}
