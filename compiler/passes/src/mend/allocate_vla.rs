//! Refuses `allocate` for a variable-length array, of which clang makes a global with one element.
//!
//! The device's IR has no trace of the length, so there is nothing to mend it with.

use std::collections::HashSet;

use crate::ir::Module;
use crate::shape::{HostAllocation, HostFile, allocated_globals};

pub fn run(module: &Module, host: &HostFile) {
    let all = HostAllocation::with_functions(module, host);
    for (array, functions) in
        all.iter().filter(|(it, _)| it.bytes.is_none() && !it.has_own_allocator)
    {
        // Each variable of constant size accounts for one global. `omp_thread_mem_alloc` makes none.
        let fixed = all.iter().filter(|(it, others)| it.bytes.is_some() && others == functions);
        // A template's instances have theirs in the same places.
        let fixed = HashSet::<_>::from_iter(fixed.map(|(it, _)| &it.place)).len();
        let globals =
            allocated_globals(module).into_iter().filter(|(_, owner)| functions.contains(owner));
        if globals.count() > fixed * functions.len() {
            module.error(&format!(
                "{}: clang gives a variable-length array one element on the device if `allocate` names it\n\
                 help: leave the array out of `allocate`, or get its memory from omp_alloc",
                array.place
            ));
        }
    }
}
