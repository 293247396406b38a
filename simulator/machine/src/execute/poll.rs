//! Finds waves that only wait.
//!
//! A wave that comes back to an instruction with the same registers, having changed no memory on
//! the way, will go round for ever unless something that it has read changes. It can be parked
//! until then, and the round that proved it is not reported. This is Brent's cycle
//! detection: the state is saved at a backward branch, and compared at the following ones, of which
//! there are twice as many each time.

use std::time::Instant;

use super::memory::Space;
use super::snapshot::{Snapshot, Writes};
use super::wave::{Registers, Wave};
use crate::CLOCK_FREQUENCY;

/// The most values that a parked wave watches.
const MAX_WATCHED: usize = 1024;
/// The most backward branches that pass before a wave is suspected of waiting, and that a saved
/// state is kept for.
const MAX_ROUNDS: u32 = 1024;
/// How long a loop that reads the clock sees it stand still.
const TICK: u64 = CLOCK_FREQUENCY / 2000;

/// A value that a wave has read from memory that others can change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Watched {
    pub space: Space,
    pub address: u64,
    pub bytes: u32,
    pub value: u64,
}

/// How far a wave had got.
#[derive(Clone, Copy)]
struct Progress {
    pc: u64,
    trail: usize,
}

#[derive(Default)]
pub(crate) struct Poll {
    /// Since it last changed memory, the wave has done something that waiting loops do.
    suspect: bool,
    /// How many rounds pass before the first state is saved. It grows when ordinary loops waste
    /// saved states.
    patience: u32,
    /// Backward branches since the state was saved, or since the wave became suspect.
    rounds: u32,
    /// How many the saved state is kept for.
    window: u32,
    saved: Option<(Progress, Box<Snapshot>)>,
    /// Where it was parked before it woke only to read the clock.
    timed_out: Option<Progress>,
    clock_reads: u32,
    last_clock: u64,
    /// What the wave has read since the state was saved.
    pub watched: Vec<Watched>,
    /// If that includes the clock, when it is to be read again.
    pub deadline: Option<u64>,
    /// When, by the host's clock, it began to wait for what it still waits for.
    pub parked_since: Option<Instant>,
}

impl Poll {
    /// The wave has read memory in a way that polling does.
    #[inline]
    pub fn suspect(&mut self) {
        self.suspect = true;
    }

    /// The wave has slept, or tried an atomic operation in vain.
    pub fn strongly_suspect(&mut self) {
        (self.suspect, self.patience) = (true, 0);
    }

    /// The wave has done something that others can see.
    #[inline]
    pub fn acted(&mut self) {
        if self.suspect {
            let wasted = self.saved.is_some();
            let patience =
                if wasted { (2 * self.patience + 1).min(MAX_ROUNDS) } else { self.patience };
            *self = Self { patience, ..Self::default() };
        }
    }

    /// Whether it needs to be told what the wave [reads](Self::saw).
    #[inline]
    pub fn is_watching(&self) -> bool {
        self.saved.is_some()
    }

    /// The wave is about to run a basic block that has these `writes`.
    #[inline]
    pub fn preserve(&mut self, writes: &Writes, registers: &Registers) {
        if let Some((_, snapshot)) = &mut self.saved {
            snapshot.preserve(writes, registers);
        }
    }

    #[inline]
    pub fn saw(&mut self, watched: Watched) {
        if self.saved.is_some() && self.watched.last() != Some(&watched) {
            self.watched.push(watched);
            if self.watched.len() > MAX_WATCHED {
                self.saved = None;
            }
        }
    }

    /// The steady clock. It stands still for a moment in a loop that keeps reading it, so that the
    /// loop can be parked.
    pub fn read_clock(&mut self, now: u64) -> u64 {
        if self.saved.is_none() || self.clock_reads < 2 || now >= self.last_clock + TICK {
            self.last_clock = now;
        }
        self.clock_reads = self.clock_reads.saturating_add(1);
        self.deadline = Some(self.last_clock + TICK);
        self.strongly_suspect();
        self.last_clock
    }

    /// Starts afresh after being parked. If only time has passed, the next rounds will not count
    /// either.
    pub fn wake(&mut self, changed: bool) {
        let timed_out = self.saved.take().filter(|_| !changed).map(|(progress, _)| progress);
        (self.timed_out, self.rounds, self.window) = (timed_out, 0, 0);
        self.parked_since.take_if(|_| changed);
    }

    /// Whether some of the wave's trail may yet be taken back.
    #[inline]
    pub fn may_rewind(&self) -> bool {
        self.saved.is_some() || self.timed_out.is_some()
    }
}

impl Wave {
    /// Called after each backward branch. Whether the wave is to be parked.
    #[inline]
    pub(super) fn only_waits(&mut self) -> bool {
        self.poll.suspect && self.compare_with_saved()
    }

    fn compare_with_saved(&mut self) -> bool {
        let poll = &mut self.poll;
        if let Some((progress, snapshot)) = &mut poll.saved
            && progress.pc == self.pc
            && snapshot.matches(&self.registers)
        {
            let (before, cycle) = self.trail.split_at(progress.trail);
            let is_same_wait = |earlier: &Progress| {
                earlier.pc == self.pc && before[earlier.trail..].iter().all(|it| cycle.contains(it))
            };
            match poll.timed_out.filter(is_same_wait) {
                Some(earlier) => *progress = earlier,
                None => poll.parked_since = None,
            }
            self.trail.truncate(progress.trail);
            poll.patience = 0;
            poll.parked_since.get_or_insert_with(Instant::now);
            return true;
        }
        poll.rounds += 1;
        if poll.rounds >= poll.window.max(poll.patience) {
            let progress = Progress { pc: self.pc, trail: self.trail.len() };
            poll.saved = Some((progress, Box::new(Snapshot::new(&self.registers))));
            poll.watched.clear();
            (poll.rounds, poll.window, poll.deadline) =
                (0, poll.window.saturating_mul(2).max(1), None);
            if poll.window > MAX_ROUNDS {
                // It computes rather than waits. It will be suspected again if it goes on to poll.
                *poll = Poll { patience: MAX_ROUNDS, ..Poll::default() };
            }
        }
        false
    }
}
