//! Passes on the accesses to global memory, which the checker has to work out anyway.

use std::ops::Range;

use simulator_isa::instruction::Access;
use simulator_isa::semantics::lanes;

use crate::request::Request;

/// Is told of each vector and scalar access to global memory, just before it happens. It may yet fault.
pub trait Observer {
    /// Lanes that follow each other, and whose bytes adjoin or repeat, make one access. `thread` is the first of them.
    fn access(
        &mut self,
        issue_pc: u64,
        workgroup: u64,
        thread: u32,
        access: Access,
        addresses: Range<u64>,
    );
}

/// Calls `visit` with each run of `request`'s lanes: the first of them, and their bytes.
#[inline]
pub(crate) fn runs(request: &Request, mut visit: impl FnMut(usize, Range<u64>)) {
    let mut lanes = lanes(request.active).map(|lane| (lane, request.addresses(lane)));
    let Some(mut run) = lanes.next() else { return };
    for (lane, next) in lanes {
        if (run.1.start..=run.1.end).contains(&next.start) {
            run.1.end = run.1.end.max(next.end);
        } else {
            let (first, addresses) = std::mem::replace(&mut run, (lane, next));
            visit(first, addresses);
        }
    }
    visit(run.0, run.1);
}
