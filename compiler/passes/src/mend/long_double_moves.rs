//! Moves `long double` values as 80-bit integers.
//!
//! A value that comes only from memory, constants and changes of sign gets a twin with its bits, which
//! is what is stored. What is left over is for [`wide_floats`](super::wide_floats) to refuse.

use std::collections::{HashMap, HashSet};

use crate::ir::Opcode::*;
use crate::ir::{Builder, Instruction, Module, Value};

const BITS: u32 = 80;

pub fn run(module: &Module) {
    let mut twins = HashMap::new();
    for user in module.definitions().flat_map(|function| function.instructions()) {
        let is_end = matches!(user.opcode(), Some(LLVMStore | LLVMBitCast));
        let Some(&value) =
            user.operands().first().filter(|it| is_end && it.ty().is_extended_float())
        else {
            continue;
        };
        if !is_only_moved(value, &mut HashSet::new()) {
            continue;
        }
        let (bits, builder) = (twin(value, user, &mut twins), Builder::before(user));
        if user.opcode() == Some(LLVMStore) {
            builder.store(bits, user.operands()[1]).access_like(user);
            user.erase();
        } else {
            user.supersede_with(builder.cast(LLVMBitCast, bits, user.ty()));
        }
    }
}

fn is_sign_change(value: Value, intrinsic: &str) -> bool {
    value.as_call().is_some_and(|call| call.calls(intrinsic))
}

fn is_only_moved<'m>(value: Value<'m>, seen: &mut HashSet<Value<'m>>) -> bool {
    let is_move =
        matches!(value.opcode(), Some(LLVMLoad | LLVMBitCast | LLVMPHI | LLVMSelect | LLVMFNeg))
            || is_sign_change(value, "llvm.fabs.")
            || is_sign_change(value, "llvm.copysign.");
    let mut sources = value.operands().into_iter().filter(|it| it.ty().is_extended_float());
    value.is_constant()
        || !seen.insert(value)
        || is_move && sources.all(|it| is_only_moved(it, seen))
}

/// The bits of `value`, for `user`.
fn twin<'m>(
    value: Value<'m>,
    user: Instruction<'m>,
    twins: &mut HashMap<Value<'m>, Value<'m>>,
) -> Value<'m> {
    let ty = value.module().integer(BITS);
    let Some(source) = value.as_instruction() else {
        return Builder::before(user).cast(LLVMBitCast, value, ty);
    };
    if let Some(&known) = twins.get(&value) {
        return known;
    }
    let (builder, operands) = (Builder::before(source), source.operands());
    if source.is_phi() {
        let phi = builder.phi(ty);
        twins.insert(value, phi.into());
        source
            .incoming()
            .into_iter()
            .for_each(|(it, from)| phi.add_incoming(twin(it, source, twins), from));
        return phi.into();
    }
    let sign = builder.binary(LLVMShl, ty.constant(1), ty.constant(i64::from(BITS) - 1));
    let mut of = |index: usize| twin(operands[index], source, twins);
    let magnitude = |bits| builder.binary(LLVMAnd, bits, builder.plus(sign, -1));
    let bits = match source.opcode() {
        Some(LLVMLoad) => {
            let load = builder.load(ty, operands[0]);
            load.as_instruction().expect("a load").access_like(source);
            load
        }
        Some(LLVMBitCast) => builder.cast(LLVMBitCast, operands[0], ty),
        Some(LLVMSelect) => builder.select(operands[0], of(1), of(2)),
        Some(LLVMFNeg) => builder.binary(LLVMXor, of(0), sign),
        _ if is_sign_change(value, "llvm.fabs.") => magnitude(of(0)),
        _ => builder.binary(LLVMOr, magnitude(of(0)), builder.binary(LLVMAnd, of(1), sign)),
    };
    *twins.entry(value).or_insert(bits)
}
