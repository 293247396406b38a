//! Hides from LLVM 23's OpenMP optimiser which constant string a function is given.
//!
//! If a function only ever gets one string, and walks it through several loops, the optimiser takes a
//! character that it reads on the way for one at a fixed place. `printf` then converts every argument as the first.

use gcnrt_errata::WALKED_STRINGS;
use gcnrt_plugin::LLVM_MAJOR;

use crate::ir::{Builder, Module, Value};
use crate::shape::is_entry_point;

pub fn run(module: &Module) {
    // Elsewhere it would only cost speed.
    if !WALKED_STRINGS.versions.contains(&LLVM_MAJOR) {
        return;
    }
    let is_string = |value: Value| {
        let variable = value.without_casts().as_variable();
        variable.is_some_and(|it| it.is_read_only() && it.as_c_string().is_some())
    };
    for callee in module.definitions().filter(|&it| !is_entry_point(it)) {
        for call in callee.calls() {
            for (index, string) in call.arguments().into_iter().enumerate() {
                if is_string(string) {
                    call.set_operand(index, Builder::before(*call).opaque(string));
                }
            }
        }
    }
}
