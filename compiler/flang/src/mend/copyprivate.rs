//! Keeps a `single` that has `copyprivate` in the device's code.
//!
//! flang removes each function that is not for the device, and with it every operation that names one.
//! It forgets to say that its own functions for the copying are.

use crate::mlir::Module;
use crate::omp;

pub fn run(module: &Module) {
    for symbol in
        module.find(&["omp.single"]).into_iter().flat_map(|it| it.list("copyprivate_syms"))
    {
        omp::declare_for_device(omp::declaration(module, &symbol));
    }
}
