//! Stores only as much of a shuffled word as was sent.
//!
//! To move a struct or an array between lanes, clang widens its last one or two bytes to a word. It
//! then stores the whole word that comes back.

use crate::ir::{Builder, Module, Opcode, Value};

pub fn run(module: &Module) {
    for shuffle in module.calls_of("__kmpc_shuffle_int32") {
        let Some([piece]) = shuffle.arguments()[0].matches(Opcode::LLVMSExt) else { continue };
        let users = shuffle.users().into_iter().filter_map(Value::as_instruction);
        for store in users.filter(|user| user.opcode() == Some(Opcode::LLVMStore)) {
            store.set_operand(
                0,
                Builder::before(store).cast(Opcode::LLVMTrunc, shuffle.into(), piece.ty()),
            );
            store.set_alignment(1);
        }
    }
}
