//! Gives each call of a function its own copy of the variables that `allocate` names.
//!
//! clang makes one global of each, which all threads of all teams then share. A small one becomes an
//! ordinary variable that may be shared with a region, and the OpenMP optimiser finds it a place. The
//! rest come from the heap. Those of `omp_pteam_mem_alloc` stay in LDS, one for each team.

use super::shared_variable::{self, Place};
use crate::ir::{Builder, Module, Opcode, Value, space};
use crate::shape::allocated_globals;

/// The most that the optimiser is allowed to move to the stack.
const SMALL_BYTES: u64 = 1024;

pub fn run(module: &Module) {
    let outside_lds =
        allocated_globals(module).into_iter().filter(|(it, _)| it.ty().space() != Some(space::LDS));
    for (global, function) in outside_lds {
        let bytes = global.content_type().size();
        let place = if bytes <= SMALL_BYTES { Place::Anywhere } else { Place::Heap };
        let Some(block) = shared_variable::add(function, bytes, global.alignment(), place) else {
            continue;
        };
        global.expand_users();
        for user in global.users().into_iter().filter_map(Value::as_instruction) {
            match user.ty().space().filter(|_| user.opcode() == Some(Opcode::LLVMAddrSpaceCast)) {
                Some(space) => user.supersede_with(Builder::before(user).in_space(block, space)),
                None => user.replace_operand(global.into(), block),
            }
        }
        global.erase();
    }
}
