//! Has `rint` and `nearbyint` follow the rounding mode, in a module that sets it. llc gives both an instruction that
//! ignores the mode.

use crate::ir::Predicate::LLVMIntEQ;
use crate::ir::{Builder, Module};

/// What rounds in each mode of `llvm.get.rounding` but that to the nearest.
const DIRECTED: [(i64, &str); 3] = [(0, "llvm.trunc"), (2, "llvm.ceil"), (3, "llvm.floor")];

pub fn run(module: &Module) {
    if module.calls_of_family("llvm.set.rounding").into_iter().next().is_none() {
        return;
    }
    for call in
        ["llvm.rint.", "llvm.nearbyint."].into_iter().flat_map(|it| module.calls_of_family(it))
    {
        let (number, add) = (call.arguments()[0], Builder::before(*call));
        let rounded = |how| add.intrinsic(how, &[number.ty()], &[number]);
        let mode = add.intrinsic("llvm.get.rounding", &[], &[]);
        let result = DIRECTED.into_iter().fold(rounded("llvm.roundeven"), |other, (value, how)| {
            add.select(add.compare(LLVMIntEQ, mode, mode.ty().constant(value)), rounded(how), other)
        });
        call.supersede_with(result);
    }
}
