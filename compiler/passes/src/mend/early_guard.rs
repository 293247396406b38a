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
//! repeats the barrier before the test, unless the other threads have read nothing since the last one.

use std::collections::HashSet;

use crate::ir::{Block, Builder, Call, Instruction, Module, Opcode};
use crate::shape::{Parallel, underlying};

const BARRIER: &str = "__kmpc_barrier_simple_spmd";
/// The starts of the names of functions that read none of the program's memory.
const BLIND: [&str; 4] =
    ["llvm.lifetime.", "llvm.assume", "__kmpc_get_hardware_", "__kmpc_global_thread_num"];
/// How many steps of arithmetic a value is followed through.
const DEPTH: u32 = 4;
/// Marks a barrier whose guard has one before it too.
const DONE: &str = "gcnrt-waits-first";

pub fn run(module: &Module) {
    module.calls_of(BARRIER).into_iter().for_each(|it| _ = wait_first(it));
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
    follows_a_read(guard).then(|| _ = Builder::before(guard).duplicate(*barrier))
}

/// Whether a thread that skips the stores may have read, since its last barrier, something that it uses.
fn follows_a_read(guard: Instruction) -> bool {
    let stores = guard.block().successors()[0];
    let reads = |it: Instruction| match (it.as_call(), it.loaded_from()) {
        (Some(call), _) => !is_pure(it) && !BLIND.iter().any(|name| call.calls(name)),
        (_, Some(from)) => {
            underlying(from).opcode() != Some(Opcode::LLVMAlloca) && !only_feeds(it, stores, DEPTH)
        }
        _ => matches!(it.opcode(), Some(Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg)),
    };
    let waits = |it: &Instruction| {
        it.as_call().is_some_and(|call| call.calls(BARRIER) || call.calls(Parallel::NAME))
    };
    let (mut seen, mut pending) = (HashSet::new(), vec![guard]);
    while let Some(last) = pending.pop() {
        match last.earlier().find(|it| waits(it) || reads(*it)) {
            Some(found) if waits(&found) => {}
            Some(_) => return true,
            // What a caller has read is not known.
            None if last.block() == guard.function().entry() => return true,
            None => {
                let sources = last.block().predecessors().into_iter().filter(|&it| seen.insert(it));
                pending.extend(sources.map(|it| it.terminator()));
            }
        }
    }
    false
}

/// Whether `value`, and all that is worked out from it, is used only in `stores`.
fn only_feeds<'m>(value: Instruction<'m>, stores: Block<'m>, depth: u32) -> bool {
    value.users().into_iter().filter_map(|user| user.as_instruction()).all(|user| {
        user.block() == stores || depth > 0 && is_pure(user) && only_feeds(user, stores, depth - 1)
    })
}

/// Whether it does nothing but give a value.
fn is_pure(instruction: Instruction) -> bool {
    use Opcode::*;
    if let Some(call) = instruction.as_call() {
        return call.attributes().deny_memory()
            || call.callee().is_some_and(|it| it.attributes().deny_memory());
    }
    instruction.next().is_some()
        && !matches!(
            instruction.opcode(),
            Some(LLVMLoad | LLVMStore | LLVMAtomicRMW | LLVMAtomicCmpXchg | LLVMAlloca)
        )
}
