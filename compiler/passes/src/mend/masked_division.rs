//! Turns the divisions that have a mask into plain ones, since llc cannot split their vectors.

use crate::ir::Opcode::*;
use crate::ir::{Builder, Module};

pub fn run(module: &Module) {
    for (name, opcode) in
        [("sdiv", LLVMSDiv), ("udiv", LLVMUDiv), ("srem", LLVMSRem), ("urem", LLVMURem)]
    {
        for call in module.calls_of_family(&format!("llvm.masked.{name}")) {
            let [dividend, divisor, mask] = call.arguments()[..] else { continue };
            let add = Builder::before(*call);
            let harmless = add.select(mask, divisor, call.ty().splat(1));
            call.supersede_with(add.binary(opcode, dividend, harmless));
        }
    }
}
