//! Cuts the runtime's LDS arrays with an element for each thread down to the image's largest block.
//!
//! No launch may pass a kernel's `amdgpu-flat-work-group-size`, which the code generator relies on
//! too, and which counts a generic kernel's main thread. All kernels share the runtime's
//! functions, so one kernel that allows 1024 threads keeps the arrays whole.

use crate::ir::{Function, Module, space};

const PREFIX: &str = "gcnrt.per_thread.";
/// The elements that the runtime declares.
const MAX_THREADS: u64 = 1024;

pub fn run(module: &Module) {
    let kernels = module.definitions().filter(|function| function.is_kernel());
    let Some(threads) = kernels.map(most_threads).max() else { return };
    if threads >= MAX_THREADS {
        return;
    }
    for old in module.variables() {
        let (name, bytes) = (old.name(), old.content_type().size());
        let is_whole = bytes % MAX_THREADS == 0 && old.ty().space() == Some(space::LDS);
        if !name.starts_with(PREFIX) || !is_whole {
            continue;
        }
        // Under another name, so that a second run leaves it alone.
        let name = format!("gcnrt.{}", &name[PREFIX.len()..]);
        let ty = module.integer(8).array(bytes / MAX_THREADS * threads);
        let new = module.add_variable(&name, ty.undefined(), space::LDS);
        new.set_alignment(old.alignment());
        old.supersede_with(new.into());
    }
}

fn most_threads(kernel: Function) -> u64 {
    let range = kernel.attributes().text("amdgpu-flat-work-group-size");
    range.and_then(|range| range.split_once(',')?.1.parse().ok()).unwrap_or(MAX_THREADS)
}
