//! Loops whose chunks are asked for one by one: dynamic, guided, runtime, auto and `ordered`.
//!
//! **Contract.** Each thread calls [`begin`], then [`next`] until that returns false, running the
//! chunk that it is given each time. A chunk may be empty. The compiler sets the loop's stride
//! variable to 1 and never looks at it again, so we count the thread's calls in it. That is all
//! the state that a thread has, which is why a loop in a nested region allocates nothing.
//!
//! The loop is cut into numbered pieces, and the schedules differ only in who gets which number.

use super::schedule::{Kind, Schedule};
use super::{Counter, Sharers, Variables};
use crate::arch::{lds, sync, wave};
use crate::partition::Chunking;
use crate::state::team::Context;
use crate::{barrier, errata};
use core::cell::Cell;
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

lds::variables! {
    /// The loop that the team is running.
    dispatch: Cell<Loop>;
    /// The next piece to give out, or in an ordered loop, the piece whose turn it is.
    ticket: AtomicU64;
}

#[derive(Clone, Copy)]
struct Loop {
    first: u64,
    count: u64,
    /// 0 if the schedule has no chunk size.
    chunk: u64,
    kind: Kind,
    ordered: bool,
}

impl Loop {
    fn chunking(&self, sharers: u32) -> Chunking {
        match (self.kind, self.chunk) {
            (Kind::Static, 0) => Chunking::Even(sharers.into()),
            (Kind::Guided, chunk) => Chunking::Shrinking { round: sharers, least: chunk.max(1) },
            (_, chunk) => Chunking::Fixed(chunk.max(1)),
        }
    }
}

/// Starts a loop over `first..=last`.
#[inline(always)]
pub fn begin<C: Counter>(context: Context, schedule: Schedule, first: C, last: C) {
    let team = context.team();
    if team.size == 1 {
        return;
    }
    // After `nowait`, other waves may still be taking pieces of the loop before.
    barrier::wait(context);
    if team.thread == 0 {
        let Schedule { kind, chunk, ordered } = schedule;
        let (count, chunk) = (first.count_through(last), chunk.unwrap_or(0));
        dispatch().set(Loop { first: first.widen(), count, chunk, kind, ordered });
        ticket().store(if ordered { 0 } else { Sharers::threads(context).count.into() }, Relaxed);
    }
    // No thread may ask before the loop is there.
    barrier::wait(context);
}

/// Sets `variables` to the thread's next chunk, or returns false if it has no more.
#[inline(always)]
pub fn next<C: Counter>(context: Context, mut variables: Variables<C>) -> bool {
    let step = variables.stride.widen().wrapping_sub(1);
    *variables.stride = variables.stride.plus(1);
    if context.team().size == 1 {
        // The variables still hold the whole loop.
        *variables.is_last = 1;
        return step == 0;
    }
    let Sharers { index: Some(index), count: sharers } = Sharers::threads(context) else {
        return false;
    };
    let running = dispatch().get();
    let own = |round: u64| round * u64::from(sharers) + u64::from(index);
    let number = match running.kind {
        _ if running.ordered => own(pass_turn(step)),
        // The first round is dealt, as if the threads had asked in order.
        Kind::Dynamic | Kind::Guided if step != 0 => draw(),
        _ => own(step),
    };
    let piece = running.chunking(sharers).piece(running.count, number);
    if piece.is_empty() {
        return false;
    }
    let mut has_turn = true;
    if running.ordered {
        has_turn = take_turn(number);
        *variables.stride = C::truncate(1 + step.next_multiple_of(2) + u64::from(has_turn));
    }
    *variables.is_last = (has_turn & (piece.end == running.count)).into();
    let (first, piece) = errata::choose(has_turn, (running.first, piece), (0, 1..1));
    variables.set_chunk(C::truncate(first), piece);
    true
}

/// Takes a number for each active lane, with one atomic for the wave.
#[inline(always)]
fn draw() -> u64 {
    let lanes = wave::active();
    let rank = wave::rank(lanes);
    let drawn = if rank == 0 { ticket().fetch_add(lanes.count_ones().into(), Relaxed) } else { 0 };
    wave::first_u64(drawn) + u64::from(rank)
}

// An `ordered` region cannot wait for its turn, because the turn may be with a lane of the same
// wave, which stands still while it waits. So a thread is only given a piece when all earlier ones
// are done, and until then it gets empty chunks, which let the rest of its wave run. The thread's
// step is twice the pieces that it has finished, plus one while it holds a piece.

/// Hands on the turn if this thread has just run a piece. Returns how many it has run.
#[inline(always)]
fn pass_turn(step: u64) -> u64 {
    if step % 2 == 1 {
        sync::release_workgroup();
        ticket().fetch_add(1, Relaxed);
    }
    step.div_ceil(2)
}

/// Whether it is the turn of piece `number`.
#[inline(always)]
fn take_turn(number: u64) -> bool {
    let has_turn = ticket().load(Relaxed) == number;
    if wave::ballot(has_turn) == 0 {
        sync::pause();
    } else {
        sync::acquire_workgroup();
    }
    has_turn
}
