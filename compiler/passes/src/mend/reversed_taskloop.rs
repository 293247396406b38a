//! Has a `taskloop`'s first task say if the loop is empty, so that the runtime makes no more.
//!
//! clang tests the loop's condition only inside each task, just before it reads the task's bounds.

use crate::ir::{Builder, Call, Function, Module};
use crate::shape::origin;

/// The positions of the task and of its lower bound among the parameters of a task's code.
const TASK: usize = 4;
const LOWER: usize = 5;

pub fn run(module: &Module) {
    for body in module.calls_of_family("__kmpc_taskloop").into_iter().filter_map(body) {
        let parameters = body.parameters();
        let reads_bound = body
            .instructions()
            .find(|it| it.loaded_from().is_some() && origin(**it) == parameters[LOWER]);
        let Some(read) = reads_bound.filter(|read| read.block() != body.entry()) else { continue };
        for (place, is_empty) in [(body.entry().terminator(), 1), (read, 0)] {
            let arguments = [parameters[TASK], module.int(32, is_empty)];
            Builder::before(place).call_runtime(
                "__gcnrt_taskloop_is_empty",
                module.void(),
                &arguments,
            );
        }
    }
}

/// The function that the task's entry calls with the task's fields.
fn body(taskloop: Call<'_>) -> Option<Function<'_>> {
    let allocation =
        taskloop.arguments().get(2)?.as_call().filter(|it| it.calls("__kmpc_omp_task_alloc"))?;
    let entry = allocation.arguments().get(5)?.as_function()?;
    let call = entry.own_calls().find(|call| call.arguments().len() == 11)?;
    let is_task = origin(call.arguments()[TASK]) == *entry.parameters().get(1)?;
    call.callee().filter(|body| is_task && !body.is_declaration())
}
