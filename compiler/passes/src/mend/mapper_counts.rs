//! Has the outermost mapper of a `map` clause count as a reference to its object.
//!
//! libomptarget never counts the first component that a mapper gives it. So a component that it ignores
//! goes first. The next is the whole object, which a mapper gives by itself only for several elements.
//! For `delete` it would give that last, and libomptarget, which goes backwards, would then never free it.

use crate::ir::Opcode::{LLVMAnd, LLVMICmp};
use crate::ir::Predicate::{LLVMIntEQ, LLVMIntSGT};
use crate::ir::{Builder, Module};

const DELETE: i64 = 0x8;
const LITERAL: i64 = 0x100;

pub fn run(module: &Module) {
    for mapper in module.definitions().filter(|it| it.name().starts_with(".omp_mapper.")) {
        let (start, handle) = (mapper.start(), mapper.parameters()[0]);
        let with_limit = |opcode, limit| {
            let has_limit = |[_, own]: [_; 2]| own == module.int(64, limit);
            Vec::from_iter(
                mapper.instructions().filter(|it| it.matches(opcode).is_some_and(has_limit)),
            )
        };
        let (has_several, deletes) = (with_limit(LLVMICmp, 1), with_limit(LLVMAnd, DELETE));

        let add = Builder::before(start);
        let count = add.call_runtime("__tgt_mapper_num_components", module.integer(64), &[handle]);
        let is_first = add.compare(LLVMIntEQ, (*count).into(), module.int(64, 0));
        let has_several = has_several.into_iter().filter(|it| it.predicate() == Some(LLVMIntSGT));
        for test in has_several.chain(deletes) {
            test.set_operand(1, add.select(is_first, module.int(64, 0), test.operands()[1]));
        }

        let (head, rest) = (start.block(), start.split_before());
        let first = rest.add_before();
        head.terminator().erase();
        Builder::at_end(head, start).branch(is_first, first, rest);
        let (add, null) = (Builder::at_end(first, start), module.pointer(0).zero());
        let ignored = [handle, null, null, module.int(64, 0), module.int(64, LITERAL), null];
        add.call_runtime("__tgt_push_mapper_component", module.void(), &ignored);
        add.jump(rest);
    }
}
