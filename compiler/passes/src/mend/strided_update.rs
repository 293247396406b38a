//! Gives `target update` of a strided section its number of dimensions.
//!
//! For such an item, libomptarget wants a list of dimensions in place of the pointer, and their
//! number in place of the size. clang first fills in each item as if it were contiguous, and then
//! replaces the pointer. It replaces the size only if that is a constant.

use crate::ir::{Instruction, Module, Opcode};
use crate::shape::array_slot;

pub fn run(module: &Module) {
    if module.functions().iter().any(|it| it.name().starts_with("__tgt_target_data_update")) {
        module
            .definitions()
            .flat_map(|function| function.instructions())
            .for_each(|it| _ = mend(it));
    }
}

fn mend(store: Instruction) -> Option<()> {
    let [list, pointer] = store.matches(Opcode::LLVMStore)?;
    let (dimension, dimensions) = list.as_instruction()?.as_alloca()?.0.elements()?;
    dimension.name().filter(|name| name.starts_with("struct.descriptor_dim"))?;
    let (pointers, index) = array_slot(pointer)?;

    let slot = |it: &Instruction<'_>| {
        it.matches::<2>(Opcode::LLVMStore)
            .and_then(|[_, to]| array_slot(to))
            .map(|(array, at)| (array == pointers, at))
    };
    let mut stores =
        store.function().instructions().filter(|it| it.opcode() == Some(Opcode::LLVMStore));
    stores.find(|it| slot(it) == Some((true, index))).filter(|&first| first != store)?;
    let size = stores.next().filter(|it| {
        slot(it) == Some((false, index)) && it.operands()[0].ty().bits() == Some(64)
    })?;
    size.set_operand(0, store.module().int(64, dimensions as i64));
    Some(())
}
