//! Worksharing: dividing loops among teams and threads, and `single`.
//!
//! **Contract.** Every thread of the team makes the same calls in the same order, with the same
//! bounds. The compiler adds the barrier at the end of a construct itself.

pub mod copyprivate;
pub mod dispatch;
pub mod doacross;
pub mod schedule;
pub mod static_loop;
pub mod team_block;

use crate::arch::wave;
use crate::state::team::Context;

/// The integer types that a compiler may count iterations in.
pub trait Counter: Copy + Ord {
    /// The largest value.
    const LIMIT: u64;
    /// The values in `self..=last`. The compiler picks a type in which that number fits.
    fn count_through(self, last: Self) -> u64;
    /// Adds `offset`, wrapping.
    fn plus(self, offset: u64) -> Self;
    /// The low bits of `value`.
    fn truncate(value: u64) -> Self;
    /// The bits, as an unsigned number.
    fn widen(self) -> u64;
    /// Calls `body` for `first`, `first + stride` and so on below `self`, all as unsigned numbers,
    /// until it returns false.
    fn stride_below(self, first: u32, stride: u32, body: impl FnMut(Self) -> bool);
}

macro_rules! counters {
    ($($type:ty, $unsigned:ty;)+) => {$(
        impl Counter for $type {
            const LIMIT: u64 = Self::MAX as u64;
            fn count_through(self, last: Self) -> u64 {
                if last < self { 0 } else { last.wrapping_sub(self).wrapping_add(1).widen() }
            }
            fn plus(self, offset: u64) -> Self {
                self.wrapping_add(Self::truncate(offset))
            }
            fn truncate(value: u64) -> Self {
                value as Self
            }
            fn widen(self) -> u64 {
                (self as $unsigned).into()
            }
            #[inline(always)]
            fn stride_below(self, first: u32, stride: u32, mut body: impl FnMut(Self) -> bool) {
                let [mut current, stride] = [first, stride].map(<$unsigned>::from);
                let limit = (self as $unsigned).saturating_sub(stride);
                if current < self as $unsigned {
                    while body(current as Self) && current < limit {
                        // SAFETY: the sum is below `self`. Knowing so, LLVM steps addresses with it.
                        current = unsafe { current.unchecked_add(stride) };
                    }
                }
            }
        }
    )+};
}
counters! { i32, u32; u32, u32; i64, u64; u64, u64; }

/// The compiler's variables for one loop. Each thread has its own.
///
/// They start out as the whole loop, with a stride of 1 and `is_last` clear.
pub struct Variables<'a, C> {
    /// Set in the thread that runs the final iteration.
    pub is_last: &'a mut i32,
    /// The first iteration of the chunk.
    pub lower: &'a mut C,
    /// The last iteration of the chunk.
    pub upper: &'a mut C,
    /// The distance to the next chunk.
    pub stride: &'a mut C,
}

impl<C: Counter> Variables<'_, C> {
    /// Sets the chunk to `piece` of a loop that starts at `first`.
    #[inline(always)]
    fn set_chunk(&mut self, first: C, piece: core::ops::Range<u64>) {
        *self.lower = first.plus(piece.start);
        *self.upper = first.plus(piece.end.wrapping_sub(1));
    }
}

/// Those that a loop is divided among, and which of them the caller is.
#[derive(Clone, Copy)]
pub struct Sharers {
    /// The caller's number, unless it takes no part.
    pub index: Option<u32>,
    /// How many take part.
    pub count: u32,
}

impl Sharers {
    /// The threads of the team; in a [`doacross`] loop, only the first of each wave.
    #[inline(always)]
    pub fn threads(context: Context) -> Self {
        let team = context.team();
        if team.size > 1 && doacross::is_running() {
            let index =
                team.thread.is_multiple_of(wave::size()).then_some(team.thread / wave::size());
            return Self { index, count: wave::count(team.size) };
        }
        Self { index: Some(team.thread), count: team.size }
    }
}
