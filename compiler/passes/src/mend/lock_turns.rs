//! Has the lanes of a wave that want the same lock take [turns](super::turns) with it.

use std::collections::HashSet;

use super::turns::Region;
use crate::ir::{Call, Function, Module};
use crate::shape::is_entry_point;

const SET: [&str; 2] = ["omp_set_lock", "omp_set_nest_lock"];
const UNSET: [&str; 2] = ["omp_unset_lock", "omp_unset_nest_lock"];
/// Marks a call whose lanes already take turns.
const DONE: &str = "gcnrt-in-turns";

pub fn run(module: &Module) {
    for set in SET.iter().flat_map(|name| module.calls_of(name)) {
        let is_new = set.attributes().text(DONE).is_none();
        let Some(region) = Region::from(set, change).filter(|_| is_new) else { continue };
        // Lanes that hold different locks may go on to want each other's, so they go one by one. That
        // cannot be if the region may have a barrier, where all of them must be together.
        let nests = region.calls.iter().any(|&call| change(call) > 0);
        let is_plain = |&call: &Call| change(call) != 0 || is_harmless(call, &mut HashSet::new());
        let one_by_one = nests && region.calls.iter().all(is_plain);
        region.take_turns(set.arguments().first().copied().filter(|_| !one_by_one));
        set.attributes().set_text(DONE, "");
    }
}

fn change(call: Call) -> i32 {
    let is_among =
        |names: [&str; 2]| call.callee().is_some_and(|callee| names.contains(&&*callee.name()));
    i32::from(is_among(SET)) - i32::from(is_among(UNSET))
}

/// Whether it needs no other thread.
fn is_harmless<'m>(call: Call<'m>, seen: &mut HashSet<Function<'m>>) -> bool {
    let takes_turns = call.calls("__gcnrt_rank_among_equals") || call.calls("llvm.amdgcn.ballot");
    takes_turns
        || call.calls("llvm.") && !call.calls("llvm.amdgcn.")
        || call.callee().is_some_and(|callee| {
            let is_programs = !callee.is_declaration() && !is_entry_point(callee);
            is_programs
                && (!seen.insert(callee) || callee.own_calls().all(|it| is_harmless(it, seen)))
        })
}
