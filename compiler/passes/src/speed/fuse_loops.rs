//! Makes one loop of `distribute parallel for`.
//!
//! clang opens the region anew for each of the team's chunks, so a reduction crosses the team once
//! for each iteration of a thread. Where OpenMP leaves the chunks to us, the region is opened once,
//! and each thread strides over the whole loop:
//!
//! ```text
//! i = team * threads + thread; stride = teams * threads
//! while i <= last:
//!     ...
//!     i += stride
//! ```
//!
//! With all of a team's threads, each gets the iterations that it got before. The loop keeps clang's
//! own shape if it has another `schedule` or a `dist_schedule`, or if teams may differ in size.

use super::short_counter;
use crate::ir::Predicate::*;
use crate::ir::{Block, Builder, Function, Module, Opcode, Value};
use crate::shape::{Chunks, Combined, Parallel, StaticLoop, body_of};

/// What makes a region dear even for a team with no iteration: a reduction, or a private copy.
const COSTLY: [&str; 2] = ["__kmpc_nvptx_parallel_reduce", "llvm.memcpy"];

pub fn run(module: &Module) {
    for combined in Combined::all(module) {
        fuse(module, combined);
    }
}

/// The region's loop, if it has chunks of one.
fn inner_loop(body: Function<'_>) -> Option<(StaticLoop<'_>, Chunks<'_>)> {
    let each =
        StaticLoop::only_for(body).filter(|each| each.chunk.and_then(Value::as_int) == Some(1))?;
    Some((each, Chunks::of(each).filter(Chunks::has_single_iterations)?))
}

fn fuse<'m>(module: &'m Module, combined: Combined<'m>) -> Option<()> {
    let (outer, body) = (combined.distribute, body_of(combined.parallel.outlined));
    let (outer_chunks, (inner, chunks)) = (Chunks::of(outer)?, inner_loop(body)?);
    let clauses = combined.parallel.call.arguments();
    let is_same_size =
        [Parallel::CONDITION, Parallel::THREADS].iter().all(|&it| clauses[it].is_constant());
    // Unless `lastprivate` has passed the region's flag on, the outer one would need the runtime.
    let reads_own_flag =
        outer.is_last.users_through_casts().iter().any(|it| it.loaded_from().is_some())
            && inner.is_last.as_instruction().is_some();
    (combined.has_default_chunks() && is_same_size && !reads_own_flag).then_some(())?;

    // The bounds stay those of the whole loop, for one trip.
    Builder::before(outer_chunks.advances[0].sum)
        .leave_unless(module.int(1, 0), outer_chunks.exit());
    if body.own_calls().any(|call| COSTLY.iter().any(|name| call.calls(name))) {
        skip_idle_teams(combined, outer_chunks.exit());
    }
    outer.init.erase();

    if inner.counter.bits() == Some(64) && short_counter::has_divisions(&chunks) {
        let short = short_counter::add_version(body);
        let (each, chunks) = inner_loop(short).expect("a copy has the same loop");
        stride_over_grid(each, &chunks, 32);
        short_counter::replace_divisions(&chunks);
    }
    stride_over_grid(inner, &chunks, inner.counter.bits()?);
    Some(())
}

/// A team whose thread 0 has no iteration does not open the region.
fn skip_idle_teams<'m>(Combined { distribute, parallel }: Combined<'m>, exit: Block<'m>) {
    let (builder, module) = (Builder::before(*distribute.init), distribute.init.module());
    let ask = |name| builder.resize(builder.call_runtime(name, module.integer(32), &[]).into(), 64);
    let clauses = parallel.call.arguments();
    // With no `num_threads`, that is all ones.
    let most = match clauses[Parallel::CONDITION].is_null() {
        true => module.int(64, 1),
        false => builder.resize(clauses[Parallel::THREADS], 64),
    };
    let size = builder.intrinsic("llvm.umin", &[most.ty()], &[ask("omp_get_thread_limit"), most]);
    let first = builder.binary(Opcode::LLVMMul, ask("omp_get_team_num"), size);
    let last = builder.resize(builder.load(distribute.counter, distribute.upper), 64);
    builder.leave_unless(builder.compare(LLVMIntULE, first, last), exit);
}

/// Replaces the loop's control by one that counts in `bits`, which must hold its last iteration.
fn stride_over_grid<'m>(each: StaticLoop<'m>, chunks: &Chunks<'m>, bits: u32) {
    let (module, context, exit) = (each.init.module(), each.init.arguments()[1], chunks.exit());
    let (ty, variable, wide) =
        (module.integer(bits), chunks.advances[0].variable, each.counter.bits().unwrap_or(bits));
    let (counter, top) = (each.init.function().add_local(ty), Builder::before(*each.init));
    let ask =
        |name| top.resize(top.call_runtime(name, module.integer(32), &[context]).into(), bits);
    let (first, stride) = (ask("__gcnrt_grid_thread"), ask("__gcnrt_grid_threads"));
    let last = top.resize(top.load(each.counter, each.upper), bits);
    let is_last = top.compare(LLVMIntEQ, top.binary(Opcode::LLVMURem, last, stride), first);
    top.store(top.resize(is_last, 32), each.is_last);
    // A count that fits a signed number has room above it as an unsigned one. Any other must end
    // before its sum would wrap.
    let has_room = each.is_signed || bits < wide;
    let (stride, limit) = match has_room {
        true => (top.intrinsic("llvm.umin", &[ty], &[stride, ty.constant(1 << (bits - 1))]), last),
        false => (stride, top.intrinsic("llvm.usub.sat", &[ty], &[top.plus(last, 1), stride])),
    };
    top.store(first, counter);
    top.leave_unless(top.compare(LLVMIntULE, first, last), exit);
    each.init.erase();

    chunks.test.set_operand(0, module.int(1, 1));
    let trip = Builder::before(chunks.body().start());
    let current = trip.load(ty, counter);
    if has_room {
        trip.assume(trip.compare(LLVMIntSGE, current, ty.zero()));
    }
    trip.store(trip.resize(current, wide), variable);
    let bottom = Builder::before(chunks.advances[0].sum);
    let next = bottom.exact_sum(current, stride, false);
    let goes_on = if has_room {
        bottom.compare(LLVMIntULE, next, limit)
    } else {
        bottom.compare(LLVMIntULT, current, limit)
    };
    bottom.leave_unless(goes_on, exit);
    // The lanes are the vector that `simd` asks for. The vectoriser would only warn that it cannot.
    bottom.store(next, counter).block().terminator().remove_note("llvm.loop");
}
