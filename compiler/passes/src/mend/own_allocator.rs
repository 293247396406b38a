//! Warns that clang ignores a program's own allocator in `allocate` on the device.
//!
//! The variable is an ordinary local one there, which is right unless the program counts on the
//! allocator's traits. The device's IR has no trace of the allocator.

use crate::ir::Module;
use crate::shape::{HostAllocation, HostFile};

pub fn run(module: &Module, host: &HostFile) {
    let all = HostAllocation::with_functions(module, host);
    let ignored =
        all.into_iter().filter(|(it, functions)| it.has_own_allocator && !functions.is_empty());
    let mut places = Vec::from_iter(ignored.map(|(allocation, _)| allocation.place));
    places.dedup();
    for place in places {
        module.warn(&format!(
            "{place}: clang ignores this variable's allocator on the device, and so its traits\n\
             help: use an `align` clause, or omp_alloc with an allocator that was made on the device"
        ));
    }
}
