//! Turns the fixed-point product `(x << c) * y >> k` into `(x * y) << c >> k`.
//!
//! The two shifts are then one instruction, a bit-field extract. Instruction selection does this by
//! itself, but not once a multiplication has become a 24-bit one. That happens where the factors'
//! ranges are known, as they more often are in a fused loop.

use crate::ir::{Builder, Instruction, Module, Opcode, Value};

pub fn run(module: &Module) {
    for instruction in module.definitions().flat_map(|function| function.instructions()) {
        join_shifts(instruction);
    }
}

fn join_shifts(last: Instruction) -> Option<()> {
    let [product, down] = last.matches(Opcode::LLVMAShr).or(last.matches(Opcode::LLVMLShr))?;
    let (down, [left, right]) = (down.as_int()?, product.matches(Opcode::LLVMMul)?);
    let has_one_use = |it: Value| it.users().len() == 1;
    (product.ty().bits() == Some(32) && has_one_use(product)).then_some(())?;
    let (shifted, [factor, up], other) =
        [(left, right), (right, left)].into_iter().find_map(|(shifted, other)| {
            let parts @ [_, up] = shifted.matches(Opcode::LLVMShl)?;
            (up.as_int()? <= down && has_one_use(shifted)).then_some((shifted, parts, other))
        })?;
    let (product, shifted) = (product.as_instruction()?, shifted.as_instruction()?);
    let builder = Builder::before(last);
    let plain = builder.binary(Opcode::LLVMMul, factor, other);
    product.supersede_with(builder.binary(Opcode::LLVMShl, plain, up));
    shifted.erase();
    Some(())
}
