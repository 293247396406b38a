//! Has thread 0 wait for the team before it does a sequential part's stores.
//!
//! After the rewrite to SPMD, every thread runs that part, and each group of stores is guarded:
//!
//! ```text
//! if thread == 0: the stores
//! barrier
//! ```
//!
//! So a slow wave can read, ahead of the guard, what thread 0 has already stored behind it. This
//! repeats the barrier before the test. The optimiser deletes it again if nothing is read in between.

use crate::ir::{Builder, Call, Module, Opcode};

/// Marks a barrier whose guard has one before it too.
const DONE: &str = "gcnrt-waits-first";

pub fn run(module: &Module) {
    module.calls_of("__kmpc_barrier_simple_spmd").into_iter().for_each(|it| _ = wait_first(it));
}

fn wait_first(barrier: Call) -> Option<()> {
    barrier.attributes().text(DONE).is_none().then_some(())?;
    let thread = *barrier.arguments().get(1)?;
    let guard =
        barrier.block().predecessors().into_iter().map(|it| it.terminator()).find(|it| {
            it.as_choice().is_some_and(|(condition, _, otherwise)| {
                let test = condition.matches(Opcode::LLVMICmp);
                otherwise == barrier.block()
                    && test.is_some_and(|[it, to]| it == thread && to.is_null())
            })
        })?;
    barrier.attributes().set_text(DONE, "");
    Builder::before(guard).duplicate(*barrier);
    Some(())
}
