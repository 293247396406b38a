//! A second version of a Fortran `collapse` loop, for when it has fewer than 2^30 iterations.
//!
//! It counts in 32 bits and asks the runtime for each quotient, as [`short_counter`] does for C.

use super::flang_counters::is_count;
use super::short_counter::{self, LIMIT};
use crate::ir::{Builder, Function, Instruction, Module, Opcode::*, Predicate};
use crate::shape::FlangLoop;

pub fn run(module: &Module) {
    for each in FlangLoop::all(module) {
        // A copy of a construct would share the function that flang has made of it.
        let is_plain =
            each.body.own_calls().all(|call| !call.calls("__kmpc_") && !call.calls("gcnrt."));
        let is_slow =
            |it: &Instruction| it.ty().bits() == Some(64) || !it.operands()[1].is_constant();
        if is_plain && divisions(each.body).iter().any(is_slow) {
            add_version(each);
        }
    }
}

fn divisions(body: Function<'_>) -> Vec<Instruction<'_>> {
    let all = body.instructions().filter(|it| matches!(it.opcode(), Some(LLVMUDiv | LLVMURem)));
    all.filter(|it| is_count(body, it.operands()[0])).collect()
}

fn add_version(each: FlangLoop) {
    short_counter::keep_inlining(each.body);
    let short = each.body.duplicate();
    for division in divisions(short) {
        let builder = Builder::before(division);
        let [count, divisor] = [0, 1].map(|it| builder.resize(division.operands()[it], 32));
        let quotient = short_counter::quotient(&builder, count, divisor);
        let result = match division.opcode() {
            Some(LLVMUDiv) => quotient,
            _ => builder.binary(LLVMSub, count, builder.binary(LLVMMul, quotient, divisor)),
        };
        division.supersede_with(builder.resize(result, division.ty().size_in_bits()));
    }
    let done = each.call.next().expect("a call").split_before();
    let (other, builder) = (done.add_before(), Builder::before(*each.call));
    let at_end = Builder::at_end(other, *each.call);
    let twin = at_end.duplicate(*each.call).as_call().expect("a copy of a call");
    at_end.jump(done);
    FlangLoop::make_short(twin, short);
    builder.leave_unless(
        builder.compare(Predicate::LLVMIntUGE, each.count, each.count.ty().constant(LIMIT)),
        other,
    );
}
