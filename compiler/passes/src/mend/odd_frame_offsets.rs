//! Keeps stack variables at even offsets.
//!
//! To add such an offset to the frame's address while the scalar condition code is live, llc carries
//! that code in the sum's lowest bit.

use crate::ir::Module;

pub fn run(module: &Module) {
    let instructions = module.definitions().flat_map(|function| function.instructions());
    for variable in instructions.filter(|it| it.as_alloca().is_some()) {
        variable.set_alignment(variable.alignment().max(2));
    }
}
