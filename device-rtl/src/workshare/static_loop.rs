//! Static schedules, which each thread works out alone, without state or barriers.
//!
//! **Contract.** Each sharer of the loop calls once, with the whole loop's bounds, and whichever
//! lanes are active. It gets its first chunk and the stride to its next; nothing is ordered.

use super::{Counter, Sharers, Variables};
use crate::arch::grid;
use crate::partition::{Chunking, Share};
use crate::state::team::{self, Context};
use crate::{debug, errata};
use core::ops::Range;

/// How a loop is cut into chunks.
#[derive(Clone, Copy)]
pub struct Chunks {
    /// Their size, if they go round the sharers. Otherwise each gets one.
    pub size: Option<u64>,
    /// Whether the compiler's loop adds the stride after its last chunk too, unchecked.
    pub overshoots: bool,
}

/// clang's form of `for` and `sections`: narrows the loop's variables to the thread's share.
#[inline(always)]
pub fn among_threads<C: Counter>(context: Context, chunks: Chunks, variables: Variables<C>) {
    narrow(Sharers::threads(context), chunks, 1, variables, |_| true);
}

/// clang's form of both at once: narrows the loop's variables to the thread's share among those of all teams.
/// The teams must have one size.
#[inline(always)]
pub fn among_all<C: Counter>(context: Context, chunks: Chunks, variables: Variables<C>) {
    let team = context.team();
    let index = Some(grid::workgroup() * team.size + team.thread);
    narrow(Sharers { index, count: grid::workgroups() * team.size }, chunks, 1, variables, |_| {
        true
    });
}

/// clang's form of `distribute`: narrows the loop's variables to the team's share.
#[inline(always)]
pub fn among_teams<C: Counter>(chunks: Chunks, variables: Variables<C>) {
    let teams = Sharers { index: Some(grid::workgroup()), count: grid::workgroups() };
    narrow(teams, chunks, grid::MAX_THREADS as u64, variables, errata::holds_last_value);
}

/// `usual_chunk` is the longest chunk that clang asks for when the program names none. That is
/// what nearly every loop has, so it is spared the care that keeps counters from overflowing.
#[inline(always)]
fn narrow<C: Counter>(
    sharers: Sharers,
    Chunks { size: chunk, overshoots }: Chunks,
    usual_chunk: u64,
    mut variables: Variables<C>,
    gets_value: impl FnOnce(u64) -> bool,
) {
    let first = *variables.lower;
    let count = first.count_through(*variables.upper);
    let limit = C::LIMIT.wrapping_sub(first.widen());
    let share = match (sharers.index, chunk) {
        (None, _) => Share::none(count),
        (Some(index), Some(chunk)) if chunk <= usual_chunk => {
            debug::check(
                || !overshoots || chunk * u64::from(sharers.count) <= limit - count,
                "a loop is so long that its counter will overflow; give it a wider type",
            );
            Share::round_robin(count, chunk, index, sharers.count)
        }
        (Some(index), _) => Share::of(count, chunk, index, sharers.count, limit),
    };
    let place_in_chunk = || (count - 1 - share.first.start) % share.stride.max(1);
    *variables.is_last = (share.has_last && gets_value(place_in_chunk())).into();
    *variables.stride = C::truncate(share.stride);
    variables.set_chunk(first, share.first);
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
pub fn run<C: Counter>(
    count: C,
    teams: Level,
    threads: Level,
    once: bool,
    mut body: impl FnMut(C),
) {
    if teams.chunk == 0 && threads.chunk == 0 {
        // Neighbouring lanes take neighbouring iterations, so that their accesses coalesce. A launch
        // has fewer than 2^32 threads.
        let (first, stride) =
            (teams.index * threads.count + threads.index, teams.count * threads.count);
        return count.stride_below(first, stride, |iteration| {
            body(iteration);
            !once
        });
    }
    let count = count.widen();
    let thread_chunk = threads.chunk.max(1);
    let round = thread_chunk.saturating_mul(threads.count.into());
    let team_chunk = if teams.chunk == 0 { round } else { teams.chunk };
    for outer in chunks(count, teams, team_chunk) {
        for inner in chunks(outer.end - outer.start, threads, thread_chunk) {
            inner.for_each(|iteration| body(C::truncate(outer.start + iteration)));
        }
    }
}

/// flang's form of a `distribute` whose body is a sequential part, and may open regions.
#[inline(always)]
pub fn run_as_team<C: Counter>(count: C, teams: Level, once: bool, body: impl FnMut(C)) {
    team::expect_nesting();
    if errata::runs_flangs_sequential_part() {
        run(count, teams, Level::UNSHARED, once, body);
    }
}

fn chunks(count: u64, level: Level, chunk: u64) -> impl Iterator<Item = Range<u64>> {
    (0u64..)
        .map(move |round| round * u64::from(level.count) + u64::from(level.index))
        .map(move |index| Chunking::Fixed(chunk).piece(count, index))
        .take_while(|piece| !piece.is_empty())
}
