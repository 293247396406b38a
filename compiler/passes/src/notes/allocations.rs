//! Notes the variable that each allocation is for, by its line, while the front end's code still shows it.

use super::record;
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

pub fn run(module: &Module) {
    let declarations = module.declarations();
    let calls = module.definitions().flat_map(|function| function.own_calls());
    for call in calls.filter(|_| !declarations.is_empty()) {
        let pointer = || {
            ALLOCATORS.iter().any(|name| call.calls(name)).then_some(())?;
            let stores = call.users().into_iter().filter_map(|it| it.matches(Opcode::LLVMStore));
            let mut homes = stores.filter(|[value, _]| *value == call.into());
            homes.find_map(|[_, home]| {
                declarations.get(&home.without_casts()).filter(|it| it.is_pointer)
            })
        };
        // A variable that threads may share is a block itself. All of a function's have one line.
        let (declaration, bytes) = match declarations.get(&call.into()) {
            Some(own) => (Some(own), call.arguments().first().and_then(|size| size.as_int())),
            None => (pointer(), Some(0)),
        };
        if let (Some(declaration), Some(bytes), Some(at)) =
            (declaration, bytes, call.locations().first())
        {
            let file = at.file.rsplit('/').next().unwrap_or_default();
            let shape = super::variables::shape(declaration, bytes == 0);
            record(module, "0", &format!("allocation {} {bytes} {shape}\t{file}", at.line));
        }
    }
}
