//! The tags of one cache.
//!
//! Host threads share it without a lock. One may undo another's update, which costs an estimate one miss.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::LINE_BYTES;

const WAYS: usize = 8;

/// What is known of a line, in the low half of its entry.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Note(pub u32);

#[repr(align(64))]
#[derive(Default)]
struct Set([AtomicU64; WAYS]);

pub(crate) struct Cache {
    /// A power of two of them. Within each, the line that was last used is first.
    sets: Box<[Set]>,
    evicts_at_random: bool,
}

/// Where a line is, or would go.
pub(crate) struct Place<'a> {
    entry: &'a AtomicU64,
    tag: u64,
    /// `None` if it is not there.
    pub note: Option<Note>,
}

impl Place<'_> {
    /// The line is there from now on.
    #[inline(always)]
    pub fn keep(&self, note: Note) {
        self.entry.store(self.tag << 32 | u64::from(note.0), Relaxed);
    }
}

impl Cache {
    pub fn new(bytes: u64, evicts_at_random: bool) -> Self {
        let sets = (bytes / LINE_BYTES / WAYS as u64).next_power_of_two();
        Self { sets: (0..sets).map(|_| Set::default()).collect(), evicts_at_random }
    }

    pub fn lines(&self) -> u64 {
        (self.sets.len() * WAYS) as u64
    }

    /// Adjacent lines are in adjacent sets, and no stride keeps to a few sets. No tag is 0.
    #[inline(always)]
    fn locate(&self, line: u64) -> (&[AtomicU64; WAYS], u64) {
        let tag = (line >> self.sets.len().trailing_zeros()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            >> 32
            | 1;
        (&self.sets[line.wrapping_add(tag >> 1) as usize & (self.sets.len() - 1)].0, tag)
    }

    /// Makes room for the line if it is not there. `chance` is any number that differs from one call to the next.
    #[inline(always)]
    pub fn find(&self, line: u64, chance: u64) -> Place<'_> {
        let (set, tag) = self.locate(line);
        if self.evicts_at_random {
            // Entries fill from the front.
            let mut entries = set.iter().map(|entry| (entry, entry.load(Relaxed)));
            return match entries.find(|&(_, it)| it >> 32 == tag || it == 0) {
                Some((entry, it)) => {
                    Place { entry, tag, note: (it != 0).then_some(Note(it as u32)) }
                }
                None => {
                    let way = (line ^ chance).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 61;
                    Place { entry: &set[way as usize], tag, note: None }
                }
            };
        }
        let mut moving = set[0].load(Relaxed);
        for entry in &set[1..] {
            if moving >> 32 == tag {
                break;
            }
            let next = entry.load(Relaxed);
            entry.store(moving, Relaxed);
            moving = next;
        }
        Place { entry: &set[0], tag, note: (moving >> 32 == tag).then_some(Note(moving as u32)) }
    }

    /// Has the host fetch the tags of these lines all at once, rather than wait for each in turn.
    #[inline(always)]
    pub fn prepare(&self, lines: &[u64]) {
        std::hint::black_box(
            lines.iter().fold(0, |sum, &line| sum ^ self.locate(line).0[0].load(Relaxed)),
        );
    }

    pub fn forget(&self, line: u64) {
        let (set, tag) = self.locate(line);
        set.iter().filter(|it| it.load(Relaxed) >> 32 == tag).for_each(|it| it.store(0, Relaxed));
    }

    pub fn clear(&self) {
        self.sets.iter().flat_map(|set| &set.0).for_each(|entry| entry.store(0, Relaxed));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of hits in the fourth pass over so many lines of a cache of 8192.
    fn hits(lines: u64, stride: u64, evicts_at_random: bool) -> f64 {
        let cache = Cache::new(1 << 20, evicts_at_random);
        let pass = |pass| {
            let hit = |line: &u64| {
                let place = cache.find((1 << 30) + line * stride, pass);
                place.keep(Note(0));
                place.note.is_some()
            };
            (0..lines).filter(hit).count() as f64 / lines as f64
        };
        [1, 2, 3, 4].map(pass)[3]
    }

    #[test]
    fn what_fits_stays() {
        assert_eq!([false, true].map(|random| hits(8192, 1, random)), [1.0; 2]);
        assert!(hits(2048, 4096, false) > 0.99);
    }

    #[test]
    fn a_larger_sweep_hits_only_if_eviction_is_random() {
        assert_eq!(hits(12288, 1, false), 0.0);
        assert!((0.3..0.5).contains(&hits(12288, 1, true)), "{}", hits(12288, 1, true));
    }
}
