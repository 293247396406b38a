//! Mends flang's calls of the `__atomic_*` library, on both sides.
//!
//! An update passes the size of a pointer, whatever its variable's is. The right size is that of the
//! old value, which is loaded from a temporary next. On the device, that temporary's address is not flat.

use crate::ir::{Builder, Module, Value, space};
use crate::shape::is_flangs;

pub fn run(module: &Module) {
    if !is_flangs(module) {
        return;
    }
    for name in ["__atomic_load", "__atomic_store", "__atomic_compare_exchange"] {
        let Some(declared) = module.function(name) else { continue };
        // Its type may be as wrong as its calls.
        declared.set_name("");
        for call in declared.calls() {
            let builder = Builder::before(*call);
            let is_narrow =
                |it: Value<'_>| it.ty().space().is_some_and(|space| space != space::FLAT);
            let mut arguments = call.arguments();
            if let Some(old) = call.next().filter(|it| it.loaded_from() == Some(arguments[2])) {
                arguments[0] = module.int(64, old.ty().size() as i64);
            }
            for argument in arguments.iter_mut().filter(|it| is_narrow(**it)) {
                *argument = builder.in_space(*argument, space::FLAT);
            }
            call.supersede_with(builder.call_runtime(name, call.ty(), &arguments));
        }
        declared.erase();
    }
}
