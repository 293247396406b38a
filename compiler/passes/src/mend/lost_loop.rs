//! Writes the loop that clang 23 leaves out of a `target teams loop` with a reduction, if its body calls a function.
//!
//! It takes such a loop for a [fused](super::fused_reduction) one, whose region does the looping. But there is no region,
//! so the body runs once, with a counter that has no value.
//!
//! ```text
//! lower = 0; upper = last; stride = 1; is_last = 0
//! distribute_init(static, &is_last, &lower, &upper, &stride)      added
//! for (counter = lower; counter <= min(upper, last); counter++)   added
//!   body
//! ```

use crate::ir::Predicate::LLVMIntULE;
use crate::ir::{Builder, Function, Instruction, Module, Opcode, Value, space};
use crate::shape::StaticLoop;

pub fn run(module: &Module) {
    for function in module.definitions() {
        let Some(counter) = variable(function, ".omp.iv") else { continue };
        let mut users = counter.users_through_casts();
        users.retain(|it| !it.as_call().is_some_and(|it| it.calls("llvm.lifetime.")));
        let is_only_read = !users.is_empty() && users.iter().all(|it| it.loaded_from().is_some());
        if is_only_read && mend(function, counter, &users).is_none() {
            module.error(&format!(
                "{}: clang has left out this region's loop\nhelp: write `distribute parallel for` in place of `loop`",
                function.place()
            ));
        }
    }
}

fn variable<'m>(function: Function<'m>, name: &str) -> Option<Value<'m>> {
    function.entry().instructions().into_iter().map(Value::from).find(|it| it.name() == name)
}

fn mend<'m>(function: Function<'m>, counter: Value<'m>, reads: &[Instruction<'m>]) -> Option<()> {
    let [is_last, lower, upper, stride] =
        [".omp.is_last", ".omp.comb.lb", ".omp.comb.ub", ".omp.stride"]
            .map(|it| variable(function, it));
    let variables = [is_last?, lower?, upper?, stride?];
    let exit = function.blocks().into_iter().rfind(|it| it.name().starts_with("omp.loop.exit"))?;
    // The body starts by working out the program's counters. That may prepare temporaries before it reads this one.
    let first_read = function.instructions().find(|it| reads.contains(it))?;
    let prepares = |it: &Instruction| match it.as_call() {
        Some(call) => call.calls("llvm."),
        None => it.loaded_from().is_some(),
    };
    let start = first_read.earlier().take_while(prepares).last().unwrap_or(first_read);

    let (module, ty) = (function.module(), first_read.ty());
    let (before, body) = (start.block(), start.split_before());
    let (test, step) = (body.add_before(), exit.add_before());
    before.redirect(body, test);
    exit.predecessors().into_iter().for_each(|it| it.redirect(exit, step));

    let add = Builder::before(before.terminator());
    let [is_last, lower, upper, stride] = variables.map(|it| add.in_space(it, space::FLAT));
    let (last, nowhere, one) =
        (add.load(ty, upper), module.pointer(space::FLAT).zero(), ty.constant(1));
    let context =
        add.call_runtime("__kmpc_global_thread_num", module.integer(32), &[nowhere]).into();
    let blocks = module.int(32, StaticLoop::BLOCKS_OF_TEAMS);
    add.call_runtime(
        &format!("__kmpc_distribute_static_init_{}u", ty.size()),
        module.void(),
        &[nowhere, context, blocks, is_last, lower, upper, stride, one, one],
    );
    let last = add.intrinsic("llvm.umin", &[ty], &[add.load(ty, upper), last]);
    add.store(add.load(ty, lower), counter);

    let add = Builder::at_end(test, first_read);
    add.branch(add.compare(LLVMIntULE, add.load(ty, counter), last), body, exit);
    let add = Builder::at_end(step, first_read);
    add.store(add.binary(Opcode::LLVMAdd, add.load(ty, counter), one), counter);
    add.jump(test);
    Some(())
}
