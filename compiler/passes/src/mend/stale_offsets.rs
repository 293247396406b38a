//! Keeps LLVM's Attributor, on which the OpenMP optimiser is built, from trusting an offset that it has not finished with.
//!
//! It works out where in a variable each pointer may point, and looks at each operand of a phi, and each pointer that is
//! stored, only once. If that operand comes from another phi or a select, it may later learn of more offsets, and not pass
//! them on. While it runs, such an operand gets an offset that it cannot know.

use std::collections::HashMap;

use crate::ir::Opcode::*;
use crate::ir::{Builder, Function, Instruction, Value};

const MARK: &str = "gcnrt.unknown";

pub fn hide(function: Function) {
    for user in function.instructions() {
        if user.is_phi() && user.ty().space().is_some() {
            // A phi must have one value for a block, however often it names that.
            let mut hidden = HashMap::new();
            for (index, (pointer, from)) in user.incoming().into_iter().enumerate() {
                if may_grow(pointer, user) {
                    user.set_operand(
                        index,
                        *hidden.entry(from).or_insert_with(|| blur(pointer, from.terminator())),
                    );
                }
            }
        } else if let Some([pointer, _]) = user.matches(LLVMStore)
            && pointer.ty().space().is_some()
            && may_grow(pointer, user)
        {
            user.set_operand(0, blur(pointer, user));
        }
    }
}

pub fn reveal(function: Function) {
    let marked = Vec::from_iter(function.instructions().filter(|it| it.has_note(MARK)));
    for instruction in marked {
        match instruction.matches(LLVMGetElementPtr) {
            Some([pointer, _]) => instruction.supersede_with(pointer),
            None => instruction.erase(),
        }
    }
}

/// Whether it is computed from a phi or a select, other than `user` itself, which the Attributor does revisit.
fn may_grow<'m>(pointer: Value<'m>, user: Instruction<'m>) -> bool {
    let (mut pending, mut seen) = (vec![pointer], Vec::new());
    while let Some(pointer) = pending.pop() {
        // Code that cannot be reached may compute a value from itself.
        if seen.contains(&pointer) || pointer == *user {
            continue;
        }
        seen.push(pointer);
        match pointer.as_instruction().and_then(|it| it.opcode()) {
            Some(LLVMPHI | LLVMSelect) => return true,
            // A function may return an offset from its argument.
            Some(LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMCall) => {
                pending
                    .extend(pointer.operands().into_iter().filter(|it| it.ty().space().is_some()));
            }
            _ => {}
        }
    }
    false
}

fn blur<'m>(pointer: Value<'m>, before: Instruction<'m>) -> Value<'m> {
    let (add, module) = (Builder::before(before), before.module());
    let unknown = add.freeze(module.integer(32).undefined());
    let moved = add.offset(module.integer(8), pointer, &[unknown]);
    [unknown, moved]
        .iter()
        .filter_map(|it| it.as_instruction())
        .for_each(|it| it.set_note(MARK, ""));
    moved
}
