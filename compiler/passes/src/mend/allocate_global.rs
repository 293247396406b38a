//! Gives each call of a function its own copy of the variables that `allocate` names.
//!
//! clang makes one global of each, which all threads of all teams then share. A small one becomes an
//! ordinary variable that may be shared with a region, and the OpenMP optimiser finds it a place. The
//! rest come from the heap. Those of `omp_pteam_mem_alloc` stay in LDS, one for each team.

use crate::ir::{Builder, Call, Function, Instruction, Module, Opcode, Value, space};
use crate::shape::allocated_globals;

/// The most that `__kmpc_alloc_shared` is asked for, since the optimiser may move that to the stack.
const SMALL_BYTES: u64 = 1024;
/// What it aligns to.
const SHARED_ALIGNMENT: u32 = 16;

pub fn run(module: &Module) {
    let flat = module.pointer(space::FLAT);
    for (global, function) in allocated_globals(module) {
        let Some((start, ends)) =
            lifetime(function).filter(|_| global.ty().space() != Some(space::LDS))
        else {
            continue;
        };
        let (bytes, alignment) = (global.content_type().size(), global.alignment());
        let (size, thread) = (module.int(64, bytes as i64), module.int(32, 0));
        global.expand_users();
        let (builder, is_small) =
            (Builder::before(start), bytes <= SMALL_BYTES && alignment <= SHARED_ALIGNMENT);
        let block = Value::from(match is_small {
            true => builder.call_runtime("__kmpc_alloc_shared", flat, &[size]),
            false => {
                let arguments = [thread, module.int(64, alignment.into()), size, flat.zero()];
                builder.call_runtime("__kmpc_aligned_alloc", flat, &arguments)
            }
        });
        for builder in ends.into_iter().map(Builder::before) {
            match is_small {
                true => builder.call_runtime("__kmpc_free_shared", module.void(), &[block, size]),
                false => builder.call_runtime(
                    "__kmpc_free",
                    module.void(),
                    &[thread, block, flat.zero()],
                ),
            };
        }
        for user in global.users().into_iter().filter_map(Value::as_instruction) {
            match user.opcode() {
                Some(Opcode::LLVMAddrSpaceCast) => user.supersede_with(
                    Builder::before(user).in_space(block, user.ty().space().unwrap_or(space::FLAT)),
                ),
                _ => user.replace_operand(global.into(), block),
            }
        }
        global.erase();
    }
}

/// The instructions before which the variable is made and freed. In a kernel, the runtime only works
/// between its first call and its last.
fn lifetime(function: Function<'_>) -> Option<(Instruction<'_>, Vec<Instruction<'_>>)> {
    let calls = |name| {
        Vec::from_iter(function.own_calls().filter(|call| call.calls(name)).map(|call: Call| *call))
    };
    if let [start] = calls("__kmpc_target_init")[..] {
        let (_, program, _) = start.block().terminator().as_choice()?;
        return Some((program.start(), calls("__kmpc_target_deinit")));
    }
    let returns = function.instructions().filter(|it| it.opcode() == Some(Opcode::LLVMRet));
    Some((function.entry().start(), returns.collect()))
}
