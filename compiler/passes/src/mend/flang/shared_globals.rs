//! Has procedures reach a `link` variable through the pointer that libomptarget sets.
//!
//! flang does that only in a `target` region itself. Elsewhere it uses a copy that nothing maps.

use crate::ir::{Builder, Module, Value};

const POINTER_SUFFIX: &str = "_decl_tgt_ref_ptr";

pub fn run(module: &Module) {
    let variables = module.variables();
    for pointer in &variables {
        let name = pointer.name();
        let Some(name) = name.strip_suffix(POINTER_SUFFIX) else { continue };
        let Some(copy) = variables.iter().find(|it| it.name() == name) else { continue };
        copy.expand_users();
        for user in copy.users().into_iter().filter_map(Value::as_instruction) {
            let start = user.function().start();
            let mapped = Builder::before(start).load(copy.ty(), (*pointer).into());
            user.replace_operand((*copy).into(), mapped);
        }
    }
}
