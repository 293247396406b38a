//! Warns where the value of a `lastprivate` or `linear` scalar cannot leave the kernel.
//!
//! A combined `target` construct should map such a variable. clang passes it by value instead, so the
//! copy after the last iteration goes to a parameter. Mending that would change the kernel's arguments.

use std::collections::BTreeSet;

use crate::ir::{Function, Instruction, Module, Opcode, Value};
use crate::shape::{Combined, body_of, is_outlined};

pub fn run(module: &Module) {
    // The loop over the teams has the copy that matters.
    let inner =
        Vec::from_iter(Combined::all(module).iter().map(|it| body_of(it.parallel.outlined)));
    let losing = module.definitions().filter(|&it| is_outlined(it) && !inner.contains(&it));
    let place = |function: Function| {
        let at = function.location().map(|at| format!("{}:{}", at.file, at.line));
        at.unwrap_or_else(|| format!("in `{}`", function.name()))
    };
    let losing = losing.filter(|&it| loses_after_sharing(it) || loses_after_simd(it));
    for place in BTreeSet::from_iter(losing.map(place)) {
        module.warn(&format!(
            "{place}: the last value of a `lastprivate` or `linear` scalar of this loop does not reach the host\n\
             help: name the variable in a `map(tofrom: ...)` clause too"
        ));
    }
}

fn loses_after_sharing(function: Function) -> bool {
    let starts = ["__kmpc_for_static_init_", "__kmpc_distribute_static_init_"].map(|it| (it, 3));
    starts.into_iter().chain([("__kmpc_dispatch_next_", 2)]).any(|(family, flag)| {
        let calls = function.own_calls().filter(|call| call.calls(family));
        let mut reads =
            calls.flat_map(|it| it.arguments()[flag].without_casts().users_through_casts());
        reads.any(|it| guards_lost_copy(it).is_some())
    })
}

/// `target simd` has no test. Its copy comes from the directive's line, where the program has no statement.
fn loses_after_simd(function: Function) -> bool {
    let Some(directive) = function.location() else { return false };
    function.instructions().any(|it| it.has_note("llvm.access.group"))
        && function.own_calls().any(|call| call.calls("__kmpc_target_init"))
        && function.instructions().any(|it| {
            is_lost_copy(it) && it.locations().first().is_some_and(|at| at.line == directive.line)
        })
}

fn is_lost_copy(instruction: Instruction) -> bool {
    let store = instruction.matches(Opcode::LLVMStore);
    store.is_some_and(|[value, to]| value.loaded_from().is_some() && holds_number_parameter(to))
}

/// `if (is_last) parameter = private_copy`
fn guards_lost_copy(read: Instruction) -> Option<()> {
    read.loaded_from()?;
    let (_, last, _) = read.block().terminator().as_choice()?;
    last.instructions().into_iter().any(is_lost_copy).then_some(())
}

fn holds_number_parameter(variable: Value) -> bool {
    let mut stores = variable
        .without_casts()
        .users_through_casts()
        .into_iter()
        .filter_map(|it| it.matches(Opcode::LLVMStore));
    stores.any(|[value, _]| value.as_parameter().is_some() && value.ty().bits().is_some())
}
