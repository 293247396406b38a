//! Warns where `lastprivate` names a loop's counter, and the value cannot leave the kernel.
//!
//! A combined `target` construct should map such a variable. clang passes a counter by value instead, so
//! the copy after the last iteration goes to a parameter. Mending that would change the kernel's arguments.

use crate::ir::{Instruction, Module, Opcode, Value};
use crate::shape::{Combined, body_of, is_outlined, source_place};

pub fn run(module: &Module) {
    // The loop over the teams has the copy that matters.
    let inner =
        Vec::from_iter(Combined::all(module).iter().map(|it| body_of(it.parallel.outlined)));
    let starts = ["__kmpc_for_static_init_", "__kmpc_distribute_static_init_"].map(|it| (it, 3));
    for (family, flag) in starts.into_iter().chain([("__kmpc_dispatch_next_", 2)]) {
        for call in module.calls_of_family(family) {
            let function = call.function();
            let reads = call.arguments()[flag].without_casts().users_through_casts();
            if is_outlined(function)
                && !inner.contains(&function)
                && reads.into_iter().any(|it| guards_lost_copy(it).is_some())
            {
                let place = source_place(call)
                    .or(call.locations().pop())
                    .map_or_else(|| format!("in `{}`", function.name()), |it| it.to_string());
                module.warn(&format!(
                    "{place}: the `lastprivate` value of this loop's counter does not reach the host\n\
                     help: name the counter in a `map(from: ...)` clause too"
                ));
            }
        }
    }
}

/// `if (is_last) parameter = private_copy`
fn guards_lost_copy(read: Instruction) -> Option<()> {
    read.loaded_from()?;
    let (_, last, _) = read.block().terminator().as_choice()?;
    let mut stores = last.instructions().into_iter().filter_map(|it| it.matches(Opcode::LLVMStore));
    stores
        .any(|[value, to]| value.loaded_from().is_some() && holds_number_parameter(to))
        .then_some(())
}

fn holds_number_parameter(variable: Value) -> bool {
    let mut stores = variable
        .without_casts()
        .users_through_casts()
        .into_iter()
        .filter_map(|it| it.matches(Opcode::LLVMStore));
    stores.any(|[value, _]| value.as_parameter().is_some() && value.ty().bits().is_some())
}
