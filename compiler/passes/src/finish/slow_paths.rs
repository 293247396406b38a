//! Keeps what formats or panics a call, unless its source says `#[inline]`.
//!
//! rustc drops `#[inline(never)]` on this target, and LLVM inlines far more here than elsewhere:
//! `Debug` for one tuple grows to 80 KB.

use crate::ir::Module;

pub fn run(module: &Module) {
    for function in module.definitions() {
        let (name, attributes) = (function.name(), function.attributes());
        let is_slow_path = name.contains("4core3fmt") || name.contains("4core9panicking");
        if is_slow_path && !attributes.has("inlinehint") && !attributes.has("alwaysinline") {
            attributes.add("noinline");
        }
    }
}
