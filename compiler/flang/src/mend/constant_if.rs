//! Freezes the condition of each `task`, so that flang writes the code for one that is only known at run time.

use crate::mlir::{Builder, Module};
use crate::omp::task;

pub fn run(module: &Module) {
    for construct in module.find(&["omp.task"]) {
        if let [condition] = construct.groups()[task::IF][..] {
            let frozen = Builder::before(construct).value("llvm.freeze", "i1", &[condition], &[]);
            construct.set_group(task::IF, &[frozen]);
        }
    }
}
