//! Translates the host's addresses of virtual tables and of `declare target indirect` functions.
//!
//! clang lists both for libomptarget, which gives the device a table of them, but then never looks
//! one up. The runtime's look-up leaves any other address as it is, so it is safe on every pointer.
//! An image that lists none is left alone. If it has no virtual table at all, no virtual call can work.

use crate::ir::{Builder, Call, Instruction, Module, Opcode, Value, space};
use crate::shape::underlying;

const LOOK_UP: &str = "__llvm_omp_indirect_call_lookup";

pub fn run(module: &Module) {
    warn_without_tables(module);
    let entries =
        module.variables().into_iter().filter(|it| it.name().starts_with("__omp_offloading_"));
    let listed =
        Vec::from_iter(entries.filter_map(|entry| Some(entry.initial_value()?.without_casts())));
    let has_functions = listed.iter().any(|it| it.as_function().is_some());
    let has_tables =
        listed.iter().any(|it| it.as_variable().is_some() && it.name().starts_with("_ZTV"));
    if !has_functions && !has_tables || module.function(LOOK_UP).is_none() {
        return;
    }
    // The runtime, which calls only the device's addresses, names no processor.
    let programs =
        module.definitions().filter(|function| function.attributes().text("target-cpu").is_some());
    for instruction in programs.flat_map(|function| function.instructions()) {
        if has_tables && may_load_table(instruction) {
            let users = instruction.users();
            let translated = translate(&Builder::after(instruction), instruction.into());
            users
                .into_iter()
                .filter_map(Value::as_instruction)
                .for_each(|user| user.replace_operand(instruction.into(), translated));
        } else if let Some(call) =
            instruction.as_call().filter(|call| has_functions && call.is_indirect())
        {
            call.set_operand(
                call.operands().len() - 1,
                translate(&Builder::before(*call), call.target()),
            );
        }
    }
}

fn warn_without_tables(module: &Module) {
    if module.variables().iter().any(|it| it.name().starts_with("_ZTV")) {
        return;
    }
    let is_virtual = |call: &Call| {
        let table = call.target().without_casts().loaded_from().map(underlying);
        let load = table.and_then(Value::as_instruction);
        call.is_indirect()
            && load.is_some_and(|it| {
                it.loaded_from().is_some() && it.ty().space() == Some(space::GLOBAL)
            })
    };
    let mut calls = module.definitions().flat_map(|function| function.own_calls());
    if let Some(call) = calls.find(is_virtual) {
        let place = call.place();
        module.warn(&format!(
            "{place}: this virtual call will fault, since clang has given the device no virtual table\n\
             help: build the object on the device, or name a variable of its class in `map` on `target` or `target data`"
        ));
    }
}

/// For a call, a pointer to a virtual table is in the global address space, unlike a program's own
/// pointers. For a virtual base, it is any pointer before which an offset is read.
fn may_load_table(instruction: Instruction) -> bool {
    let reads_offset = |user: &Value| {
        let is_before = user
            .matches(Opcode::LLVMGetElementPtr)
            .is_some_and(|[_, it]| it.as_int() < Some(0) && it.is_constant());
        is_before
            && user
                .users()
                .iter()
                .any(|it| it.loaded_from().is_some() && it.ty().bits() == Some(64))
    };
    match instruction.loaded_from().and(instruction.ty().space()) {
        Some(space::GLOBAL) => true,
        Some(space::FLAT) => instruction.users().iter().any(reads_offset),
        _ => false,
    }
}

fn translate<'m>(builder: &Builder<'m>, pointer: Value<'m>) -> Value<'m> {
    let flat = builder.in_space(pointer, space::FLAT);
    let translated = builder.call_runtime(LOOK_UP, flat.ty(), &[flat]);
    builder.in_space(translated.into(), pointer.ty().space().unwrap_or(space::FLAT))
}
