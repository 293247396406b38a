//! Takes `noalias` off the shared variables of clang's `*_debug__` functions.
//!
//! Such a function gets its parameters from the function that clang would have written without
//! `-g`. That one's attributes are right, so a parameter keeps `noalias` only if it has it there.

use crate::ir::Module;
use crate::shape::debug_body;

pub fn run(module: &Module) {
    for outlined in module.definitions() {
        let Some(body) = debug_body(outlined) else { continue };
        for index in 0..outlined.parameters().len() {
            if !outlined.parameter_attributes(index).has("noalias") {
                body.parameter_attributes(index).remove("noalias");
                body.calls()
                    .iter()
                    .for_each(|call| call.argument_attributes(index).remove("noalias"));
            }
        }
    }
}
