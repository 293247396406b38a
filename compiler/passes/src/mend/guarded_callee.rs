//! Keeps a generic kernel generic while its sequential part calls a function that writes memory and
//! has other callers.
//!
//! The rewrite to SPMD leaves a store to thread 0 if it may be to the team's memory. In a function
//! with several callers that holds for all of them, also for one that passes a variable of each
//! thread's own. A function with one caller is as safe as if it were inlined.
//!
//! The kernel gets a call that rules the rewrite out. By the link, inlining has removed most such
//! callees, so the pass takes its calls away and looks again.

use std::collections::HashSet;

use super::unguarded_copies::copies_outside_frame;
use crate::ir::{Builder, Call, Function, Instruction, Module, Opcode, space};
use crate::shape::{KernelEnvironment, is_entry_point, underlying};

/// No compiler calls this entry point, and it is no instruction.
const KEEP_GENERIC: &str = "__kmpc_kernel_prepare_parallel";
/// Tells this pass's calls of it from the runtime's.
const OURS: &str = "gcnrt-guarded-callee";

pub fn run(module: &Module) {
    let earlier = module.calls_of(KEEP_GENERIC).into_iter();
    earlier.filter(|call| call.attributes().text(OURS).is_some()).for_each(|call| call.erase());
    for start in module.calls_of("__kmpc_target_init") {
        if KernelEnvironment::of(start).is_some_and(|it| it.is_generic())
            && reaches_shared_writer(start.function(), false, &mut HashSet::new())
        {
            let null = module.pointer(space::FLAT).zero();
            let marker = Builder::after(*start).call_runtime(KEEP_GENERIC, module.void(), &[null]);
            marker.attributes().set_text(OURS, "");
        }
    }
}

/// `is_shared` says that `function`, or one on the way to it, has several callers.
fn reaches_shared_writer<'m>(
    function: Function<'m>,
    is_shared: bool,
    seen: &mut HashSet<(Function<'m>, bool)>,
) -> bool {
    if !seen.insert((function, is_shared)) {
        return false;
    }
    let callees = function.own_calls().filter_map(Call::callee);
    let mut callees = callees.filter(|&callee| !callee.is_declaration() && !is_entry_point(callee));
    is_shared && function.instructions().any(writes_outside_frame)
        || callees.any(|callee| {
            reaches_shared_writer(callee, is_shared || callee.users().len() > 1, seen)
        })
}

fn writes_outside_frame(instruction: Instruction) -> bool {
    let place = match instruction.opcode() {
        Some(Opcode::LLVMStore) => instruction.operands()[1],
        Some(Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg) => instruction.operands()[0],
        _ => return instruction.as_call().is_some_and(copies_outside_frame),
    };
    underlying(place).opcode() != Some(Opcode::LLVMAlloca)
}
