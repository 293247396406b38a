//! Puts back on the stack what flang 23 has moved off it, so that [`sharing`](super::sharing) alone decides.
//!
//! flang frees its blocks in another order than it took them, and some not at all. They come from a stack, so a later
//! block then lies on one that is in use.

use crate::ir::{Builder, Module, space};
use crate::shape::is_flangs;

/// What `__kmpc_alloc_shared` aligns to.
const ALIGNMENT: u32 = 16;

pub fn undo(module: &Module) {
    if !is_flangs(module) {
        return;
    }
    module.calls_of("__kmpc_free_shared").into_iter().for_each(|call| call.erase());
    for call in module.calls_of("__kmpc_alloc_shared") {
        let (bytes, byte) = (call.arguments()[0], module.integer(8));
        let variable = match bytes.as_int() {
            Some(bytes) => call.function().add_local(byte.array(bytes as u64)),
            None => Builder::before(*call).alloca(byte, Some(bytes)),
        };
        variable.set_alignment(ALIGNMENT);
        call.supersede_with(Builder::before(*call).in_space(variable, space::FLAT));
    }
}
