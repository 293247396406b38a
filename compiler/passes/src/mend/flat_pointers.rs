//! Replacing a variable on the stack by memory that may be anywhere.
//!
//! An `alloca` gives a pointer in the stack's own address space, and so does each offset from it.
//! All of those have to become flat pointers.

use std::collections::HashMap;

use crate::ir::{Builder, Instruction, Opcode, Value, space};

/// The pointers in the stack's address space that are computed from `variable`, itself first.
fn derived(variable: Instruction<'_>) -> Vec<Instruction<'_>> {
    let mut all = vec![variable];
    let mut next = 0;
    while let Some(&pointer) = all.get(next) {
        for user in pointer.users().into_iter().filter_map(Value::as_instruction) {
            if derives(user) && !all.contains(&user) {
                all.push(user);
            }
        }
        next += 1;
    }
    all
}

fn derives(user: Instruction) -> bool {
    use Opcode::*;
    matches!(user.opcode(), Some(LLVMGetElementPtr | LLVMPHI | LLVMSelect | LLVMFreeze))
        && user.ty().space().is_some()
}

/// Whether [`replace`] knows every use of the variable.
pub fn can_replace(variable: Instruction) -> bool {
    let is_known = |pointer: Value, user: Instruction| match user.opcode() {
        Some(Opcode::LLVMStore) => user.operands()[0] != pointer,
        Some(Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg) => {
            !user.operands()[1..].contains(&pointer)
        }
        Some(
            Opcode::LLVMLoad | Opcode::LLVMAddrSpaceCast | Opcode::LLVMICmp | Opcode::LLVMPtrToInt,
        ) => true,
        _ => {
            derives(user)
                || user.as_call().is_some_and(|call| {
                    call.calls("llvm.lifetime.") || memory_intrinsic(user).is_some()
                })
        }
    };
    derived(variable).into_iter().all(|pointer| {
        pointer
            .users()
            .into_iter()
            .filter_map(Value::as_instruction)
            .all(|user| is_known(pointer.into(), user))
    })
}

/// Its name without the types, and how many of its first arguments those types are of.
fn memory_intrinsic(user: Instruction) -> Option<(&'static str, &'static [usize])> {
    let known: [(_, &[_]); 3] =
        [("llvm.memcpy", &[0, 1, 2]), ("llvm.memmove", &[0, 1, 2]), ("llvm.memset", &[0, 2])];
    known
        .into_iter()
        .find(|(name, _)| user.as_call().is_some_and(|call| call.calls(&format!("{name}.p"))))
}

/// Erases `variable`, and has its users use the flat pointer `new`, which must dominate them.
pub fn replace<'m>(variable: Instruction<'m>, new: Value<'m>) {
    let (old, flat) = (derived(variable), new.ty());
    // Each derived pointer gets a twin at once, and its operands once all twins are there.
    let mut twins = HashMap::from([(Value::from(variable), new)]);
    for &pointer in &old[1..] {
        let (builder, operands, unset) = (Builder::before(pointer), pointer.operands(), new);
        let twin = match pointer.opcode() {
            Some(Opcode::LLVMPHI) => builder.phi(flat).into(),
            Some(Opcode::LLVMSelect) => builder.select(operands[0], unset, unset),
            Some(Opcode::LLVMFreeze) => builder.freeze(unset),
            _ => builder.offset(pointer.indexed_type().expect("an offset"), unset, &operands[1..]),
        };
        twins.insert(pointer.into(), twin);
    }
    let widened = |value: Value<'m>, at: Instruction<'m>| match twins.get(&value) {
        Some(&twin) => twin,
        None if value.ty().space() == Some(space::STACK) => {
            Builder::before(at).in_space(value, space::FLAT)
        }
        None => value,
    };
    for &pointer in &old[1..] {
        let twin = twins[&pointer.into()].as_instruction().expect("`new` is no constant");
        if pointer.is_phi() {
            let mut values = HashMap::new();
            for (value, from) in pointer.incoming() {
                twin.add_incoming(
                    *values.entry(from).or_insert_with(|| widened(value, from.terminator())),
                    from,
                );
            }
        } else {
            (0..)
                .zip(pointer.operands())
                .for_each(|(index, it)| twin.set_operand(index, widened(it, twin)));
        }
    }
    let users = old.iter().flat_map(|pointer| pointer.users()).filter_map(Value::as_instruction);
    let mut ends = Vec::new();
    users
        .filter(|user| !old.contains(user))
        .for_each(|user| ends.extend((!ends.contains(&user)).then_some(user)));
    for user in ends {
        let operands = Vec::from_iter(user.operands().into_iter().map(|it| {
            let is_compared = user.predicate().is_some();
            if is_compared || twins.contains_key(&it) { widened(it, user) } else { it }
        }));
        let builder = Builder::before(user);
        if user.opcode() == Some(Opcode::LLVMAddrSpaceCast) {
            user.supersede_with(
                builder.in_space(operands[0], user.ty().space().unwrap_or(space::FLAT)),
            );
        } else if let Some((name, typed)) = memory_intrinsic(user) {
            let types = Vec::from_iter(typed.iter().map(|&index| operands[index].ty()));
            builder.intrinsic(name, &types, &operands[..operands.len() - 1]);
            user.erase();
        } else if user.as_call().is_some() {
            // Only an `alloca` has a lifetime to mark.
            user.erase();
        } else {
            (0..).zip(operands).for_each(|(index, operand)| user.set_operand(index, operand));
        }
    }
    old.into_iter().for_each(Instruction::erase);
}
