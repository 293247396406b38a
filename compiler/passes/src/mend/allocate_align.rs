//! Gives the variables of `allocate` the alignment that their `align` clause asks for.
//!
//! The clause is only in the host's IR, which names the function and the variable's size. Every
//! variable of that size in the device's version of the function gets the alignment: more of it
//! harms none of them.

use crate::ir::{Module, Value};
use crate::shape::{HostAllocation, HostFile, allocated_globals};

pub fn run(module: &Module, host: &HostFile) {
    for (allocation, functions) in HostAllocation::with_functions(module, host) {
        let Some(alignment) = allocation.alignment else { continue };
        // The host rounds a size up to the variable's own alignment.
        let align = |variable: Value, bytes: Option<u64>| {
            let rounded =
                bytes.map(|bytes| bytes.next_multiple_of(variable.alignment().max(1).into()));
            if [bytes, rounded].contains(&allocation.bytes) {
                variable.set_alignment(variable.alignment().max(alignment));
            }
        };
        for (global, _) in
            allocated_globals(module).into_iter().filter(|(_, owner)| functions.contains(owner))
        {
            align(global.into(), Some(global.content_type().size()));
        }
        for variable in functions.iter().flat_map(|function| function.instructions()) {
            if let Some((ty, count)) = variable.as_alloca() {
                align(variable.into(), count.as_int().map(|count| count as u64 * ty.size()));
            }
        }
    }
}
