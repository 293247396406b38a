//! Finds where LLVM puts each variable in LDS.
//!
//! It packs them into a struct for each kernel, and forgets their names. So each function that uses one gets one more
//! use beforehand, which shows afterwards what the variable has become, and is then erased.

use std::collections::HashSet;

use super::record;
use crate::ir::{Builder, Function, Module, Opcode, Value};

/// The metadata that marks such a use with the variable's number.
const WATCH: &str = "gcnrt.lds";

pub fn watch(variable: Value, number: usize) {
    let mut functions = HashSet::new();
    find_users(variable, &mut functions);
    for function in functions {
        let probe = Builder::before(function.start()).freeze(variable);
        probe.as_instruction().inspect(|probe| probe.set_note(WATCH, &number.to_string()));
    }
}

fn find_users<'m>(value: Value<'m>, functions: &mut HashSet<Function<'m>>) {
    for user in value.users() {
        match user.as_instruction() {
            Some(instruction) => _ = functions.insert(instruction.function()),
            None if user.opcode().is_some() => find_users(user, functions),
            None => {}
        }
    }
}

pub fn read_layout(module: &Module) {
    for probe in module.definitions().flat_map(|function| function.instructions()) {
        let Some(number) = probe.note(WATCH) else { continue };
        let address = probe.operands()[0];
        for (holder, offset) in candidates(address).into_iter().map(Value::base_and_offset) {
            let Some(start) = holder.as_variable().and_then(|it| it.absolute_address()) else {
                continue;
            };
            let (name, function) = (holder.name(), probe.function());
            let own =
                name.strip_prefix("llvm.amdgcn.kernel.").and_then(|it| it.strip_suffix(".lds"));
            let kernel =
                if function.is_kernel() { function.name() } else { own.unwrap_or("*").into() };
            record(module, "0", &format!("lds {number} {} {kernel}", start as i64 + offset));
        }
        probe.erase();
    }
}

/// The constants that `address` may be. In a function that several kernels call, it comes from a table with a row for
/// each.
fn candidates(address: Value) -> Vec<Value> {
    let from_table = || {
        let [loaded] = address.matches(Opcode::LLVMIntToPtr)?;
        let [table, _, _, column] = loaded.loaded_from()?.matches(Opcode::LLVMGetElementPtr)?;
        let (rows, column) = (table.as_variable()?.initial_value()?, column.as_int()? as u32);
        let cells = (0..).map_while(|row| rows.element(row)).filter_map(|row| row.element(column));
        Some(cells.filter_map(|cell| cell.matches(Opcode::LLVMPtrToInt)).map(|[it]| it).collect())
    };
    from_table().unwrap_or_else(|| vec![address])
}
