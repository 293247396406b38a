//! Lets llc 23 optimise a kernel whose arguments may fill the scalar registers.
//!
//! An unoptimised kernel loads them all at its start, and then has none left for the address of a variable on the stack.

use gcnrt_errata::MANY_ARGUMENTS;
use gcnrt_plugin::LLVM_MAJOR;

use crate::ir::Module;

/// Each takes two of about 100 registers, and the launch's own values some more.
const MOST_ARGUMENTS: usize = 32;

pub fn run(module: &Module) {
    // Elsewhere it would only make debugging harder.
    if LLVM_MAJOR < MANY_ARGUMENTS.versions[0] {
        return;
    }
    for kernel in module.definitions().filter(|it| it.is_kernel()) {
        if kernel.parameters().len() > MOST_ARGUMENTS {
            kernel.attributes().remove("optnone");
        }
    }
}
