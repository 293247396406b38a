//! Ends a loop over chunks before its counter would pass the last iteration, rather than after.
//!
//! clang has three such loops, for `distribute`, for `for`, and for `for` with chunks of one. All
//! test a bound at the top, and add the stride to each bound in one block at the bottom:
//!
//! ```text
//! init(&lower, &upper, &stride)            first = lower; last = upper; init(...)
//!                                          go = lower - first <= last - first
//! while lower <= last:                     while go:
//!     ...                                      ...
//!                                              if lower >= last + 1 - stride: break
//!     lower += stride; upper += stride         lower += stride; upper = min(upper + stride, last)
//! ```
//!
//! The new tests are unsigned, and the subtraction of the stride stops at 0. A trip has as many
//! instructions as before. The runtime is told by a step of 0 that the loop needs no spare room.

use crate::ir::{Builder, Instruction, Module, Opcode, Predicate, Value};
use crate::shape::StaticLoop;

pub fn run(module: &Module) {
    for each in StaticLoop::all(module) {
        if let Some(control) = Control::of(each) {
            control.guard(module, each);
        }
    }
}

/// `variable += stride`
struct Advance<'m> {
    variable: Value<'m>,
    old: Instruction<'m>,
    sum: Instruction<'m>,
    store: Instruction<'m>,
}

/// How a loop goes from chunk to chunk.
struct Control<'m> {
    /// In order. The first is that of the chunk's first iteration.
    advances: Vec<Advance<'m>>,
    /// The branch that stays in the loop if its condition holds.
    test: Instruction<'m>,
}

impl<'m> Advance<'m> {
    fn using(stride: Instruction<'m>) -> Option<Self> {
        let [sum] = stride.users()[..] else { return None };
        let [old, _] = sum.matches(Opcode::LLVMAdd)?;
        let [store] = sum.users()[..] else { return None };
        let [_, variable] = store.matches(Opcode::LLVMStore)?;
        (old.loaded_from()? == variable).then_some(Self {
            variable: variable.without_casts(),
            old: old.as_instruction()?,
            sum: sum.as_instruction()?,
            store: store.as_instruction()?,
        })
    }
}

impl<'m> Control<'m> {
    fn of(each: StaticLoop<'m>) -> Option<Self> {
        each.chunk?;
        let reads = Vec::from_iter(
            each.stride.users_through_casts().into_iter().filter(|it| it.loaded_from().is_some()),
        );
        let bottom = reads.first()?.block();
        let in_order =
            Vec::from_iter(bottom.instructions().into_iter().filter(|it| reads.contains(it)));
        let advances = in_order.into_iter().map(Advance::using).collect::<Option<Vec<_>>>()?;
        if advances.len() != reads.len() || advances[0].variable == each.upper {
            return None;
        }
        // On the way to the test there are only jumps, and the two arms of `min`.
        let mut block = bottom;
        for _ in 0..4 {
            block = match block.successors()[..] {
                [next] => next,
                [yes, no] if yes.successors().len() == 1 && yes.successors() == no.successors() => {
                    yes.successors()[0]
                }
                [_, exit] if exit.phis().next().is_none() && block != bottom => {
                    return Some(Self { advances, test: block.terminator() });
                }
                _ => return None,
            };
        }
        None
    }

    fn guard(self, module: &'m Module, each: StaticLoop<'m>) {
        let StaticLoop { init, counter, .. } = each;
        let before = Builder::before(*init);
        let (first, last) = (before.load(counter, each.lower), before.load(counter, each.upper));
        init.set_operand(StaticLoop::STEP, counter.zero());

        let (after, go) = (Builder::after(*init), init.function().add_local(module.integer(1)));
        let from_first = |value| after.binary(Opcode::LLVMSub, value, first);
        let start = from_first(after.load(counter, each.lower));
        let has_chunk = after.compare(Predicate::LLVMIntULE, start, from_first(last));
        let at_most = if each.is_signed { Predicate::LLVMIntSLE } else { Predicate::LLVMIntULE };
        after.store(
            after.binary(Opcode::LLVMAnd, has_chunk, after.compare(at_most, first, last)),
            go,
        );
        let (count, stride) = (after.plus(last, 1), after.load(counter, each.stride));
        let limit = after.intrinsic("llvm.usub.sat", &[counter], &[count, stride]);
        self.test.set_operand(0, Builder::before(self.test).load(module.integer(1), go));

        let Advance { old, sum, .. } = self.advances[0];
        let (bottom, exit) = (sum.block(), self.test.block().successors()[1]);
        let rest = sum.split_before();
        let check = Builder::before(bottom.terminator());
        let has_more = check.compare(Predicate::LLVMIntULT, old.into(), limit);
        let jump = bottom.terminator();
        check.branch(has_more, rest, exit);
        jump.erase();
        Builder::before(sum).store(module.int(1, 1), go);

        // With chunks of one, the upper bound is the lower.
        let is_long = each.chunk.and_then(Value::as_int) != Some(1);
        for upper in self.advances.iter().filter(|it| is_long && it.variable == each.upper) {
            let builder = Builder::before(upper.store);
            let fits = builder.compare(Predicate::LLVMIntULT, upper.old.into(), limit);
            upper.store.set_operand(0, builder.select(fits, upper.sum.into(), last));
        }
    }
}
