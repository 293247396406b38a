//! Marks `declare target` variables `link` where the program requires unified shared memory.
//!
//! In both cases the device has only a pointer to the variable, but flang follows it only for `link`.
//! The LLVM pass of the same name does so in procedures.

use gcnrt_plugin::LLVM_MAJOR;

use crate::mlir::{Module, refuse_at};
use crate::omp::{self, map};

pub fn run(module: &Module) {
    if !omp::requires_shared_memory(module) {
        return refuse_linked_descriptors(module);
    }
    for global in module.find(&["llvm.mlir.global"]) {
        if let Some(declared) = global.attribute(omp::DECLARE_TARGET) {
            let linked = declared.replace("(to)", "(link)").replace("(enter)", "(link)");
            global.set_attribute(omp::DECLARE_TARGET, &linked);
        }
    }
}

/// flang 23 makes the device's unused copy of a `link` variable internal. That is invalid for another file's
/// variable, unless it has a value.
pub fn define_copies(module: &Module) {
    for global in module.find(&["llvm.mlir.global"]) {
        let is_linked =
            global.attribute(omp::DECLARE_TARGET).is_some_and(|it| it.contains("(link)"));
        let is_defined = global.has("value") || !global.regions()[0].blocks().is_empty();
        if LLVM_MAJOR >= 23 && is_linked && !is_defined {
            global.set_attribute("value", "#llvm.zero");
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
            let declared = global.and_then(|global| global.attribute(omp::DECLARE_TARGET));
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
