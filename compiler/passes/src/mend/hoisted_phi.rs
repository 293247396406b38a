//! Pins a phi's value to the block that it comes from, if it takes no instruction to compute.
//!
//! llc's structuriser moves such a value out of an `else` block, and then passes it along the path
//! that skips the `then` block only. Lanes that reach the `else` block another way get garbage. It
//! does not move a value whose operand is in the same block, so the value goes through annotations
//! there, which are no instructions either. A plain `if` or `if`-`else` has no other way.

use std::collections::HashMap;

use crate::ir::{Block, Builder, Module, Opcode, Value};
use crate::shape::flow;

pub fn run(module: &Module) {
    for function in module.definitions() {
        let headers = flow::loop_headers(function);
        for join in function
            .blocks()
            .into_iter()
            .filter(|&block| !headers.contains(&block) && !is_plain(block))
        {
            let mut pinned = HashMap::new();
            for phi in join.phis() {
                for (index, (value, from)) in
                    phi.incoming().into_iter().enumerate().filter(|(_, (it, _))| may_be_free(*it))
                {
                    phi.set_operand(
                        index,
                        *pinned.entry((value, from)).or_insert_with(|| pin(value, from)),
                    );
                }
            }
        }
    }
}

/// Whether one branch alone decides how `join` is reached.
fn is_plain(join: Block) -> bool {
    match join.predecessors()[..] {
        [] | [_] => true,
        [a, b] => {
            let (before_a, before_b) = (a.predecessors(), b.predecessors());
            before_a == [b] || before_b == [a] || before_a.len() == 1 && before_a == before_b
        }
        _ => false,
    }
}

fn may_be_free(value: Value) -> bool {
    use Opcode::*;
    let is_free = match value.as_instruction().and_then(|it| it.opcode()) {
        Some(
            LLVMTrunc | LLVMZExt | LLVMBitCast | LLVMAddrSpaceCast | LLVMPtrToInt | LLVMIntToPtr,
        ) => true,
        Some(
            LLVMExtractElement | LLVMInsertElement | LLVMShuffleVector | LLVMExtractValue
            | LLVMFreeze | LLVMFNeg,
        ) => true,
        Some(LLVMGetElementPtr) => value.operands()[1..].iter().all(|index| index.is_constant()),
        _ => value.as_call().is_some_and(|call| call.calls("llvm.fabs.")),
    };
    let ty = value.ty();
    is_free && (ty.bits().is_some() || ty.space().is_some() || ty.is_float_or_vector())
}

fn pin<'m>(value: Value<'m>, block: Block<'m>) -> Value<'m> {
    let (builder, ty) = (Builder::before(block.terminator()), value.ty());
    if ty.is_float_or_vector() {
        let bits =
            builder.cast(Opcode::LLVMBitCast, value, value.module().integer(ty.size_in_bits()));
        return builder.cast(Opcode::LLVMBitCast, builder.opaque(builder.opaque(bits)), ty);
    }
    builder.opaque(builder.opaque(value))
}
