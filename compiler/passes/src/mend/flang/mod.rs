//! The passes for flang's code.
//!
//! flang makes a function of each construct and of each loop's body, hands it its variables in a
//! struct on the stack, and has the runtime call the bodies. Neither workers nor the OpenMP optimiser
//! can use that. So [`run`] gives the code the shape that clang's has:
//!
//! | Step | Result |
//! |---|---|
//! | [`loops`] | Each loop is written out round a call of its body |
//! | [`outlines`] | Only regions and tasks are functions of their own |
//! | [`regions`] | A region takes its variables as parameters, and has a wrapper for the workers |
//! | [`sharing`] | What workers may reach is not on the stack |

pub mod complex_atomics;
pub mod critical;
pub mod cu_mode;
pub mod loops;
pub mod own_sharing;
pub mod shared_globals;
pub mod sharing;
pub mod stray_lines;

mod outlines;
mod regions;

use crate::ir::{Function, Module, Visibility, option};
use crate::shape::{FlangLoop, KernelEnvironment, Parallel, is_flangs, is_flangs_outline};

pub fn run(module: &Module) {
    if !is_flangs(module) {
        return;
    }
    // flang calls a kernel both generic and SPMD if it thinks that the optimiser would make it so.
    KernelEnvironment::all(module).for_each(|environment| environment.undo_rewrite());
    outlines::inline_all(module);
    FlangLoop::all(module).into_iter().for_each(loops::write_unscheduled);
    outlines::inline_all(module);
    let regions = Vec::from_iter(Parallel::all(module).map(|region| region.call));
    regions.into_iter().for_each(regions::reshape);
    for task in module.definitions().filter(|&it| is_flangs_outline(it)) {
        outlines::rename(task, "_omp_task");
    }
    module.definitions().for_each(sharing::mark);
    // As clang does, so that the link drops a procedure that no kernel calls.
    let procedures = module.definitions().filter(|it| !it.is_kernel() && !it.is_local());
    procedures.for_each(|it| it.set_visibility(Visibility::LLVMHiddenVisibility));
    // Any procedure may have a barrier in it, or lanes that act together.
    let is_procedure = |it: &Function| !it.is_intrinsic() && !it.attributes().deny_memory();
    module
        .functions()
        .iter()
        .filter(|it| is_procedure(it))
        .for_each(|it| it.attributes().add("convergent"));
}

/// `flang-generic-kernels`, for an object that was compiled without the plugin.
pub fn spare_old_kernels(module: &Module) {
    if module.definitions().any(is_flangs_outline) {
        option::give("openmp-opt-disable-spmdization", "true");
        option::give("openmp-opt-disable-state-machine-rewrite", "true");
    }
}
