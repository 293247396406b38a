//! Withdraws the promise of `simd` from a function whose loop touches an array of the thread's own.
//!
//! OpenMP gives each lane of a `simd` loop its own private and reduction variables. clang makes one for
//! the thread, and tells the vectoriser that no two iterations touch the same memory. That ends well only
//! for a variable that becomes a register. Without the promise, the vectoriser proves what it needs.

use crate::ir::{Instruction, Module, Opcode, Value};
use crate::shape::underlying;

const PROMISE: &str = "llvm.access.group";

pub fn run(module: &Module) {
    for function in module.definitions() {
        let promised = Vec::from_iter(function.instructions().filter(|it| it.has_note(PROMISE)));
        if promised.iter().any(|&it| touches_own_memory(it)) {
            promised.iter().for_each(|it| it.remove_note(PROMISE));
        }
    }
}

/// Whether it indexes a local variable, or hands one to a function that might.
fn touches_own_memory(instruction: Instruction) -> bool {
    let is_call = instruction.as_call().is_some_and(|call| !call.calls("llvm.lifetime."));
    let is_part = |pointer: &Value| is_call || pointer.opcode() == Some(Opcode::LLVMGetElementPtr);
    let is_local = |object: Value| {
        object.opcode() == Some(Opcode::LLVMAlloca)
            || object.as_call().is_some_and(|it| it.calls("__kmpc_alloc_shared"))
    };
    instruction.operands().into_iter().filter(is_part).map(underlying).any(is_local)
}
