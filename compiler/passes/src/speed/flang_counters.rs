//! Tells the optimiser that a Fortran loop's variable does not wrap.
//!
//! flang's body works the variable out as `count * step + first`, with no word on overflow, so every
//! subscript near it is widened and scaled anew. With a step of 1 from a constant of 0 or more, the
//! variable lies from that constant to the loop's end.

use crate::ir::{Builder, Function, Instruction, Module, Opcode, Predicate, Value};
use crate::shape::FlangLoop;

pub fn run(module: &Module) {
    for FlangLoop { body, .. } in FlangLoop::all(module) {
        body.instructions().for_each(|it| _ = bound(body, it));
    }
}

/// Whether it is the runtime's count, or one dimension's part of it. The program cannot name those.
pub fn is_count<'m>(body: Function<'m>, value: Value<'m>) -> bool {
    let part = value.matches(Opcode::LLVMUDiv).or(value.matches(Opcode::LLVMURem));
    part.map_or(value == body.parameters()[0], |[whole, _]| is_count(body, whole))
}

fn bound<'m>(body: Function<'m>, variable: Instruction<'m>) -> Option<()> {
    let [scaled, first] = variable.matches(Opcode::LLVMAdd)?;
    let [count, step] = scaled.matches(Opcode::LLVMMul)?;
    (is_count(body, count) && step.as_int()? == 1 && first.as_int()? >= 0).then_some(())?;
    let builder = Builder::before(variable);
    builder.assume(builder.compare(Predicate::LLVMIntSGE, count, count.ty().zero()));
    variable.supersede_with(builder.exact_sum(count, first, true));
    Some(())
}
