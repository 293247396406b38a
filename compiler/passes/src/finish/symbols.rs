//! Gives each definition that rustc exports its linkage and visibility.
//!
//! With rustc's default visibility, the final link would keep every one.

use crate::ir::{Global, Linkage, Module, Visibility};

/// The named metadata that lists the symbols for the host.
const PROTECTED: &str = "gcnrt.protected";
/// OpenMP's and gcnrt's namespaces. The runtime's other functions give way to a program's own.
const RESERVED: [&str; 5] = ["__kmpc_", "__gcnrt_", "omp_", "ompx_", "gcnrt_"];

fn globals(module: &Module) -> impl Iterator<Item = Global<'_>> {
    let functions = module.functions().into_iter().map(|function| *function);
    functions.chain(module.variables().into_iter().map(|variable| *variable))
}

/// Lists what a hand-written IR file marks `protected`. A link would drop a mere declaration.
pub fn note_protected(module: &Module) {
    let protected =
        globals(module).filter(|it| it.visibility() == Visibility::LLVMProtectedVisibility);
    protected.for_each(|global| module.add_note(PROTECTED, &global.name()));
}

/// The host sees only what is listed.
pub fn for_runtime(module: &Module) {
    publish(module, true);
}

/// The host also sees the kernels and the variables.
pub fn for_program(module: &Module) {
    publish(module, false);
}

fn publish(module: &Module, is_runtime: bool) {
    let listed = module.notes(PROTECTED);
    for global in globals(module).filter(|global| !global.is_declaration()) {
        let is_weak =
            matches!(global.linkage(), Linkage::LLVMWeakAnyLinkage | Linkage::LLVMWeakODRLinkage);
        let is_exported = is_weak || global.linkage() == Linkage::LLVMExternalLinkage;
        if !is_exported || global.visibility() != Visibility::LLVMDefaultVisibility {
            continue;
        }
        let (name, function) = (global.name(), global.as_function());
        let is_listed = listed.iter().any(|it| *it == name);
        if name.starts_with("gcnrt.") && !is_listed {
            global.set_linkage(Linkage::LLVMInternalLinkage);
            continue;
        }
        if is_weak
            || is_runtime && function.is_some() && !RESERVED.iter().any(|it| name.starts_with(it))
        {
            global.set_linkage(Linkage::LLVMWeakAnyLinkage);
        }
        let for_host = is_listed || function.map_or(!is_runtime, |function| function.is_kernel());
        global.set_visibility(if for_host {
            Visibility::LLVMProtectedVisibility
        } else {
            Visibility::LLVMHiddenVisibility
        });
    }
}
