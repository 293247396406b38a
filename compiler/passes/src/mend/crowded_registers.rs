//! Lets llc 23 optimise a function that may otherwise fill the scalar registers.
//!
//! Unoptimised, a kernel loads all its arguments at its start, and each open branch holds a mask of lanes. No register may
//! then be left for the address of a variable on the stack.

use gcnrt_errata::CROWDED_REGISTERS;
use gcnrt_plugin::LLVM_MAJOR;

use crate::ir::Module;

/// Of arguments and branches together. Each takes up to two of about 100 registers, and the launch's own values some more.
const MOST_VALUES: usize = 24;

pub fn run(module: &Module) {
    // Before it, that would only make debugging harder.
    if LLVM_MAJOR < CROWDED_REGISTERS.versions[0] {
        return;
    }
    for function in module.definitions().filter(|it| it.attributes().has("optnone")) {
        let branches = function.blocks().into_iter().filter(|it| it.successors().len() > 1);
        if function.parameters().len() + branches.count() > MOST_VALUES {
            function.attributes().remove("optnone");
        }
    }
}
