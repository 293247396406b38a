//! Settles whether a defined variable in global memory is at the null address: it is not.
//!
//! LLVM assumes that only in address space 0. Rust's `Option<&T>` is such a comparison, so without
//! this, `Arguments::as_str` of a constant message keeps the formatter reachable.

use crate::ir::{Module, Opcode, Predicate, Value, space};

pub fn run(module: &Module) {
    for comparison in module.definitions().flat_map(|function| function.instructions()) {
        let holds = match comparison.predicate() {
            Some(Predicate::LLVMIntEQ) => false,
            Some(Predicate::LLVMIntNE) => true,
            _ => continue,
        };
        let Some([left, right]) = comparison.matches(Opcode::LLVMICmp) else { continue };
        if is_global(left) && is_null(right) || is_null(left) && is_global(right) {
            comparison.supersede_with(module.int(1, holds.into()));
        }
    }
}

fn is_global(pointer: Value) -> bool {
    let variable = pointer.without_casts().as_variable();
    variable.is_some_and(|it| !it.is_declaration() && it.ty().space() == Some(space::GLOBAL))
}

/// Zero is a valid address in LDS and on the stack, so only these two spaces count.
fn is_null(pointer: Value) -> bool {
    let inner = pointer.without_casts();
    inner.is_null() && matches!(inner.ty().space(), Some(space::FLAT | space::GLOBAL))
}
