//! Hides the lock of each `critical` region from outside its image, where nothing can name it anyway.
//!
//! The compilers export it, so each use first loads its address from the global offset table.

use crate::ir::{Module, Visibility};

pub fn run(module: &Module) {
    for call in module.calls_of_family("__kmpc_critical") {
        let lock = call.arguments().get(2).and_then(|it| it.without_casts().as_variable());
        if let Some(lock) = lock.filter(|it| !it.is_local()) {
            lock.set_visibility(Visibility::LLVMHiddenVisibility);
        }
    }
}
