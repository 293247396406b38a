//! Waits for the write-back of the cache that a release starts.
//!
//! llc writes that wait, and drops it again if no other access is in flight. It leaves one that the
//! IR asks for, and where both are there they become one. An atomic operation that releases becomes
//! a fence, the wait, and the operation.

use crate::ir::Ordering::{self, *};
use crate::ir::{Builder, Instruction, Module, Opcode};

const WAIT: &str = "llvm.amdgcn.s.waitcnt";

pub fn run(module: &Module) {
    // The runtime and Rust code name no processor, and may be linked for any.
    let scopes: &[_] =
        match module.definitions().find_map(|it| it.attributes().text("target-cpu")).as_deref() {
            Some("gfx90a") => &[""],
            None | Some("gfx942" | "gfx950" | "gfx9-4-generic") => &["", "agent"],
            Some(_) => &[],
        };
    for instruction in module.definitions().flat_map(|function| function.instructions()) {
        let Some(rest) = instruction.ordering().and_then(without_release) else { continue };
        let is_in = |scope: &&str| {
            instruction.has_scope(scope)
                || instruction.has_scope(format!("{scope}-one-as").trim_start_matches('-'))
        };
        if instruction.opcode() == Some(Opcode::LLVMLoad) || !scopes.iter().any(is_in) {
            continue;
        }
        let mut fence = instruction;
        if instruction.opcode() != Some(Opcode::LLVMFence) {
            fence = Builder::before(instruction).release_fence(instruction);
            instruction.set_ordering(rest);
        }
        if !fence.next().is_some_and(is_wait) {
            Builder::after(fence).intrinsic(WAIT, &[], &[module.int(32, 0)]);
        }
    }
}

/// What an operation must still be once a release fence precedes it, if it releases.
fn without_release(ordering: Ordering) -> Option<Ordering> {
    match ordering {
        LLVMAtomicOrderingRelease => Some(LLVMAtomicOrderingMonotonic),
        LLVMAtomicOrderingAcquireRelease => Some(LLVMAtomicOrderingAcquire),
        LLVMAtomicOrderingSequentiallyConsistent => Some(ordering),
        _ => None,
    }
}

fn is_wait(instruction: Instruction) -> bool {
    instruction.as_call().is_some_and(|call| call.calls(WAIT) && call.arguments()[0].is_null())
}
