//! Ends a loop over chunks before its counter would pass the last iteration, rather than after.
//!
//! ```text
//! init(&lower, &upper, &stride)            first = lower; last = upper; init(...)
//! while lower <= last:                     if lower - first <= last - first: loop:
//!     ...                                      ...
//!                                              if lower >= last + 1 - stride: break
//!     lower += stride; upper += stride         lower += stride; upper = min(upper + stride, last)
//! ```
//!
//! The new tests are unsigned, and the subtraction of the stride stops at 0. A trip has as many
//! instructions as before. The runtime is told by a step of 0 that the loop needs no spare room.

use crate::ir::Predicate::*;
use crate::ir::{Builder, Module, Opcode, Value};
use crate::shape::{Advance, Chunks, StaticLoop};

pub fn run(module: &Module) {
    for each in StaticLoop::all(module) {
        if let Some(chunks) = Chunks::of(each) {
            guard(module, each, chunks);
        }
    }
}

fn guard<'m>(module: &'m Module, each: StaticLoop<'m>, chunks: Chunks<'m>) {
    let (StaticLoop { init, counter, .. }, exit) = (each, chunks.exit());
    let before = Builder::before(*init);
    let (first, last) = (before.load(counter, each.lower), before.load(counter, each.upper));
    init.set_operand(StaticLoop::STEP, counter.zero());

    let after = Builder::after(*init);
    let from_first = |value| after.binary(Opcode::LLVMSub, value, first);
    let has_chunk =
        after.compare(LLVMIntULE, from_first(after.load(counter, each.lower)), from_first(last));
    let has_iterations =
        after.compare(if each.is_signed { LLVMIntSLE } else { LLVMIntULE }, first, last);
    let limit = after.intrinsic(
        "llvm.usub.sat",
        &[counter],
        &[after.plus(last, 1), after.load(counter, each.stride)],
    );
    after.leave_unless(after.binary(Opcode::LLVMAnd, has_chunk, has_iterations), exit);
    chunks.test.set_operand(0, module.int(1, 1));

    let Advance { old, sum, .. } = chunks.advances[0];
    let bottom = Builder::before(sum);
    bottom.leave_unless(bottom.compare(LLVMIntULT, old.into(), limit), exit);
    // With chunks of one, the upper bound is the lower.
    let is_long = each.chunk.and_then(Value::as_int) != Some(1);
    for upper in chunks.advances.iter().filter(|it| is_long && it.variable == each.upper) {
        let builder = Builder::before(upper.store);
        let fits = builder.compare(LLVMIntULT, upper.old.into(), limit);
        upper.store.set_operand(0, builder.select(fits, upper.sum.into(), last));
    }
}
