//! Passes flat addresses to the function that finds a task's private variables.
//!
//! A task's code gets that function as a parameter, and calls it with a place on the stack for each
//! variable's address. clang 23 passes those places as 32-bit stack addresses, and the function takes 64 bits.

use crate::ir::{Builder, Call, Function, Module, space};
use crate::shape::origin;

pub fn run(module: &Module) {
    for finder in module.definitions().filter(|it| it.name().contains("omp_task_privates_map")) {
        for start in finder.users().into_iter().filter_map(|it| it.as_call()) {
            mend(finder, start);
        }
    }
}

/// `start` is the call of the task's code.
fn mend<'m>(finder: Function<'m>, start: Call<'m>) -> Option<()> {
    let place = start.arguments().iter().position(|it| it.as_function() == Some(finder))?;
    let task = start.callee().filter(|it| it.users().len() == 1)?;
    let parameter = *task.parameters().get(place)?;
    let call = task.own_calls().find(|it| origin(it.target()) == parameter)?;
    let arguments = call.arguments();
    let is_narrow = arguments.iter().any(|it| it.ty().space() == Some(space::STACK));
    (is_narrow && arguments.len() == finder.parameters().len()).then_some(())?;
    let builder = Builder::before(*call);
    let flat = Vec::from_iter(arguments.into_iter().map(|it| builder.in_space(it, space::FLAT)));
    builder.call(finder, &flat);
    call.erase();
    Some(())
}
