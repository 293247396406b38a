//! A vector register.
//!
//! The loops here are plain ones with fixed bounds, which the compiler turns into vector
//! instructions.

use std::cell::Cell;
use std::hint::black_box;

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
    #[inline(always)]
    pub fn uniform(&self, active: u64) -> Option<u32> {
        self.ramp(active, 0)
    }

    /// The value of the first of the `active` lanes, if values rise by `step` from each lane to the next.
    #[inline(always)]
    pub fn ramp(&self, active: u64, step: u32) -> Option<u32> {
        let (first, last) = (lanes(active).next()?, 63 - active.leading_zeros() as usize);
        let value = self.0[first].get();
        if value.checked_add(step * (last - first) as u32) != Some(self.0[last].get()) {
            return None;
        }
        // If the compiler knew that the first and last lanes fit, it would vectorise only the odd rest.
        let origin = black_box(value.wrapping_sub(step * first as u32));
        let difference = |lane: usize| self.0[lane].get() ^ origin.wrapping_add(step * lane as u32);
        (any_bits(active, difference) == 0).then_some(value)
    }

    /// Adds `a` and `b` into `low`, and `c`, `d` and the carries into `high`, as two instructions would if the
    /// second reads nothing that the first writes. Returns false, having done nothing, if that might carry too.
    #[inline(always)]
    pub fn add_with_carry(
        [low, high]: [&Self; 2],
        (a, b): (impl Words, &Self),
        (c, d): (impl Words, &Self),
        active: u64,
    ) -> bool {
        if any_bits(active, |lane| c.at(lane) | d.at(lane)) >> 31 != 0 {
            return false;
        }
        for half in 0..2 {
            let (active, mut lows, mut highs) = ((active >> (32 * half)) as u32, [0; 32], [0; 32]);
            if active != 0 {
                for (index, lane) in (32 * half..32 * half + 32).enumerate() {
                    lows[index] = a.at(lane).wrapping_add(b.at(lane));
                    let carry = u32::from(lows[index] < a.at(lane));
                    highs[index] = c.at(lane).wrapping_add(d.at(lane)).wrapping_add(carry);
                }
                store(low.half(half), &lows, active);
                store(high.half(half), &highs, active);
            }
        }
        true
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

/// A word for each lane: a vector register, or one that all share.
pub trait Words: Copy {
    /// That of a lane.
    fn at(self, lane: usize) -> u32;
}

impl Words for &Vgpr {
    #[inline(always)]
    fn at(self, lane: usize) -> u32 {
        self.0[lane].get()
    }
}

impl Words for u32 {
    #[inline(always)]
    fn at(self, _: usize) -> u32 {
        self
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

/// The OR of `word` over the `active` lanes.
#[inline(always)]
fn any_bits(active: u64, word: impl Fn(usize) -> u32) -> u32 {
    let mut bits = [0; 8];
    if active == u64::MAX {
        for chunk in 0..8 {
            for (lane, bits) in bits.iter_mut().enumerate() {
                *bits |= word(8 * chunk + lane);
            }
        }
    } else {
        // The bound is not known in advance, so that the loop is not unrolled and merged with the other.
        for chunk in 0..8 - active.leading_zeros() as usize / 8 {
            let active = expand((active >> (8 * chunk)) as u8);
            for lane in 0..8 {
                bits[lane] |= word(8 * chunk + lane) & active[lane];
            }
        }
    }
    bits.into_iter().fold(0, |all, bits| all | bits)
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
