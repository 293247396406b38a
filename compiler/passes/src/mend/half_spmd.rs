//! Lets the OpenMP optimiser finish, and refuses a kernel on which it gave up all the same.
//!
//! It starts by assuming that a generic kernel can be SPMD, and takes that back when a round of its
//! analysis finds a reason. After 256 rounds it stops. It then rewrites no code, but still stores the
//! assumed mode, so every thread runs the sequential part. A long kernel can need more rounds.

use crate::ir::{Module, option};
use crate::shape::KernelEnvironment;

const ROUNDS: &str = "openmp-opt-max-iterations";
/// Marks a kernel that the front end made generic. flang has SPMD kernels that look half rewritten.
const WAS_GENERIC: &str = "gcnrt-was-generic";

pub fn allow_more_rounds(module: &Module) {
    if !option::is_given(ROUNDS) {
        option::give(ROUNDS, "65536");
    }
    for environment in KernelEnvironment::all(module).filter(KernelEnvironment::is_generic) {
        environment.kernel.attributes().set_text(WAS_GENERIC, "");
    }
}

pub fn refuse_unfinished(module: &Module) {
    // With this, a rewritten kernel asks for the workers' loop as well.
    if option::is_given("openmp-opt-disable-state-machine-rewrite") {
        return;
    }
    for it in KernelEnvironment::all(module).filter(|it| !it.is_generic() && it.has_workers_loop())
    {
        if it.kernel.attributes().text(WAS_GENERIC).is_some() {
            it.kernel.attributes().remove_texts(&[WAS_GENERIC]);
            let place = it.kernel.place();
            module.error(&format!(
                "{place}: LLVM's OpenMP optimiser gave up halfway through making this kernel SPMD\n\
                 help: build with `-Xarch_device -mllvm=-openmp-opt-disable-spmdization \
                 -Xoffload-linker -mllvm=-openmp-opt-disable-spmdization`"
            ));
        }
    }
}
