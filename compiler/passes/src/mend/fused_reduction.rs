//! Gives a `distribute parallel for` with a reduction its `distribute` back, where it cannot do without.
//!
//! clang 23 opens the region once, with the whole loop's bounds, and has each thread stride over all
//! teams' threads. That never tells a team that it ran the last iteration, and misses or repeats
//! iterations if teams differ in size. In those two cases each team gets one block of the loop:
//!
//! ```text
//! lower = 0; upper = last; stride = 1; is_last = 0
//! distribute_init(static, &is_last, &lower, &upper, &stride)      added
//! parallel(region, lower, upper)                                  its schedule becomes (static, 1)
//! if is_last: original = copy
//! ```

use crate::ir::{Builder, Instruction, Module, Opcode, Value, space};
use crate::shape::{Parallel, StaticLoop, body_of};

/// clang's numbers for the schedules.
const FUSED: i64 = 93;
const CHUNKS_OF_THREADS: i64 = 33;

pub fn run(module: &Module) {
    for parallel in Parallel::all(module) {
        mend(module, parallel);
    }
}

fn mend<'m>(module: &'m Module, parallel: Parallel<'m>) -> Option<()> {
    let inner = StaticLoop::only_for(body_of(parallel.outlined))?;
    let like = inner.init.arguments();
    (like[StaticLoop::SCHEDULE].as_int()? & 0xff == FUSED).then_some(())?;
    let captures = parallel.captures()?;
    let (first_read, last_read) = (bound(*captures.first()?)?, bound(*captures.get(1)?)?);
    let (lower, upper) = (first_read.loaded_from()?, last_read.loaded_from()?);
    let [stride, is_last] = variables_after(upper)?;

    let clauses = parallel.call.arguments();
    let is_same_size =
        [Parallel::CONDITION, Parallel::THREADS].iter().all(|&it| clauses[it].is_constant());
    let reads_flag =
        is_last.without_casts().users_through_casts().iter().any(|it| it.loaded_from().is_some());
    if is_same_size && !reads_flag {
        return None;
    }
    let builder = Builder::before(first_read);
    let context = builder.call_runtime("__kmpc_global_thread_num", module.integer(32), &like[..1]);
    let [is_last, lower, upper, stride] =
        [is_last, lower, upper, stride].map(|it| builder.in_space(it, space::FLAT));
    let (blocks, one) = (module.int(32, StaticLoop::BLOCKS_OF_TEAMS), inner.counter.constant(1));
    builder.call_runtime(
        &inner.init.callee()?.name().replace("_for_", "_distribute_"),
        module.void(),
        &[like[0], context.into(), blocks, is_last, lower, upper, stride, one, one],
    );
    inner.init.set_operand(StaticLoop::SCHEDULE, module.int(32, CHUNKS_OF_THREADS));
    Some(())
}

/// The load of the bound that a store puts in the region's list.
fn bound(store: Instruction<'_>) -> Option<Instruction<'_>> {
    let [word] = store.operands()[0].matches(Opcode::LLVMIntToPtr)?;
    word.matches(Opcode::LLVMZExt).map_or(word, |[narrow]| narrow).as_instruction()
}

/// The loop's stride and flag, which get their first values straight after its `upper` bound.
fn variables_after(upper: Value<'_>) -> Option<[Value<'_>; 2]> {
    let users = upper.without_casts().users_through_casts();
    let start = users.into_iter().find(|it| it.opcode() == Some(Opcode::LLVMStore))?;
    let later = std::iter::successors(start.next(), |it| it.next());
    let mut stores = later.filter_map(|it| it.matches::<2>(Opcode::LLVMStore));
    let ([one, stride], [zero, is_last]) = (stores.next()?, stores.next()?);
    (one.as_int() == Some(1) && zero.is_null()).then_some([stride, is_last])
}
