//! Writes out saturating conversions to 128-bit integers, in terms of those that llc has.

use crate::ir::Opcode::*;
use crate::ir::Predicate::{LLVMIntSGT, LLVMIntSLT};
use crate::ir::{Builder, Module};

/// Classes of `llvm.is.fpclass`.
const NAN: i64 = 0x3;
const NEGATIVE: i64 = 0x3c;

pub fn run(module: &Module) {
    for (family, plain, bits, to_zero) in [
        ("llvm.fptosi.sat.i128.", LLVMFPToSI, 127, NAN),
        ("llvm.fptoui.sat.i128.", LLVMFPToUI, 128, NAN | NEGATIVE),
    ] {
        for call in module.calls_of_family(family) {
            let (number, add) = (call.arguments()[0], Builder::before(*call));
            let (word, wide) = (module.integer(32), module.integer(128));
            let scaled =
                add.intrinsic("llvm.ldexp", &[number.ty(), word], &[number, word.constant(-bits)]);
            let excess = add.intrinsic("llvm.fptosi.sat", &[word, number.ty()], &[scaled]);
            let most = add.binary(LLVMLShr, wide.constant(-1), wide.constant(128 - bits));
            let least = add.binary(LLVMXor, most, wide.constant(-1));
            let is_zero =
                add.intrinsic("llvm.is.fpclass", &[number.ty()], &[number, word.constant(to_zero)]);

            let result = add.cast(plain, number, wide);
            let result = add.select(add.compare(LLVMIntSGT, excess, word.zero()), most, result);
            let result = add.select(add.compare(LLVMIntSLT, excess, word.zero()), least, result);
            call.supersede_with(add.select(is_zero, wide.zero(), result));
        }
    }
}
