//! Keeps llc from folding a stack variable's offset into the low half of a 64-bit sum.
//!
//! That changes the carry if the other term is negative. So where a flat address of such a variable is
//! stepped by more than a known forward distance, a zero that llc cannot see is added first.

use crate::ir::Opcode::{LLVMAddrSpaceCast, LLVMGetElementPtr, LLVMPHI};
use crate::ir::{Builder, Module, Value};
use crate::shape::underlying;

pub fn run(module: &Module) {
    for cast in module.definitions().flat_map(|function| function.instructions()) {
        let Some([variable]) = cast.matches(LLVMAddrSpaceCast) else { continue };
        let is_in_frame =
            underlying(variable).as_instruction().is_some_and(|it| it.as_alloca().is_some());
        if is_in_frame && may_step_back(cast.into()) {
            // The count of no lanes. Assembly would hide it too, but the lowering of LDS takes that for an unknown call.
            let (add, none) = (Builder::before(cast), module.int(32, 0));
            let zero = add.intrinsic("llvm.amdgcn.mbcnt.lo", &[], &[none, none]);
            cast.set_operand(0, add.offset(module.integer(8), variable, &[zero]));
        }
    }
}

fn may_step_back(address: Value) -> bool {
    address.users().into_iter().filter_map(Value::as_instruction).any(|user| match user.opcode() {
        Some(LLVMGetElementPtr) => {
            let is_forward = |index: &Value| index.as_int().is_some_and(|it| it >= 0);
            !user.operands()[1..].iter().all(is_forward) || may_step_back(user.into())
        }
        opcode => opcode == Some(LLVMPHI),
    })
}
