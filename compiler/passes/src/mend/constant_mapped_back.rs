//! Keeps a constant of the host's from being copied back, which would write to read-only memory.
//!
//! clang stores each item's base and then its start into two arrays, and names a constant array of
//! map types further on. An item whose base and start are both in a constant loses its `from`.

use crate::ir::{Instruction, Module, Opcode, Value, Variable};
use crate::shape::{array_slot, underlying};

const MAP_TYPES: &str = ".offload_maptypes";
const FROM: i64 = 0x2;

pub fn run(module: &Module) {
    let lists = module.variables().into_iter().filter(|it| it.name().starts_with(MAP_TYPES));
    let mut functions = Vec::from_iter(
        lists.flat_map(|list| list.users_through_casts()).map(Instruction::function),
    );
    functions.dedup();
    for function in functions {
        let (mut constants, mut previous) = (Vec::new(), None);
        for instruction in function.instructions() {
            if let Some([value, to]) = instruction.matches(Opcode::LLVMStore) {
                let item = array_slot(to)
                    .filter(|_| is_constant(value))
                    .map(|(array, index)| (length(array), index));
                constants.extend(item.filter(|_| item == previous));
                previous = item;
            }
            let lists = instruction.operands().into_iter().filter_map(Value::as_variable);
            for list in lists.filter(|it| it.name().starts_with(MAP_TYPES)) {
                keep_on_device(list, &std::mem::take(&mut constants));
            }
        }
    }
}

fn length(array: Instruction) -> Option<u64> {
    Some(array.as_alloca()?.0.elements()?.1)
}

fn is_constant(pointer: Value) -> bool {
    // `std::nothrow` has a constructor, so clang does not declare it constant.
    let object = pointer.ty().space().and_then(|_| underlying(pointer).as_variable());
    object.is_some_and(|it| it.is_read_only() || it.name() == "_ZSt7nothrow")
}

/// `items` has each one's index, after the length of the arrays that it was stored in.
fn keep_on_device(list: Variable, items: &[(Option<u64>, usize)]) -> Option<()> {
    let (ty, length) = list.content_type().elements()?;
    let old = list.initial_value()?;
    let mut types =
        (0..length as u32).map(|index| old.element(index)?.as_int()).collect::<Option<Vec<_>>>()?;
    for &(_, index) in items.iter().filter(|(own, _)| *own == Some(length)) {
        *types.get_mut(index)? &= !FROM;
    }
    list.set_initial_value(ty.constants(&types));
    Some(())
}
