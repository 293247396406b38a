//! Notes the variable that each allocation is for, while the code still shows it.

use super::record;
use super::variables::shape;
use crate::ir::{Module, Opcode};

/// The starts of the names of the functions that give a new block.
const ALLOCATORS: [&str; 10] = [
    "malloc",
    "calloc",
    "realloc",
    "aligned_alloc",
    "strdup",
    "_Znwm",
    "_Znam",
    "omp_alloc",
    "omp_calloc",
    "omp_aligned_",
];

/// How the name of a variable that threads share starts. Its shape follows.
pub const SHARED: &str = "gcnrt shared ";

/// Notes the pointer in which each new block is first kept, by the line.
pub fn name_pointers(module: &Module) {
    let declarations = module.declarations();
    let calls = module
        .definitions()
        .filter(|_| !declarations.is_empty())
        .flat_map(|function| function.own_calls());
    for call in calls.filter(|call| ALLOCATORS.iter().any(|name| call.calls(name))) {
        let stores = call.users().into_iter().filter_map(|it| it.matches(Opcode::LLVMStore));
        let mut homes = stores.filter(|[value, _]| *value == call.into());
        let pointer = homes.find_map(|[_, home]| {
            declarations.get(&home.without_casts()).filter(|it| it.is_pointer)
        });
        if let Some((pointer, at)) = pointer.zip(call.locations().first()) {
            let file = at.file.rsplit('/').next().unwrap_or_default();
            record(
                module,
                "0",
                &format!("allocation {} {}\t{file}", at.line, shape(pointer, true)),
            );
        }
    }
}

/// The optimiser moves a variable that threads share to LDS without its debug information, but with its name in the IR.
pub fn name_shared(module: &Module) {
    let declarations = module.declarations();
    for call in module.calls_of("__kmpc_alloc_shared") {
        if let Some(declaration) = declarations.get(&call.into()) {
            call.insist_on_name(&format!("{SHARED}{}", shape(declaration, false)));
        }
    }
}
