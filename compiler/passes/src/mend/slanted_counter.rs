//! Warns where `lastprivate` names a collapsed counter that starts from an outer one.
//!
//! clang adds the length of the longest inner loop to the start of one that never ran.

use std::collections::BTreeSet;

use crate::ir::Module;
use crate::shape::{after_last_iteration, copies_slanted_counter};

pub fn run(module: &Module) {
    let last = module.definitions().flat_map(after_last_iteration);
    let wrong = last.filter(|(_, instruction)| copies_slanted_counter(*instruction));
    for place in BTreeSet::from_iter(wrong.map(|(place, _)| place.to_string())) {
        module.warn(&format!(
            "{place}: `lastprivate` gives a wrong value to a counter that starts from another loop's\n\
             help: leave that counter out of the clause, and work its value out after the loop"
        ));
    }
}
