//! Moves a variable off the stack if workers may get its address.
//!
//! clang does that for the variables that a program declares, but misses some private copies that it
//! makes itself. This finds those that a region with workers captures, and those that a generic
//! kernel's own code passes to a function that leads to such a region.

use std::collections::HashSet;

use super::flat_pointers;
use super::shared_variable::{self, Place};
use crate::ir::{Builder, Function, Instruction, Module, Opcode, Value};
use crate::shape::{Parallel, flow, is_outlined, underlying};

pub fn run(module: &Module) {
    let regions = Vec::from_iter(Parallel::all(module).filter(|region| !region.is_spmd()));
    let captures = regions.iter().flat_map(|region| region.captures().unwrap_or_default());
    let mut pointers = Vec::from_iter(captures.map(|store| store.operands()[0]));

    let (mut forking, mut pending) =
        (HashSet::new(), Vec::from_iter(regions.iter().map(|it| it.call.function())));
    while let Some(function) = pending.pop() {
        if !is_outlined(function) && forking.insert(function) {
            pending.extend(function.calls().iter().map(|call| call.function()));
        }
    }
    let calls = module.definitions().filter(|it| forking.contains(it)).flat_map(Function::calls);
    pointers.extend(
        calls.filter(|call| is_outlined(call.function())).flat_map(|call| call.arguments()),
    );

    let mut seen = HashSet::new();
    let variables = pointers.into_iter().map(underlying).filter_map(Value::as_instruction);
    for variable in Vec::from_iter(variables.filter(|&it| seen.insert(it))) {
        share(variable);
    }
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
