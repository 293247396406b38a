//! Turns atomic instructions on 128 bits into calls of the `__atomic_*` library.

use crate::ir::Opcode::*;
use crate::ir::{Builder, Instruction, Module, Ordering, Update, Value, space};

const BITS: u32 = 128;
/// C's `memory_order_relaxed` and `memory_order_seq_cst`, the two that the library tells apart.
const RELAXED: i64 = 0;
const SEQUENTIAL: i64 = 5;

pub fn run(module: &Module) {
    for access in module.definitions().flat_map(|function| function.instructions()) {
        let (object, value) = match (access.opcode(), &access.operands()[..]) {
            (Some(LLVMLoad), &[object]) => (object, access.into()),
            (Some(LLVMStore), &[value, object]) => (object, value),
            (Some(LLVMAtomicRMW | LLVMAtomicCmpXchg), &[object, value, ..]) => (object, value),
            _ => continue,
        };
        let order = match access.ordering() {
            None | Some(Ordering::LLVMAtomicOrderingNotAtomic) => continue,
            Some(Ordering::LLVMAtomicOrderingMonotonic) => RELAXED,
            Some(_) => SEQUENTIAL,
        };
        if value.ty().bits() == Some(BITS) {
            replace(access, object, value, module.int(32, order));
        }
    }
}

fn replace<'m>(access: Instruction<'m>, object: Value<'m>, value: Value<'m>, order: Value<'m>) {
    let (builder, module, wide) = (Builder::before(access), value.module(), value.ty());
    let call = |verb: &str, result, arguments: &[Value<'m>]| -> Value<'m> {
        let arguments = [&[builder.in_space(object, space::FLAT)], arguments, &[order]].concat();
        builder.call_runtime(&format!("__atomic_{verb}_16"), result, &arguments).into()
    };
    match access.opcode() {
        Some(LLVMLoad) => access.supersede_with(call("load", wide, &[])),
        Some(LLVMStore) => {
            call("store", module.void(), &[value]);
            access.erase();
        }
        Some(LLVMAtomicRMW) => {
            let verb = match access.update() {
                Update::LLVMAtomicRMWBinOpXchg => "exchange",
                Update::LLVMAtomicRMWBinOpAdd => "fetch_add",
                Update::LLVMAtomicRMWBinOpSub => "fetch_sub",
                Update::LLVMAtomicRMWBinOpAnd => "fetch_and",
                Update::LLVMAtomicRMWBinOpOr => "fetch_or",
                Update::LLVMAtomicRMWBinOpXor => "fetch_xor",
                Update::LLVMAtomicRMWBinOpNand => "fetch_nand",
                // The library has no minimum or maximum, and llc refuses them.
                _ => return,
            };
            access.supersede_with(call(verb, wide, &[value]));
        }
        _ => {
            let found = access.function().add_local(wide);
            builder.store(value, found);
            let arguments = [builder.in_space(found, space::FLAT), access.operands()[2], order];
            let held = call("compare_exchange", module.integer(1), &arguments);
            let pair = builder.with_element(access.ty().undefined(), 0, builder.load(wide, found));
            access.supersede_with(builder.with_element(pair, 1, held));
        }
    }
}
