//! Inlines the functions that flang makes of `teams`, of `distribute` and of a loop's body.

use crate::ir::{Builder, Call, Function, Instruction, Module, Value};
use crate::shape::{FLANG_OUTLINE, fields_of, is_flangs_outline};

pub fn inline_all(module: &Module) {
    module.definitions().for_each(gather_variables);
    let mut records = Vec::new();
    for function in Vec::from_iter(module.definitions().filter(|&it| is_flangs_outline(it))) {
        let ([call], [_]) = (&function.calls()[..], &function.users()[..]) else { continue };
        let call: Call = *call;
        if call.inline() {
            // LLVM would keep the debug records of an emptied block, for the next one at its address.
            function.forget_lines();
            function.instructions().for_each(Instruction::erase);
            function.erase();
        }
    }
    for function in module.definitions() {
        let is_record =
            |it: &Instruction| it.name().starts_with("structArg") && it.as_alloca().is_some();
        records.extend(function.entry().instructions().into_iter().filter(is_record));
    }
    // One record may hold the address of another, and so hide its uses.
    while let Some(index) = records.iter().position(|&record| dissolve(record)) {
        records.swap_remove(index);
    }
}

/// Gives it the name of the function that it came from, and a new ending.
pub fn rename(function: Function, ending: &str) {
    let name = function.name().into_owned();
    function.set_name(&format!("{}{ending}", name.split(FLANG_OUTLINE).next().unwrap_or(&name)));
}

/// Moves each variable of constant size to the start. flang leaves some where a clause needed them.
fn gather_variables(function: Function) {
    let start = function.start();
    for variable in function.instructions().skip_while(|&it| it != start) {
        if let Some((ty, count)) = variable.as_alloca().filter(|(_, count)| count.is_constant()) {
            let (moved, name) =
                (Builder::before(start).alloca(ty, Some(count)), variable.name().into_owned());
            moved.set_alignment(variable.alignment());
            variable.supersede_with(moved);
            moved.set_name(&name);
        }
    }
}

/// Has the loads from a record of captured values use those values, if nothing else can see it.
fn dissolve(record: Instruction) -> bool {
    let Some((fields, others)) = fields_of(record.into()) else { return false };
    if !others.is_empty() || fields.iter().any(|it| it.store.is_none()) {
        return false;
    }
    for field in fields {
        let store = field.store.expect("it was checked");
        let value: Value = store.operands()[0];
        field.loads.into_iter().for_each(|load| load.supersede_with(value));
        store.erase();
    }
    true
}
