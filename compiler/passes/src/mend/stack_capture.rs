//! Moves a variable off the stack if workers may get its address.
//!
//! clang does that for the variables that a program declares, but misses its temporaries and some
//! private copies. This finds those that a region with workers captures, those that are passed to a
//! function which may lead to such a region, and those whose address is stored in a shared variable.

use std::collections::HashSet;

use super::flat_pointers;
use super::shared_variable::{self, Place};
use crate::ir::{Builder, Call, Function, Instruction, Module, Opcode, Value};
use crate::shape::{
    KernelEnvironment, Parallel, flow, is_entry_point, is_flangs, is_outlined, underlying,
};

pub fn run(module: &Module) {
    let regions = Vec::from_iter(Parallel::all(module).filter(|region| !region.is_spmd()));
    let captures = regions.iter().flat_map(|region| region.captures().unwrap_or_default());
    let mut pointers = Vec::from_iter(captures.map(|store| store.operands()[0]));

    let (mut forking, mut pending) =
        (HashSet::new(), Vec::from_iter(regions.iter().map(|it| it.call.function())));
    while let Some(function) = pending.pop() {
        if forking.insert(function) && !is_outlined(function) {
            pending.extend(function.calls().iter().map(|call| call.function()));
        }
    }
    let forking = Vec::from_iter(module.definitions().filter(|it| forking.contains(it)));
    let calls = forking.iter().filter(|&&it| !is_outlined(it)).flat_map(|it| it.calls());
    let unseen = calls_of_other_files(module);
    pointers.extend(calls.chain(unseen.iter().copied()).flat_map(|call| call.arguments()));
    share_all(pointers);

    for function in forking.into_iter().chain(unseen.iter().map(|call| call.function())) {
        while share_all(kept_in_shared(function)) {}
    }
}

/// The calls in a generic kernel's own sequential code, of a program's functions that this file lacks.
fn calls_of_other_files(module: &Module) -> Vec<Call<'_>> {
    let generic = KernelEnvironment::all(module).filter(|it| it.is_generic() && !is_flangs(module));
    let (mut found, mut pending) = (Vec::new(), Vec::from_iter(generic.map(|it| it.kernel)));
    while let Some(function) = pending.pop() {
        for (call, callee) in function.own_calls().filter_map(|it| Some((it, it.callee()?))) {
            if is_outlined(callee) {
                pending.push(callee);
            } else if callee.is_declaration() && !callee.is_intrinsic() && !is_entry_point(callee) {
                found.push(call);
            }
        }
    }
    found
}

/// The pointers that a function stores in its shared variables.
fn kept_in_shared(function: Function<'_>) -> Vec<Value<'_>> {
    let is_shared = |to| {
        let block = underlying(to).as_call();
        block.is_some_and(|it| it.calls("__kmpc_alloc_shared") || it.calls("__kmpc_aligned_alloc"))
    };
    let stores = function.instructions().filter_map(|it| it.matches(Opcode::LLVMStore));
    stores.filter(|&[_, to]| is_shared(to)).map(|[value, _]| value).collect()
}

/// Says whether any of them led to a variable that has now moved.
fn share_all(pointers: Vec<Value>) -> bool {
    let mut seen = HashSet::new();
    let variables = pointers.into_iter().map(underlying).filter_map(Value::as_instruction);
    let variables = Vec::from_iter(variables.filter(|&it| seen.insert(it)));
    variables.into_iter().filter_map(share).count() > 0
}

fn share(variable: Instruction) -> Option<()> {
    let ((ty, count), function) = (variable.as_alloca()?, variable.function());
    // A kernel fills in its parameters' copies before the runtime has started.
    let start = function.own_calls().find(|call| call.calls("__kmpc_target_init"));
    let is_late = |user: &Instruction| start.is_none_or(|start| user.block() != start.block());
    let is_movable =
        flat_pointers::can_replace(variable) && variable.users_through_casts().iter().all(is_late);
    is_movable.then_some(())?;
    let block = match count.as_int() {
        Some(count) if !flow::repeats(variable) => shared_variable::add(
            function,
            count as u64 * ty.size(),
            variable.alignment(),
            Place::Anywhere,
        )?,
        _ => {
            let (builder, size) =
                (Builder::before(variable), variable.module().int(64, ty.size() as i64));
            let bytes = builder.binary(Opcode::LLVMMul, builder.resize(count, 64), size);
            shared_variable::add_at(variable, bytes, variable.alignment())?
        }
    };
    flat_pointers::replace(variable, block);
    Some(())
}
