//! Keeps a constant of the host's from being copied back, which would write to read-only memory.
//!
//! clang stores each item's base and then its start into two arrays, and names a constant array of
//! map types further on. An item whose base and start are both in a constant loses its `from`.

use crate::ir::{Instruction, Module, Opcode, Value};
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
                let length = list.content_type().elements().map(|(_, length)| length);
                let own = constants.drain(..).filter(|&(stored_in, _)| stored_in == length);
                own.for_each(|(_, index)| list.change_element(index, |kind| kind & !FROM));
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
