//! Combines the private copies of a reduction one thread at a time, if one has a run-time length.
//!
//! clang's functions for such a list move a single element, and refer to values of the function that
//! they were written for. What is right is the code with which the chosen thread adds its copies to
//! the originals. So every thread is chosen, and runs that code under a lock. In SPMD mode each
//! thread has its own copy at the level of teams too, so this serves both levels.

use super::flat_pointers;
use super::turns::Region;
use crate::ir::{Builder, Call, Function, Instruction, Linkage, Module, Opcode, Value, space};
use crate::shape::{Parallel, array_slot, origin};

/// Each entry point, with the position of its list.
const REDUCTIONS: [(&str, usize); 2] =
    [("__kmpc_nvptx_parallel_reduce_nowait_v2", 2), ("__kmpc_nvptx_teams_reduce_nowait_v2", 4)];
const LOCK: &str = "__gcnrt_reduction_lock";

pub fn run(module: &Module) {
    for (name, list) in REDUCTIONS {
        for call in module.calls_of(name) {
            let arrays = run_time_arrays(call, call.arguments()[list]);
            if !arrays.is_empty() && combine_in_turn(module, call).is_some() {
                arrays.into_iter().for_each(|array| share_with_workers(module, array));
            }
        }
    }
}

fn run_time_arrays<'m>(call: Call<'m>, list: Value<'m>) -> Vec<Instruction<'m>> {
    let stores = call.earlier().filter_map(|it| it.matches::<2>(Opcode::LLVMStore));
    let is_item = |to| array_slot(to).is_some_and(|(array, _)| *array == list.without_casts());
    let items =
        stores.filter(|&[_, to]| is_item(to)).filter_map(|[item, _]| origin(item).as_instruction());
    let size = |item: &Instruction<'m>| match item.as_call() {
        Some(call) => call.calls("__kmpc_alloc_shared").then(|| call.arguments()[0]),
        None => Some(item.as_alloca()?.1),
    };
    items.filter(|item| size(item).is_some_and(|size| !size.is_constant())).collect()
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

/// In generic mode, clang leaves the team's copy on the main thread's stack.
fn share_with_workers<'m>(module: &'m Module, array: Instruction<'m>) {
    let function = array.function();
    let has_workers = function.own_calls().filter_map(Parallel::at).any(|region| !region.is_spmd());
    let Some((ty, count)) =
        array.as_alloca().filter(|_| has_workers && flat_pointers::can_replace(array))
    else {
        return;
    };
    let (builder, flat) = (Builder::before(array), module.pointer(space::FLAT));
    let bytes = builder.binary(
        Opcode::LLVMMul,
        builder.resize(count, 64),
        module.int(64, ty.size() as i64),
    );
    let arguments =
        [module.int(32, 0), module.int(64, array.alignment().into()), bytes, flat.zero()];
    let block = builder.call_runtime("__kmpc_aligned_alloc", flat, &arguments);
    // The array lives until the first restore of the stack that follows it on each path.
    let is_restore =
        |it: Instruction| it.as_call().is_some_and(|call| call.calls("llvm.stackrestore"));
    let saved =
        array.earlier().find(|it| it.as_call().is_some_and(|call| call.calls("llvm.stacksave")));
    for restore in function.instructions().filter(|&it| is_restore(it)) {
        if saved.is_none_or(|saved| origin(restore.operands()[0]) == *saved) {
            Builder::before(restore).call_runtime(
                "__kmpc_free",
                module.void(),
                &[arguments[0], block.into(), flat.zero()],
            );
        }
    }
    flat_pointers::replace(array, block.into());
}
