//! Moves each piece of a reduction's variable between waves from its own place.
//!
//! clang's function for that sends a variable through LDS in words, then two bytes, then one. It
//! starts each size at the variable's first byte.

use std::collections::HashMap;

use crate::ir::{Builder, Instruction, Module, Opcode, Type, Value, space};

pub fn run(module: &Module) {
    let gathers =
        module.definitions().filter(|it| it.name().starts_with("_omp_reduction_inter_warp_copy"));
    for function in gathers {
        let (mut sent, mut received) = (HashMap::new(), HashMap::new());
        for store in function.instructions() {
            let Some([piece, to]) = store.matches(Opcode::LLVMStore) else { continue };
            let Some((load, from)) = piece.as_instruction().zip(piece.loaded_from()) else {
                continue;
            };
            if to.ty().space() == Some(space::LDS) {
                advance(load, from, piece.ty(), &mut sent);
            } else if from.ty().space() == Some(space::LDS) {
                advance(store, to, piece.ty(), &mut received);
            }
        }
    }
}

/// `moved` has the bytes that came before, for each variable by its place in the list.
fn advance<'m>(
    access: Instruction<'m>,
    address: Value<'m>,
    piece: Type<'m>,
    moved: &mut HashMap<i64, i64>,
) -> Option<()> {
    let (variable, pieces) = match address.matches(Opcode::LLVMGetElementPtr) {
        Some([variable, counter]) => {
            let [_, bound] = counter.users().iter().find_map(|it| it.matches(Opcode::LLVMICmp))?;
            (variable, bound.as_int()?)
        }
        None => (address, 1),
    };
    let [_, _, place] = variable.loaded_from()?.matches(Opcode::LLVMGetElementPtr)?;
    let (module, before) = (access.module(), moved.entry(place.as_int()?).or_default());
    if *before > 0 {
        let offset = [module.int(64, *before)];
        let own = Builder::before(access).offset(module.integer(8), address, &offset);
        access.replace_operand(address, own);
    }
    *before += pieces * piece.size() as i64;
    Some(())
}
