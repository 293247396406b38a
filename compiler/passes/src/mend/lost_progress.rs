//! Hides from the OpenMP optimiser the variable in which the runtime counts a thread's chunks.
//!
//! Its address passes through a function that the optimiser cannot see into. The link runs the optimiser before
//! and after it inlines the runtime, and only then can the variable become a register.

use crate::ir::{Builder, Module};

const NEXT: &str = "__kmpc_dispatch_next_";
const HIDE: &str = "gcnrt.hidden";

/// The position of the loop's stride variable among the arguments.
const STRIDE: usize = 5;

pub fn hide(module: &Module) {
    for call in module.calls_of_family(NEXT) {
        if let Some(&variable) = call.arguments().get(STRIDE) {
            let hidden = Builder::before(*call).call_pure(HIDE, variable.ty(), &[variable]);
            call.set_operand(STRIDE, hidden);
        }
    }
}

/// Leaves the unused calls for the next passes to remove.
pub fn reveal_inlined(module: &Module) {
    for call in module.calls_of(HIDE) {
        if !call.users().iter().filter_map(|it| it.as_call()).any(|it| it.calls(NEXT)) {
            call.replace_with(call.arguments()[0]);
        }
    }
}

pub fn reveal(module: &Module) {
    module.calls_of(HIDE).into_iter().for_each(|call| call.supersede_with(call.arguments()[0]));
}
