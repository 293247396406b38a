//! Holds functions with the attribute `"gcnrt-few-registers"`, and all that they call, to 48 VGPRs.
//!
//! A kernel has as many registers as the greediest function that it can reach. Left alone, the
//! allocator skips the callee-saved stripes (v40-47, v56-63, ...), and puts what each caller keeps
//! above all that its callees use, so `printf` reaches 250. Under a limit it spills instead. 48
//! leave the kernel 24 of the first 64 for what it keeps across the call, and 64 allow eight waves
//! on gfx90a.
//!
//! The spills take time, so an image has no limit if each of its kernels has too few waves to share a SIMD.
//!
//! Those that cannot call themselves also become `norecurse`, without which the stack is dynamic.
//! Until the link, what a Rust crate's functions call was not known.

use std::collections::HashSet;

use crate::ir::{Function, Module};

const MARK: &str = "gcnrt-few-registers";
const VGPRS: u32 = 48;
/// On gfx9, eight waves allow a kernel 100 SGPRs. Later processors give every wave all of them.
const SGPRS: &str = "72";

/// The compute units of the smaller Radeons.
const SMALL_CARD: u32 = 32;

/// The processors whose VGPRs and AGPRs share a file. There LLVM doubles the limit that it is given.
const SHARED_FILE: [&str; 4] = ["gfx90a", "gfx942", "gfx950", "gfx9-4-generic"];

pub fn run(module: &Module) {
    // The runtime names no processor, and nor does Rust. Twice the limit is only slower.
    let processor = module.definitions().find_map(|it| it.attributes().text("target-cpu"));
    let counts_sgprs = !processor.as_ref().is_some_and(|name| name.starts_with("gfx1"));
    let is_doubled = processor.is_some_and(|name| SHARED_FILE.contains(&&*name));
    let limit = if is_doubled { VGPRS / 2 } else { VGPRS }.to_string();

    let kernels = Vec::from_iter(module.definitions().filter(|it| it.is_kernel()));
    let has_room = !kernels.is_empty() && kernels.into_iter().all(has_small_grid);

    let marked = module.definitions().filter(|it| it.attributes().text(MARK).is_some());
    let with_callees = |root| Some(reach(root)?.into_iter().chain([root]));
    for function in HashSet::<_>::from_iter(marked.filter_map(with_callees).flatten()) {
        if reach(function).is_some_and(|callees| !callees.contains(&function)) {
            function.attributes().add("norecurse");
        }
        if has_room {
            continue;
        }
        function.attributes().set_text("amdgpu-num-vgpr", &limit);
        // Else half of the limit is kept for AGPRs, and the rest cannot hold the arguments.
        function.attributes().set_text("amdgpu-agpr-alloc", "0");
        if counts_sgprs {
            function.attributes().set_text("amdgpu-num-sgpr", SGPRS);
        }
    }
}

/// Whether it has a constant number of teams, of which each gets a compute unit to itself and has a wave for each SIMD at most.
fn has_small_grid(kernel: Function) -> bool {
    let numbers = |name| {
        let text = kernel.attributes().text(name)?;
        text.split(',').map(|it| it.parse().ok()).collect::<Option<Vec<u32>>>()
    };
    matches!(numbers("amdgpu-max-num-workgroups").as_deref(), Some([..=SMALL_CARD, 1, 1]))
        && matches!(numbers("amdgpu-flat-work-group-size").as_deref(), Some([_, ..=256]))
}

/// All that a function calls, directly or not, unless some of that is unknown.
fn reach(root: Function) -> Option<HashSet<Function>> {
    let (mut found, mut pending) = (HashSet::new(), vec![root]);
    while let Some(function) = pending.pop() {
        for call in function.own_calls().filter(|call| !call.target().is_inline_assembly()) {
            let callee = call.callee()?;
            if callee.is_intrinsic() {
                continue;
            }
            if callee.is_declaration() {
                return None;
            }
            if found.insert(callee) {
                pending.push(callee);
            }
        }
    }
    Some(found)
}
