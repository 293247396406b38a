//! What the runtime remembers while a kernel runs, and why most kernels pay for none of it.
//!
//! All state is in LDS, in one of three shapes:
//!
//! | Kept for | Written by | Order |
//! |---|---|---|
//! | the workgroup ([`launch`]) | one thread, as the kernel starts | the first barrier |
//! | each wave ([`team`]) | the wave, as a parallel region starts and ends | none needed |
//! | each thread ([`team`], [`icv`]) | the thread | none needed |
//!
//! The optimiser can follow a workgroup's variable from its one store to its loads, but not an array
//! with an element for each thread. So each such array is read only behind a [`Hint`], a variable
//! of the workgroup that is false until something may have made the array matter. In a kernel that
//! cannot raise the hint, its loads become constants, the array is never read, and both go away.

pub mod icv;
pub mod launch;
pub mod team;

use crate::errata;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A flag of the workgroup that means "look before you assume the default".
///
/// It is only ever raised, and no barrier publishes that. This is enough because a thread raises
/// it before it needs it, and because looking gives the default to a thread that did not.
#[repr(transparent)]
pub struct Hint(AtomicU32);

impl Hint {
    /// Gives it its first value, before the kernel's first barrier.
    #[inline(always)]
    pub fn start(&self, raised: bool) {
        self.0.store(raised.into(), Relaxed);
    }

    /// Raises it for the rest of the kernel.
    #[inline(always)]
    pub fn raise(&self) {
        self.0.fetch_or(1, Relaxed);
    }

    /// Whether it has been raised.
    #[inline(always)]
    pub fn is_raised(&self) -> bool {
        errata::in_scalar_register(self.0.load(Relaxed)) != 0
    }
}
