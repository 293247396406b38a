//! `taskloop`.
//!
//! **Contract.** The compiler makes one task for the whole loop, as a pattern. We run a copy of it
//! for each piece of the loop, with the piece written over the bounds inside the copy.

use super::{Progress, Task, header};
use crate::errata;
use crate::partition::Chunking;
use crate::state::team::Context;

/// Constructs the private variables of a copy, and tells it whether it has the final iteration.
pub type Construct = unsafe extern "C" fn(copy: *mut Task, pattern: *mut Task, is_last: i32);

/// The clause that says how many tasks there are.
pub enum Tasks {
    /// There is none. More than one task would gain nothing.
    Unspecified,
    /// `grainsize(n)`: each has from `n` to `2n - 1` iterations.
    Grain(u64),
    /// `grainsize(strict: n)`: each has `n`, but for the last.
    StrictGrain(u64),
    /// `num_tasks(n)`
    Count(u64),
}

/// Runs the loop whose first and last iteration are at `lower` and `upper`, and frees `pattern`.
///
/// # Safety
///
/// `pattern` must be a filled-in task, with both bounds inside it and `construct` made for it.
pub unsafe fn run(
    context: Context,
    pattern: *mut Task,
    [lower, upper]: [*mut i64; 2],
    tasks: Tasks,
    construct: Option<Construct>,
) {
    // SAFETY: a copy has its bounds at the same offsets as the pattern.
    unsafe {
        let (code, first) = (super::Code::of(pattern), *lower);
        let count = if *upper < first { 0 } else { (*upper).abs_diff(first) + 1 };
        let chunking = match tasks {
            _ if errata::looks_like_empty_loop(count) => Chunking::Even(1),
            Tasks::Unspecified => Chunking::Even(1),
            Tasks::Grain(grain) => Chunking::Even((count / grain.max(1)).max(1)),
            Tasks::StrictGrain(grain) => Chunking::Fixed(grain.max(1)),
            Tasks::Count(tasks) => Chunking::Even(tasks.max(1)),
        };
        let pieces = (0..).map(|index| chunking.piece(count, index));
        for piece in pieces.take_while(|piece| !piece.is_empty()) {
            let task = super::duplicate(pattern);
            let own = |bound: *mut i64| task.byte_offset(bound.byte_offset_from(pattern)).cast();
            *own(lower) = first.wrapping_add_unsigned(piece.start);
            *own(upper) = first.wrapping_add_unsigned(piece.end - 1);
            if let Some(construct) = construct {
                construct(task, pattern, (piece.end == count).into());
            }
            super::begin(task);
            (*header(task)).progress = Progress::Yielded;
            super::complete(context, task, code);
            let is_empty = (*header(task)).is_empty_loop;
            super::discard(context, task, code);
            if is_empty {
                break;
            }
        }
        super::discard(context, pattern, code);
    }
}

/// Records whether the loop that `task` is a piece of has turned out to have no iterations.
///
/// # Safety
///
/// `task` must be running on this thread.
pub unsafe fn set_empty(task: *mut Task, is_empty: bool) {
    // SAFETY: the task is live, and only this thread knows it.
    unsafe { (*header(task)).is_empty_loop = is_empty };
}
