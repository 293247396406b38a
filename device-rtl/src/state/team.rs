//! Which team a thread is in, and how deep in parallel regions.
//!
//! Only the outermost region can have more than one thread, and those are the workgroup's first. So a
//! thread's place follows from two numbers: the size of that region, and how many more are open.

use super::Hint;
use crate::arch::grid::{self, MAX_THREADS, MAX_WAVES};
use crate::arch::{self, lds, wave};
use crate::{config, debug};
use core::cell::Cell;

lds::variables! {
    /// The threads in the outermost region, or 0 outside it. A wave enters and leaves as one, so
    /// with a copy for each wave, neither step needs a barrier.
    region_size: [Cell<u16>; MAX_WAVES];
    /// The regions that each thread has open inside the outermost.
    depth: [Cell<u8>; MAX_THREADS] = "gcnrt.per_thread.depth";
    /// Guards `depth`.
    may_nest: Hint;
}

/// What compilers call the global thread number.
///
/// They never look at it: they take it from the runtime, at the start of a region or through
/// `__kmpc_global_thread_num`, and hand it back with nearly every call. We use it to say what kind
/// of team the caller is in. As a constant it settles that in the optimiser, without any state.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Context(pub i32);

impl Context {
    /// Ask the state. This is always right.
    pub const UNKNOWN: Self = Self(0);
    /// In the outermost region, with every thread of the workgroup.
    pub const WHOLE_WORKGROUP: Self = Self(1);
    /// In a region of one thread.
    pub const ALONE: Self = Self(2);

    /// Whether a parallel region opened from here would be inside another.
    #[inline(always)]
    pub fn is_in_region(self) -> bool {
        let known = self != Self::UNKNOWN || nesting_is_possible();
        debug::check(
            || known || outer_size() == 0,
            "a parallel region is nested, against -fopenmp-assume-no-nested-parallelism",
        );
        self != Self::UNKNOWN || (known && outer_size() != 0)
    }

    /// The innermost team of the calling thread.
    #[inline(always)]
    pub fn team(self) -> Team {
        match self {
            Self::WHOLE_WORKGROUP => Team { thread: grid::thread(), size: grid::threads() },
            Self::ALONE => Team::ALONE,
            _ if is_nested() => Team::ALONE,
            _ => Team::outermost(),
        }
    }
}

/// A thread's place in a team.
#[derive(Clone, Copy)]
pub struct Team {
    /// Its number.
    pub thread: u32,
    /// The number of threads.
    pub size: u32,
}

impl Team {
    const ALONE: Self = Self { thread: 0, size: 1 };

    #[inline(always)]
    fn outermost() -> Self {
        match outer_size() {
            0 | 1 => Self::ALONE,
            size => Self { thread: grid::thread(), size },
        }
    }

    /// The team of this thread's ancestor at nesting level `at`, if there is such a level.
    pub fn at_level(at: i32) -> Option<Self> {
        let team = if at == 1 { Self::outermost() } else { Self::ALONE };
        (0..=level() as i32).contains(&at).then_some(team)
    }
}

/// Puts this thread outside every region. Called by each thread as the kernel starts.
#[inline(always)]
pub fn start_thread() {
    set_outer_size(0);
    own_depth().set(0);
}

/// Records whether the optimiser saw a way for regions to nest. Called by the initial thread.
#[inline(always)]
pub fn start(seen: bool) {
    may_nest().start(seen);
}

/// Prepares to call the program through a pointer, where the optimiser has not looked for regions.
#[inline(always)]
pub fn expect_nesting() {
    may_nest().raise();
}

/// Whether this kernel has code that opens one region inside another, whatever it has promised.
#[inline(always)]
pub fn regions_may_nest() -> bool {
    may_nest().is_raised()
}

#[inline(always)]
fn nesting_is_possible() -> bool {
    !config::assume_no_nested_parallelism() && regions_may_nest()
}

#[inline(always)]
fn own_region_size() -> &'static Cell<u16> {
    &region_size()[(grid::thread() / wave::size()) as usize % MAX_WAVES]
}

#[inline(always)]
fn own_depth() -> &'static Cell<u8> {
    &depth()[grid::thread() as usize]
}

/// The threads in the outermost region, or 0 outside it.
#[inline(always)]
pub fn outer_size() -> u32 {
    own_region_size().get().into()
}

/// Takes this wave into an outermost region of `size` threads, or with 0, out of it.
#[inline(always)]
pub fn set_outer_size(size: u32) {
    own_region_size().set(size as u16);
}

/// Whether this thread is in a region inside the outermost.
#[inline(always)]
pub fn is_nested() -> bool {
    nesting_is_possible() && own_depth().get() != 0
}

/// The regions that this thread is in, of any size.
#[inline(always)]
pub fn level() -> u32 {
    u32::from(outer_size() != 0) + if nesting_is_possible() { own_depth().get().into() } else { 0 }
}

/// Takes this thread into a region inside the outermost.
#[inline(always)]
pub fn descend() {
    let (deeper, overflows) = own_depth().get().overflowing_add(1);
    if overflows {
        debug::check(|| false, "parallel regions are nested more than 256 deep");
        arch::trap_in_passing();
    }
    own_depth().set(deeper);
}

/// Undoes [`descend`].
#[inline(always)]
pub fn ascend() {
    own_depth().set(own_depth().get().wrapping_sub(1));
}
