//! Combines the private copies of a reduction one thread at a time, if one has a run-time length.
//!
//! clang's functions for such a list move a single element, and refer to values of the function that
//! they were written for. What is right is the code with which the chosen thread adds its copies to
//! the originals. So every thread is chosen, and runs that code under a lock. In SPMD mode each
//! thread has its own copy at the level of teams too, so this serves both levels.

use super::turns::Region;
use crate::ir::{
    Builder, Call, Function, Instruction, Linkage, Module, Opcode, Value, Visibility, space,
};
use crate::shape::{array_slot, origin};

/// Each entry point, with the position of its list.
const REDUCTIONS: [(&str, usize); 3] = [
    ("__kmpc_gpu_xteam_reduce_nowait", 1),
    ("__kmpc_nvptx_parallel_reduce_nowait_v2", 2),
    ("__kmpc_nvptx_teams_reduce_nowait_v2", 4),
];
const LOCK: &str = "__gcnrt_reduction_lock";

pub fn run(module: &Module) {
    for (name, list) in REDUCTIONS {
        for call in module.calls_of(name) {
            if has_run_time_length(call, call.arguments()[list]) {
                combine_in_turn(module, call);
            }
        }
    }
}

fn has_run_time_length<'m>(call: Call<'m>, list: Value<'m>) -> bool {
    let stores = call.earlier().filter_map(|it| it.matches::<2>(Opcode::LLVMStore));
    let is_item = |to| array_slot(to).is_some_and(|(array, _)| *array == list.without_casts());
    let items =
        stores.filter(|&[_, to]| is_item(to)).filter_map(|[item, _]| origin(item).as_instruction());
    items.filter_map(Instruction::as_alloca).any(|(_, count)| !count.is_constant())
}

fn combine_in_turn<'m>(module: &'m Module, call: Call<'m>) -> Option<()> {
    let (_, combine, done) = call.block().terminator().as_choice()?;
    let [last] =
        Vec::from_iter(done.predecessors().into_iter().filter(|&it| it != call.block()))[..]
    else {
        return None;
    };
    let existing = module.variables().into_iter().find(|it| it.name() == LOCK);
    let lock =
        existing.unwrap_or_else(|| module.add_variable(LOCK, module.int(32, 0), space::GLOBAL));
    lock.set_linkage(Linkage::LLVMWeakODRLinkage);
    lock.set_visibility(Visibility::LLVMHiddenVisibility);
    let arguments = [call.arguments()[0], module.int(32, 0), lock.constant_in(space::FLAT)];
    let enter =
        Builder::before(combine.start()).call_runtime("__kmpc_critical", module.void(), &arguments);
    // An array's loop ends in a branch that also goes to `done`.
    let leave = done.add_before();
    last.redirect(done, leave);
    let builder = Builder::at_end(leave, *call);
    let exit = builder.call_runtime("__kmpc_end_critical", module.void(), &arguments);
    builder.jump(done);

    let helpers = Vec::from_iter(call.arguments().into_iter().filter_map(Value::as_function));
    call.supersede_with(module.int(32, 1));
    Region::from(enter, |it| -i32::from(it == exit))?.take_turns(None);
    helpers.into_iter().for_each(erase_helper);
    Some(())
}

/// Erases one of clang's functions for the list, and the one that it calls to combine two lists.
fn erase_helper(helper: Function) {
    let callees = helper.own_calls().filter_map(Call::callee);
    callees
        .filter(|callee| callee.name().contains("$reduction$reduction_func"))
        .for_each(|it| it.erase());
    helper.erase();
}
