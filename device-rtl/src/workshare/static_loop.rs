//! Static schedules, which each thread works out alone, without state or barriers.

use super::{Counter, Sharers, Variables};
use crate::debug;
use crate::partition::{Cut, Share};
use core::ops::Range;

/// clang's form: narrows the loop's variables to the caller's share, which clang then runs.
#[inline(always)]
pub fn narrow<C: Counter>(sharers: Sharers, chunk: Option<u64>, mut variables: Variables<C>) {
    let first = *variables.lower;
    let count = first.count_through(*variables.upper);
    let share = match (sharers.index, chunk) {
        (None, _) => Share::none(count),
        // clang's own choices are what nearly every loop has, and must cost nothing extra.
        (Some(index), Some(chunk)) if chunk <= sharers.usual_chunk => {
            debug::check(
                || chunk * u64::from(sharers.count) <= C::LIMIT - count,
                "a loop is so long that its counter will overflow; give it a wider type",
            );
            Share::round_robin(count, chunk, index, sharers.count)
        }
        (Some(index), _) => Share::of(count, chunk, index, sharers.count, C::LIMIT),
    };
    variables.set_chunk(first, share.first);
    *variables.stride = C::truncate(share.stride);
    *variables.is_last = share.has_last.into();
}

/// One level of flang's form: who shares, and in chunks of what size.
#[derive(Clone, Copy)]
pub struct Level {
    /// The caller's number.
    pub index: u32,
    /// How many share.
    pub count: u32,
    /// The chunk size, or 0 to leave it to us.
    pub chunk: u64,
}

impl Level {
    /// A level at which the loop is not divided.
    pub const UNSHARED: Self = Self { index: 0, count: 1, chunk: 0 };
}

/// flang's form: calls `body` for the caller's share of `0..count`.
///
/// With `once`, the program has promised that there is a thread for each iteration.
#[inline(always)]
pub fn run(count: u64, teams: Level, threads: Level, once: bool, mut body: impl FnMut(u64)) {
    if teams.chunk == 0 && threads.chunk == 0 {
        // Neighbouring lanes take neighbouring iterations, so that their accesses coalesce.
        let width = u64::from(threads.count);
        let mut iteration = u64::from(teams.index) * width + u64::from(threads.index);
        while iteration < count {
            body(iteration);
            if once {
                break;
            }
            iteration = iteration.saturating_add(u64::from(teams.count) * width);
        }
        return;
    }
    let thread_chunk = threads.chunk.max(1);
    let round = thread_chunk.saturating_mul(threads.count.into());
    let team_chunk = if teams.chunk == 0 { round } else { teams.chunk };
    for outer in chunks(count, teams, team_chunk) {
        for inner in chunks(outer.end - outer.start, threads, thread_chunk) {
            inner.for_each(|iteration| body(outer.start + iteration));
        }
    }
}

fn chunks(count: u64, level: Level, chunk: u64) -> impl Iterator<Item = Range<u64>> {
    (0u64..)
        .map(move |round| round * u64::from(level.count) + u64::from(level.index))
        .map(move |index| Cut::Fixed(chunk).piece(count, index))
        .take_while(|piece| !piece.is_empty())
}
