//! Keeps from llc 23 the two saturating conversions that it gets wrong.
//!
//! Before gfx11, its pattern for `float` to `i16` has +32768 as the lower bound. It also makes that conversion itself, out of
//! a plain one and a clamp. From a 16-bit float to `i64`, it saturates at 32 bits.

use gcnrt_errata::CLAMPED_INTEGERS;
use gcnrt_plugin::LLVM_MAJOR;

use crate::ir::Opcode::*;
use crate::ir::{Builder, Call, Instruction, Module, Value};

const SIGNED: &str = "llvm.fptosi.sat";
const UNSIGNED: &str = "llvm.fptoui.sat";

pub fn run(module: &Module) {
    // Before it, llc has no instruction for what is written here.
    if LLVM_MAJOR < CLAMPED_INTEGERS.versions[0] {
        return;
    }
    for family in [SIGNED, UNSIGNED] {
        for call in module.calls_of_family(family) {
            let bits = [call.arguments()[0].ty(), call.ty()].map(|it| it.scalar().size_in_bits());
            match bits {
                [16 | 32, 16] if family == SIGNED => clamp_by_hand(call),
                [16, 64] => widen_first(call, family),
                _ => {}
            }
        }
    }
    for conversion in module.definitions().flat_map(|it| it.instructions()).filter(is_clamped) {
        // It gives the same wherever the plain one is defined, and llc does not join it with a clamp.
        let number = conversion.operands()[0];
        let types = [conversion.ty(), number.ty()];
        conversion.supersede_with(Builder::before(conversion).intrinsic(SIGNED, &types, &[number]));
    }
}

fn clamp_by_hand(call: Call) {
    let (number, add) = (call.arguments()[0], Builder::before(*call));
    let words = call.ty().with_scalar(call.module().integer(32));
    let mut result = add.intrinsic(SIGNED, &[words, number.ty()], &[number]);
    for (limit, bound) in [("llvm.smin", i16::MAX), ("llvm.smax", i16::MIN)] {
        result = add.intrinsic(limit, &[words], &[result, words.splat(bound.into())]);
    }
    call.supersede_with(add.cast(LLVMTrunc, result, call.ty()));
}

fn widen_first(call: Call, family: &str) {
    let (number, add) = (call.arguments()[0], Builder::before(*call));
    let wide = add.cast(LLVMFPExt, number, number.ty().with_scalar(call.module().float()));
    call.supersede_with(add.intrinsic(family, &[call.ty(), wide.ty()], &[wide]));
}

/// Whether it is a plain conversion whose result meets a bound of `i16`, as a minimum or a comparison has it.
fn is_clamped(conversion: &Instruction) -> bool {
    let is_bound = |value: Value| {
        let number = value.as_int().or_else(|| value.element(0)?.as_int());
        number.is_some_and(|it| matches!(it.unsigned_abs(), 0x7ffe..=0x8001))
    };
    let meets_bound = |user: Value| user.operands().into_iter().any(is_bound);
    conversion.opcode() == Some(LLVMFPToSI)
        && (17..=64).contains(&conversion.ty().scalar().size_in_bits())
        && conversion.users().into_iter().any(meets_bound)
}
