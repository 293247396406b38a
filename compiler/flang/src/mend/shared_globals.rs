//! Marks `declare target` variables `link` where the program requires unified shared memory.
//!
//! In both cases the device has only a pointer to the variable, but flang follows it only for `link`.
//! The LLVM pass of the same name does so in procedures.

use crate::mlir::{Module, refuse_at};
use crate::omp::{self, map};

pub fn run(module: &Module) {
    if !omp::requires_shared_memory(module) {
        return refuse_linked_descriptors(module);
    }
    for global in module.find(&["llvm.mlir.global"]) {
        if let Some(declared) = global.attribute("omp.declare_target") {
            let linked = declared.replace("(to)", "(link)").replace("(enter)", "(link)");
            global.set_attribute("omp.declare_target", &linked);
        }
    }
}

/// flang has libomptarget set the pointer only for a variable that one entry maps, which leaves out those
/// that have a descriptor.
fn refuse_linked_descriptors(module: &Module) {
    for directive in module.find(&omp::MAPPING) {
        for item in omp::maps(directive) {
            let groups = item.groups();
            let name = groups[map::VARIABLE][0].source().and_then(|it| it.attribute("global_name"));
            let global = name.map(|name| omp::declaration(module, &name));
            let declared = global.and_then(|global| global.attribute("omp.declare_target"));
            if declared.is_some_and(|it| it.contains("(link)")) && !groups[map::MEMBERS].is_empty()
            {
                let name = item.attribute("name").unwrap_or_default();
                let fault =
                    format!("flang cannot map `{name}`, an allocatable or pointer that is `link`");
                refuse_at(
                    directive,
                    &fault,
                    "declare it with `declare target` alone, and map it as now",
                );
            }
        }
    }
}
