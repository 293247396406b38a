//! The verdict, and checks that no single thread can make.
//!
//! Work that is spread over threads is entered on both sides of a ledger: once by a thread that
//! knows what must be done, and once by whoever does each part. The last thread to finish checks
//! that every account is back at zero.

use core::ops::Range;
use core::panic::Location;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::AcqRel;

use gcnrt_device::{Shared, println};

/// An account for each line of the case's file.
static LEDGER: [Shared<u64>; 256] = [Shared::ZERO; 256];
static PASSED: AtomicUsize = AtomicUsize::new(0);

/// Says that this thread has passed, as one of `threads` in the launch.
#[inline(never)]
#[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:noinline"))]
pub fn passed(threads: usize) {
    if PASSED.fetch_add(1, AcqRel) + 1 == threads {
        if let Some(line) = LEDGER.iter().position(|account| account.get() != 0) {
            panic!("the items at line {line} were not each done once");
        }
        println!("ok");
    }
}

/// Numbered items, each of which some thread must do once.
#[derive(Clone, Copy)]
pub struct Items(&'static Shared<u64>);

impl Items {
    /// Exactly one of the threads that share the items `is_owner`.
    #[track_caller]
    pub fn new(is_owner: bool, items: Range<u64>) -> Self {
        let account = &LEDGER[Location::caller().line() as usize];
        if is_owner {
            account.fetch_add(items.map(weight).fold(0, u64::wrapping_sub));
        }
        Self(account)
    }

    pub fn done(self, item: u64) {
        self.0.fetch_add(weight(item));
    }
}

/// Scrambles a number, so that a missing item and a repeated one do not cancel.
fn weight(item: u64) -> u64 {
    let spread = (item + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    spread ^ spread >> 29
}

/// A count that is raised in two steps, so that it repeats a number if two threads do so at once.
pub struct Turnstile(Shared<u64>);

impl Turnstile {
    pub const fn new() -> Self {
        Self(Shared::ZERO)
    }

    /// Takes the next number, as one of `threads` in the launch that exclude each other.
    #[track_caller]
    pub fn pass(&self, threads: usize) {
        let number = self.0.get();
        Items::new(number == 0, 0..threads as u64).done(number);
        self.0.set(number + 1);
    }
}
