//! Following values through unoptimised code, where every variable is in memory.

use crate::ir::{Instruction, Opcode, Value};

/// The stores to a variable itself, each with its value.
fn stores_to(variable: Value<'_>) -> Vec<(Instruction<'_>, Value<'_>)> {
    let variable = variable.without_casts();
    let users = variable.users_through_casts().into_iter();
    let stores = users.filter_map(|user| Some((user, user.matches::<2>(Opcode::LLVMStore)?)));
    stores
        .filter(|(_, [_, to])| to.without_casts() == variable)
        .map(|(user, [value, _])| (user, value))
        .collect()
}

/// The one value of a local variable that is stored once, and otherwise only read.
fn only_value(variable: Value<'_>) -> Option<Value<'_>> {
    variable.as_instruction()?.as_alloca()?;
    let [(store, value)] = stores_to(variable)[..] else { return None };
    let is_harmless = |user: &Instruction| {
        *user == store
            || user.loaded_from().is_some()
            || user.as_call().is_some_and(|call| call.calls("llvm.lifetime."))
    };
    variable.users_through_casts().iter().all(is_harmless).then_some(value)
}

/// The value that this is a copy of, through changes of address space and local variables.
pub fn origin(value: Value<'_>) -> Value<'_> {
    let mut value = value.without_casts();
    // Code that never runs may copy a variable to itself.
    for _ in 0..16 {
        let stored = value.loaded_from().and_then(|from| only_value(from.without_casts()));
        match stored.filter(|stored| stored.ty() == value.ty()) {
            Some(stored) => value = stored.without_casts(),
            None => break,
        }
    }
    value
}

/// The object that a pointer points into, as far as that can be seen.
pub fn underlying(pointer: Value<'_>) -> Value<'_> {
    let is_offset = |value: &Value| value.opcode() == Some(Opcode::LLVMGetElementPtr);
    let bases = std::iter::successors(Some(origin(pointer)), |it| {
        is_offset(it).then(|| origin(it.operands()[0]))
    });
    bases.take(16).last().unwrap_or(pointer)
}

/// The local array and the constant index, if `pointer` is `&array[index]`.
pub fn array_slot(pointer: Value<'_>) -> Option<(Instruction<'_>, usize)> {
    let [array, first, index] = pointer.without_casts().matches(Opcode::LLVMGetElementPtr)?;
    let array = array.without_casts().as_instruction()?;
    array.as_alloca()?.0.elements().filter(|_| first.is_null())?;
    Some((array, index.as_int()?.try_into().ok()?))
}
