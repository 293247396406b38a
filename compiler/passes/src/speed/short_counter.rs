//! A second version of a fused `collapse` loop, for when it has fewer than 2^30 iterations.
//!
//! clang counts such a loop in 64 bits, and gets each of the program's counters by a division, of
//! over 100 instructions. The short version counts in 32 bits, and asks the runtime for a quotient:
//! one multiplication, by a factor that the optimiser moves out of the loop.

use crate::ir::{Builder, Function, Instruction, Opcode, Predicate, Value};
use crate::shape::{Chunks, Parallel};

/// The bound of `__gcnrt_short_quotient`.
pub const LIMIT: i64 = 1 << 30;

/// Whether it is the loop's counter, or what is left of that after the outer dimensions. Both lie from
/// 0 to the loop's last iteration. The program's own code cannot name the counter.
fn is_count<'m>(value: Value<'m>, chunks: &Chunks<'m>) -> bool {
    match value.matches(Opcode::LLVMSub) {
        Some([whole, taken]) => is_count(whole, chunks) && taken.opcode() == Some(Opcode::LLVMMul),
        None => value
            .loaded_from()
            .is_some_and(|from| from.without_casts() == chunks.advances[0].variable),
    }
}

/// The loop's instructions that have one of `opcodes` and start from a count.
fn on_counts<'m>(chunks: &Chunks<'m>, opcodes: &[Opcode]) -> Vec<Instruction<'m>> {
    let all = chunks
        .body()
        .function()
        .instructions()
        .filter(|it| it.opcode().is_some_and(|own| opcodes.contains(&own)));
    all.filter(|it| is_count(it.operands()[0], chunks)).collect()
}

const DIVISIONS: [Opcode; 2] = [Opcode::LLVMSDiv, Opcode::LLVMUDiv];

pub fn has_divisions(chunks: &Chunks) -> bool {
    !on_counts(chunks, &DIVISIONS).is_empty()
}

/// LLVM inlines a function of any size into its only caller, which it loses when `body` is copied.
pub fn keep_inlining(body: Function) {
    for call in body.own_calls() {
        let is_only = |callee: Function| {
            !callee.is_declaration()
                && callee.users().len() == 1
                && !callee.attributes().has("noinline")
        };
        if call.callee().is_some_and(is_only) && !call.attributes().has("noinline") {
            call.attributes().add("alwaysinline");
        }
    }
}

/// Copies a region's code, and has it run the copy instead if the loop is short.
pub fn add_version(body: Function<'_>) -> Function<'_> {
    keep_inlining(body);
    let (short, parameters, start) = (body.duplicate(), body.parameters(), body.start());
    let call = body.blocks()[1].add_before();
    let builder = Builder::at_end(call, start);
    builder.call(short, &parameters);
    builder.leave_function();
    let (last, builder) = (parameters[Parallel::FIRST_CAPTURE + 1], Builder::before(start));
    builder.leave_unless(
        builder.compare(Predicate::LLVMIntUGE, last, last.ty().constant(LIMIT)),
        call,
    );
    short
}

/// In the short version, where each count and each divisor is at most [`LIMIT`].
pub fn replace_divisions(chunks: &Chunks) {
    let (divisions, differences) =
        (on_counts(chunks, &DIVISIONS), on_counts(chunks, &[Opcode::LLVMSub]));
    for difference in
        Vec::from_iter(differences.into_iter().filter(|&it| is_count(it.into(), chunks)))
    {
        let builder = Builder::before(difference);
        let [whole, taken] = [0, 1].map(|it| builder.resize(difference.operands()[it], 32));
        difference
            .supersede_with(builder.resize(builder.binary(Opcode::LLVMSub, whole, taken), 64));
    }
    for division in divisions {
        let builder = Builder::before(division);
        let [count, divisor] = [0, 1].map(|it| builder.resize(division.operands()[it], 32));
        division.supersede_with(builder.resize(quotient(&builder, count, divisor), 64));
    }
}

/// For two numbers of 32 bits that are at most [`LIMIT`].
pub fn quotient<'m>(builder: &Builder<'m>, count: Value<'m>, divisor: Value<'m>) -> Value<'m> {
    match divisor.is_constant() {
        true => builder.binary(Opcode::LLVMUDiv, count, divisor),
        false => builder.call_pure("__gcnrt_short_quotient", count.ty(), &[count, divisor]),
    }
}
