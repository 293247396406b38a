//! Leaves a sequential part's `memcpy`, `memmove` and `memset` to thread 0, as its stores are.
//!
//! The rewrite to SPMD takes every intrinsic for harmless. Each of these becomes:
//!
//! ```text
//! barrier
//! if thread == 0, or the destination is on the thread's own stack: the copy
//! barrier
//! ```
//!
//! All threads get there together, since [`guarded_callee`](super::guarded_callee) keeps a kernel
//! generic if such a function has other callers.

use std::collections::HashSet;

use crate::ir::{Builder, Call, Function, Module, Opcode, Ordering, Predicate, space};
use crate::shape::{KernelEnvironment, Parallel, is_entry_point, underlying};

/// Marks a kernel for as long as it is generic.
const GENERIC: &str = "gcnrt-still-generic";

pub fn mark_generic_kernels(module: &Module) {
    for environment in KernelEnvironment::all(module).filter(KernelEnvironment::is_generic) {
        environment.kernel.attributes().set_text(GENERIC, "");
    }
}

pub fn guard_rewritten_kernels(module: &Module) {
    for KernelEnvironment { kernel, .. } in
        KernelEnvironment::all(module).filter(|it| !it.is_generic())
    {
        if kernel.attributes().text(GENERIC).is_none() {
            continue;
        }
        kernel.attributes().remove_texts(&[GENERIC]);
        let calls = sequential_calls(kernel);
        // Without a region, the rewrite has sent the other threads home.
        if calls.iter().any(|call| call.calls(Parallel::NAME)) {
            calls.into_iter().filter(|&call| copies_outside_frame(call)).for_each(guard);
        }
    }
}

pub fn copies_outside_frame(call: Call) -> bool {
    call.calls("llvm.mem") && underlying(call.arguments()[0]).opcode() != Some(Opcode::LLVMAlloca)
}

fn sequential_calls(kernel: Function<'_>) -> Vec<Call<'_>> {
    let (mut calls, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![kernel]);
    while let Some(function) = pending.pop() {
        for call in function.own_calls() {
            calls.push(call);
            pending.extend(call.callee().filter(|&it| !is_entry_point(it) && seen.insert(it)));
        }
    }
    calls
}

fn guard(copy: Call) {
    let (destination, next) = (copy.arguments()[0], copy.next().expect("a terminator follows"));
    let (done, builder) = (next.split_before(), Builder::before(*copy));
    barrier(&builder);
    let thread = builder.intrinsic("llvm.amdgcn.workitem.id.x", &[], &[]);
    let is_first = builder.compare(Predicate::LLVMIntEQ, thread, thread.ty().zero());
    let flat = builder.in_space(destination, space::FLAT);
    let is_own = builder.intrinsic("llvm.amdgcn.is.private", &[], &[flat]);
    builder.leave_unless(builder.binary(Opcode::LLVMOr, is_first, is_own), done);
    barrier(&Builder::before(next));
}

/// The runtime's own may be gone from the image by now.
fn barrier(builder: &Builder) {
    builder.team_fence(Ordering::LLVMAtomicOrderingRelease);
    let wait = builder.intrinsic("llvm.amdgcn.s.barrier", &[], &[]).as_call().expect("a call");
    wait.attributes().set_text("llvm.assume", "ompx_aligned_barrier");
    builder.team_fence(Ordering::LLVMAtomicOrderingAcquire);
}
