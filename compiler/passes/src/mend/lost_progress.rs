//! Hides from the OpenMP optimiser the variable in which the runtime counts a thread's chunks.
//!
//! Its address becomes a number and then an address again. The optimiser does not follow that, and the
//! passes after it remove it.

use crate::ir::{Builder, Module, Opcode};

/// The position of the loop's stride variable among the arguments.
const STRIDE: usize = 5;

pub fn run(module: &Module) {
    for call in module.calls_of_family("__kmpc_dispatch_next_") {
        let (builder, Some(&variable)) = (Builder::before(*call), call.arguments().get(STRIDE))
        else {
            continue;
        };
        let number = builder.cast(Opcode::LLVMPtrToInt, variable, module.integer(64));
        call.set_operand(STRIDE, builder.cast(Opcode::LLVMIntToPtr, number, variable.ty()));
    }
}
