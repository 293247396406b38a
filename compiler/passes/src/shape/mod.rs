//! Readers for the code that the compilers emit. They change nothing unless their name says so, and
//! give `None` for what they do not recognise.

mod allocate;
mod chunks;
mod flang;
pub mod flow;
mod host;
mod kernel;
mod last_values;
mod launch;
mod loops;
mod parallel;
mod values;

pub use allocate::{HostAllocation, allocated_globals};
pub use chunks::{Advance, Chunks};
pub use flang::{FLANG_OUTLINE, Field, FlangLoop, fields_of, is_flangs_outline};
pub use host::HostFile;
pub use kernel::KernelEnvironment;
pub use last_values::{ByValue, after_last_iteration, copies_slanted_counter, lost_copies};
pub use launch::Launch;
pub use loops::{Combined, StaticLoop};
pub use parallel::{Parallel, body_of, debug_body, is_outlined, source_place};
pub use values::{array_slot, origin, underlying};

use crate::ir::{Function, Module};

/// Whether it is one of OpenMP's or gcnrt's entry points, which call the program back only through
/// the pointers that they are given.
pub fn is_entry_point(function: Function) -> bool {
    let name = function.name();
    ["__kmpc_", "__gcnrt_", "omp_", "ompx_"].iter().any(|prefix| name.starts_with(prefix))
}

/// Whether flang wrote the module. A link joins the names of all its files' compilers.
pub fn is_flangs(module: &Module) -> bool {
    module.notes("llvm.ident").iter().any(|compiler| compiler.contains("flang version"))
}
