//! Finds the cache line on which atomic operations queue for longest, in bounded memory.

use rustc_hash::FxHashMap;

const SLOTS: usize = 1024;

/// Lines that share a slot wear each other down, so one that has most of the slot's cycles is what is left.
#[derive(Default)]
pub(crate) struct Queues(Vec<(u64, u64)>);

impl Queues {
    pub fn add(&mut self, line: u64, cycles: u64) {
        self.0.resize(SLOTS, (0, 0));
        let slot = &mut self.0[line as usize % SLOTS];
        *slot = match *slot {
            (held, sum) if held == line => (line, sum + cycles),
            (held, sum) if sum > cycles => (held, sum - cycles),
            _ => (line, cycles),
        };
    }

    pub fn longest<'a>(all: impl Iterator<Item = &'a Self>) -> u64 {
        let mut sums = FxHashMap::<u64, u64>::default();
        all.flat_map(|it| &it.0)
            .for_each(|&(line, cycles)| *sums.entry(line).or_default() += cycles);
        sums.into_values().max().unwrap_or(0)
    }
}

#[test]
fn a_busy_line_outlasts_many_quiet_ones() {
    let mut threads = [Queues::default(), Queues::default()];
    for turn in 0..10_000 {
        threads[turn % 2].add(5, 4);
        threads[turn % 2].add(100_000 + turn as u64, 4);
    }
    assert!((39_900..=40_000).contains(&Queues::longest(threads.iter())));
}
