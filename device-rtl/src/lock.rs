//! Simple and nestable locks, owned by threads.
//!
//! **Contract.** Any lanes of a wave may call at once, each with a lock of its choice.
//!
//! While one lane waits, its whole wave waits, holding whatever it holds. Two things follow. If
//! the owner is a lane of the same wave, the wait can never end. The plugin has such lanes take
//! turns where it can, and otherwise we stop the kernel with the reason. And two waves whose lanes want the same locks could each take some and wait for the
//! rest, although no thread wants two. So a wave that cannot have all its locks at once gives them
//! back, and takes them in order of address. That cannot help with locks that were set earlier, so
//! threads that hold several at once can still deadlock; with assertions on, that too ends with a message.

use crate::arch::{grid, lds, sync, wave};
use crate::debug;
use crate::{errata, fault};
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

lds::variables! {
    /// A number that no other team has, of this launch or another; 0 until it is first needed.
    team_token: AtomicU64;
}

static TOKENS: AtomicU64 = AtomicU64::new(0);

/// An `omp_lock_t` or `omp_nest_lock_t`: 0 when free, and otherwise, from the top, the owner's
/// team token, its thread number, and how many times it has set the lock.
#[repr(transparent)]
pub struct Lock(AtomicU64);

const DEPTH_BITS: u32 = 16;
const DEPTH: u64 = (1 << DEPTH_BITS) - 1;

/// Called by the initial thread as the kernel starts.
#[inline(always)]
pub fn start() {
    team_token().store(0, Relaxed);
}

/// This thread, as it appears in a lock that it owns.
fn identity() -> u64 {
    errata::keep_generic_mode();
    let mut team = team_token().load(Relaxed);
    if team == 0 {
        let drawn = if wave::is_first() { TOKENS.fetch_add(1, Relaxed) } else { 0 };
        let fresh = wave::first_u64(drawn) + 1;
        // If another wave is quicker, its token stands.
        team = team_token().compare_exchange(0, fresh, Relaxed, Relaxed).err().unwrap_or(fresh);
    }
    (team * grid::MAX_THREADS as u64 + u64::from(grid::thread())) << DEPTH_BITS
}

impl Lock {
    /// Makes it a free lock.
    pub fn init(&self) {
        self.0.store(0, Relaxed);
    }

    /// Ends its life.
    pub fn destroy(&self) {
        debug::check(|| self.0.load(Relaxed) == 0, "a lock was destroyed while it was set");
    }

    /// Takes it if it is free, or if it is `nestable` and this thread's. Returns how many times
    /// the thread has now set it, or else the lock's word.
    fn attempt(&self, me: u64, nestable: bool) -> Result<u32, u64> {
        match self.0.compare_exchange(0, me + 1, Relaxed, Relaxed) {
            Ok(_) => Ok(1),
            Err(word) if nestable && word & !DEPTH == me => {
                if word & DEPTH == DEPTH {
                    fault::fail("a nestable lock was set more than 65535 times over");
                }
                Ok((self.0.fetch_add(1, Relaxed) & DEPTH) as u32 + 1)
            }
            Err(word) => Err(word),
        }
    }

    /// Undoes one successful [`Self::attempt`].
    fn give_back(&self) {
        let word = self.0.load(Relaxed);
        self.0.fetch_sub(if word & DEPTH == 1 { word } else { 1 }, Relaxed);
    }

    /// Takes it without waiting. Returns how many times the thread has now set it, or 0.
    pub fn test(&self, nestable: bool) -> u32 {
        let depth = self.attempt(identity(), nestable).unwrap_or(0);
        sync::acquire_device();
        depth
    }

    /// Waits until it is free, and takes it.
    pub fn set(&self, nestable: bool) {
        let me = identity();
        let taken = self.attempt(me, nestable).is_ok();
        let mut waiting = wave::active();
        if wave::ballot(taken) != waiting {
            if taken {
                self.give_back();
            }
            while waiting != 0 {
                let is_next = self.address() == self.lowest_address(waiting);
                // Counted first: a lane that fails leaves the loop, and only reports once it has ended.
                waiting &= !wave::ballot(is_next);
                if is_next {
                    self.wait(me, nestable);
                }
            }
        }
        sync::acquire_device();
    }

    fn address(&self) -> u64 {
        (&raw const *self).addr() as u64
    }

    /// The lowest address among the locks that `lanes` want.
    fn lowest_address(&self, mut lanes: u64) -> u64 {
        let mut lowest = u64::MAX;
        while lanes != 0 {
            let half = |shift: u32| {
                u64::from(wave::read((self.address() >> shift) as u32, lanes.trailing_zeros()))
            };
            lowest = lowest.min(half(32) << 32 | half(0));
            lanes &= lanes - 1;
        }
        lowest
    }

    fn wait(&self, me: u64, nestable: bool) {
        let wave_of = |word: u64| (word >> DEPTH_BITS) / u64::from(wave::size());
        while let Err(word) = self.attempt(me, nestable) {
            if word & !DEPTH == me {
                fault::fail("deadlock: this thread set a simple lock that it already owns");
            }
            if wave_of(word) == wave_of(me) {
                fault::fail(
                    "deadlock: the lock's owner is another lane of this wave, and cannot run \
                     while this one waits; use `critical`, or `omp_test_lock` in a loop",
                );
            }
            let fault = "deadlock: a lock has had the same owner for 30 seconds; a thread that \
                         holds one lock stands still while a lane of its wave waits for another";
            fault::wait_until(|| self.0.load(Relaxed) != word, 30, fault);
        }
    }

    /// Undoes one [`Self::set`] or successful [`Self::test`].
    pub fn unset(&self) {
        debug::check(
            || self.0.load(Relaxed) & !DEPTH == identity(),
            "a lock was unset by a thread that does not own it",
        );
        sync::release_device();
        self.give_back();
    }
}
