//! Forgets which of a launch's registers each function was found to do without.
//!
//! clang works that out for each file, and the link takes it on trust. But the link adds code: the
//! rewrite to SPMD asks for the thread's number, and the stack allocator for the dispatch packet. An
//! optimising link works it all out again at its end.

use crate::ir::Module;

pub fn run(module: &Module) {
    for function in module.definitions() {
        function.attributes().remove_texts(&["amdgpu-no-", "amdgpu-agpr-alloc"]);
    }
}
