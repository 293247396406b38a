//! An instruction's accesses, in as few ranges as they allow.

use std::ops::Range;

use simulator_isa::semantics::lanes;

use crate::request::{Bases, Request};

/// Lanes that follow each other, and whose bytes adjoin or repeat: the first of them, and those bytes.
pub(crate) type Run = (usize, Range<u64>);

/// Replaces `runs` with those of `request`.
#[inline]
pub(crate) fn find(request: &Request, runs: &mut Vec<Run>) {
    runs.clear();
    let mut lanes = lanes(request.active).map(|lane| (lane, request.addresses(lane)));
    let Some(mut run) = lanes.next() else { return };
    if let Bases::Each(_) = request.bases {
        for (lane, next) in lanes {
            if (run.1.start..=run.1.end).contains(&next.start) {
                run.1.end = run.1.end.max(next.end);
            } else {
                runs.push(std::mem::replace(&mut run, (lane, next)));
            }
        }
    }
    runs.push(run);
}
