//! Has a branch test a ballot, if a `select` uses its condition too.
//!
//! When all lanes share a condition that is in a vector register, llc computes the scalar flag for
//! both with one instruction, and later deletes that as needless for the branch. A ballot of the
//! condition is the same test by another instruction. The annotation keeps llc from folding it back.

use std::collections::HashSet;

use crate::ir::{Builder, Instruction, Module, Opcode, Predicate, Value, space};

/// The intrinsics whose results are scalar if their arguments are.
const SCALAR: [&str; 7] = [
    "llvm.amdgcn.workgroup.id.",
    "llvm.amdgcn.implicitarg.ptr",
    "llvm.amdgcn.dispatch.ptr",
    "llvm.smin.i32",
    "llvm.smax.i32",
    "llvm.umin.i32",
    "llvm.umax.i32",
];

pub fn run(module: &Module) {
    let branches =
        module.definitions().flat_map(|function| function.blocks()).map(|block| block.terminator());
    // All are chosen first, while LLVM's analysis is current.
    for branch in Vec::from_iter(branches.filter(|&branch| is_at_risk(branch))) {
        let builder = Builder::before(branch);
        let lanes =
            builder.intrinsic("llvm.amdgcn.ballot", &[module.integer(64)], &branch.operands()[..1]);
        branch.set_operand(0, builder.is_nonzero(builder.opaque(lanes)));
    }
}

fn is_at_risk(branch: Instruction) -> bool {
    let Some((condition, ..)) = branch.as_choice() else { return false };
    let is_selected = |user: &Value| {
        user.matches::<3>(Opcode::LLVMSelect).is_some_and(|[own, ..]| own == condition)
    };
    let is_comparison = matches!(
        condition.opcode(),
        Some(Opcode::LLVMICmp | Opcode::LLVMFCmp | Opcode::LLVMCall | Opcode::LLVMTrunc)
    );
    is_comparison
        && condition.users().iter().any(is_selected)
        && !is_scalar(condition, &mut HashSet::new())
        && branch.is_uniform_operand(0)
}

/// Whether the scalar unit is sure to compute a value that all lanes share.
fn is_scalar<'m>(value: Value<'m>, seen: &mut HashSet<Value<'m>>) -> bool {
    use Opcode::*;
    let Some(instruction) = value.as_instruction().filter(|_| seen.insert(value)) else {
        return true;
    };
    let operands = instruction.operands();
    let has_scalar_form = match instruction.opcode() {
        Some(LLVMLoad) => {
            operands[0].ty().space() == Some(space::CONSTANT) && value.ty().size() >= 4
        }
        Some(LLVMICmp) => {
            let is_equality = matches!(
                instruction.predicate(),
                Some(Predicate::LLVMIntEQ | Predicate::LLVMIntNE)
            );
            operands[0].ty().bits() == Some(32) || is_equality && operands[0].ty().size() == 8
        }
        Some(LLVMAdd | LLVMSub | LLVMMul | LLVMShl | LLVMLShr | LLVMAShr) => {
            value.ty().bits() >= Some(32)
        }
        Some(
            LLVMAnd | LLVMOr | LLVMXor | LLVMTrunc | LLVMZExt | LLVMSExt | LLVMPHI | LLVMSelect
            | LLVMFreeze | LLVMGetElementPtr,
        ) => true,
        _ => value.as_call().is_some_and(|call| SCALAR.iter().any(|name| call.calls(name))),
    };
    has_scalar_form && operands.into_iter().all(|operand| is_scalar(operand, seen))
}
