//! Values that were computed from device memory that nothing wrote, and that a launch leaves in device memory.
//!
//! Such a value does no harm in a scratch array, and nor does a mere copy of what has no value. So it is reported when
//! the launch ends only if it has replaced data in a buffer that came from the host. Otherwise the report waits for
//! somebody to [ask](crate::spoilt_result) about a copy back.

use std::sync::Arc;

use simulator_isa::instruction::{Instruction, Operand, Operation, VectorOp};
use simulator_machine::Space;

use crate::Shared;
use crate::diagnosis::{Cause, Diagnosis};
use crate::initialised::Record;
use crate::operands;
use crate::poison::{Origin, ShadowRegisters};

/// The words in the mnemonics of arithmetic. Other operations may only be moving a struct's bits around.
const ARITHMETIC: [&str; 36] = [
    "add", "add3", "addc", "sub", "subb", "subrev", "mul", "mad", "mac", "madak", "madmk", "fma",
    "fmac", "fmaak", "fmamk", "min", "max", "min3", "max3", "med3", "cvt", "div", "rcp", "rsq",
    "sqrt", "exp", "log", "sin", "cos", "ldexp", "floor", "ceil", "trunc", "rndne", "fract", "inc",
];

/// Whether `instruction` does arithmetic on what poison it reads.
pub(crate) fn computes(instruction: &Instruction, shadows: &ShadowRegisters) -> bool {
    let has_poison = |op: &VectorOp| {
        op.sources.iter().any(|it| matches!(*it, Operand::Vector(vgpr) if shadows.of(operands::vgpr(vgpr)).lanes != 0))
    };
    match &instruction.operation {
        Operation::Dual(ops) => {
            ops.iter().any(|op| op.semantics.result.is_float() && has_poison(op))
        }
        _ => instruction.mnemonic().split('_').any(|word| ARITHMETIC.contains(&word)),
    }
}

/// A launch's stores of such values to one allocation.
pub(crate) struct Spoiling {
    pub record: Arc<Record>,
    /// The first of them, and the load that its value came from.
    pub store: Origin,
    pub load: Origin,
    /// One has replaced bytes that had a value.
    pub replaces_data: bool,
}

impl Shared<'_> {
    /// Called when the launch has ended.
    pub fn judge_results(&mut self) {
        for Spoiling { record, store, load, replaces_data } in self.unwritten.take_spoilings() {
            if !record.is_spoilt(record.addresses()) {
                continue;
            }
            let site = |at: Origin| self.launch.site(at.team, at.thread, at.pc);
            let diagnosis =
                Diagnosis::new(Cause::Result { load: site(load) }).at(Space::Global, load.address);
            let found = (diagnosis, site(store));
            if replaces_data && record.is_from_host() {
                record.taint().verdict = None;
                self.found.push_back(found);
            } else {
                record.taint().verdict = Some(found);
            }
        }
    }
}
