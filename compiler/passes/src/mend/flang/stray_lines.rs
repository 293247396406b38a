//! Makes flang's source lines fit for inlining.
//!
//! A function with no debug information of its own loses its lines. In any other, each call gets one,
//! which the lines of what is inlined there then refer to.

use crate::ir::Module;
use crate::shape::is_flangs;

pub fn run(module: &Module) {
    for function in module.definitions().filter(|_| is_flangs(module)) {
        match function.location() {
            None => function.forget_lines(),
            Some(_) => function.own_calls().for_each(|call| call.ensure_line()),
        }
    }
}
