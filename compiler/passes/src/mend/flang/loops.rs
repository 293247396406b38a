//! Writes out flang's worksharing loops.
//!
//! With no clause, neighbouring threads take neighbouring iterations, so that their accesses coalesce.
//! With one, the loop is a nest, of which a construct has the levels that apply to it:
//!
//! ```text
//! for each of the team's chunks:          dist_schedule
//!     for each of the thread's chunks:    schedule; the runtime deals them unless it is static
//!         for each iteration: body(iteration)
//! ```

use gcnrt_errata::SCHEDULE_MARK;

use super::outlines;
use crate::ir::{Builder, Call, Instruction, Module, Opcode::*, Predicate::*, Value, space};
use crate::shape::{FlangLoop, Parallel, flow};

/// clang's numbers for `schedule(static, n)` and `schedule(static)`, and the mark's for no clause.
const STATIC: [i64; 2] = [33, 34];
const NO_SCHEDULE: i64 = 0;

/// Some of a loop's iterations, and the place where the code for them goes.
#[derive(Clone, Copy)]
struct Span<'m> {
    first: Value<'m>,
    end: Value<'m>,
    place: Instruction<'m>,
}

/// The caller's number among those that share a loop, and how many they are.
type Sharers<'m> = [Value<'m>; 2];

/// Writes the loops that flang's plugin has marked.
pub fn run_scheduled(module: &Module) {
    if module.function(SCHEDULE_MARK).is_none() {
        return;
    }
    outlines::inline_all(module);
    for mark in module.calls_of(SCHEDULE_MARK) {
        let is_loop = |it: Instruction| it.as_call().and_then(FlangLoop::at).is_some();
        let before = flow::after(*mark, is_loop).into_iter().chain([*mark]);
        let each = before.filter_map(|it| FlangLoop::at(it.next()?.as_call()?)).next();
        match (each, &mark.arguments()[..]) {
            (Some(each), &[code, chunk, team_chunk]) => {
                write_scheduled(each, code, chunk, team_chunk)
            }
            _ => module
                .error(&format!("{}: cannot find the loop of a `schedule` clause", mark.place())),
        }
        mark.erase();
    }
}

pub fn write_unscheduled(each: FlangLoop) {
    let mut all = Span::whole(each, each.bits());
    let (builder, module) = (Builder::before(*each.call), each.call.module());
    let sharers = match (each.among_teams, each.among_threads) {
        (true, true) if has_equal_teams(each) => {
            ask(each, ["__gcnrt_grid_thread", "__gcnrt_grid_threads"])
        }
        (true, true) => {
            let limit = builder.call_runtime("omp_get_thread_limit", module.integer(32), &[]);
            return write_scheduled(
                each,
                module.int(32, NO_SCHEDULE),
                module.int(64, 0),
                builder.resize(limit.into(), 64),
            );
        }
        (true, false) => teams(each),
        (false, _) => threads(each),
    };
    let [index, stride] = sharers.map(|it| builder.resize(it, each.bits()));
    // A count fits the loop's signed variable, unless it is the product of several.
    let is_signed = |count: i64| count >= 0;
    let has_room = each.is_short()
        || each.count.as_int().map_or(each.count.opcode() != Some(LLVMMul), is_signed);
    let most = stride.ty().constant(1 << (each.bits() - 1));
    let stride = if has_room {
        builder.intrinsic("llvm.umin", &[most.ty()], &[stride, most])
    } else {
        stride
    };
    all.first = index;
    call_body(each, all.every(stride, has_room));
}

fn write_scheduled<'m>(
    each: FlangLoop<'m>,
    code: Value<'m>,
    chunk: Value<'m>,
    team_chunk: Value<'m>,
) {
    let (mut span, one) = (Span::whole(each, 64), code.module().int(64, 1));
    let [teams, threads] = [teams(each), threads(each)];
    if each.among_teams {
        span = span.chunks(teams, team_chunk);
    }
    span = match code.as_int() {
        _ if !each.among_threads => span,
        Some(NO_SCHEDULE) => span.chunks(threads, one),
        Some(code) if STATIC.contains(&code) => span.chunks(threads, chunk),
        _ => span.dealt_chunks(each.call, code, chunk),
    };
    call_body(each, span.every(one, true));
}

fn call_body<'m>(each: FlangLoop<'m>, iteration: Span<'m>) {
    let builder = Builder::before(iteration.place);
    let arguments =
        [builder.resize(iteration.first, each.count.ty().size_in_bits()), each.captured];
    builder.call(each.body, &arguments[..each.body.parameters().len()]);
    each.erase();
}

/// Whether the clauses of the loop's region are the same in every team.
fn has_equal_teams(each: FlangLoop) -> bool {
    let users = each.call.function().users().into_iter();
    users.filter_map(|user| Parallel::at(user.as_call()?)).any(|region| {
        [Parallel::CONDITION, Parallel::THREADS]
            .iter()
            .all(|&it| region.call.arguments()[it].is_constant())
    })
}

fn context(call: Call<'_>) -> Value<'_> {
    let number = call.module().integer(32);
    Builder::before(*call)
        .call_runtime("__kmpc_global_thread_num", number, &call.arguments()[..1])
        .into()
}

fn ask<'m>(each: FlangLoop<'m>, names: [&str; 2]) -> Sharers<'m> {
    let context = context(each.call);
    names
        .map(|name| Builder::before(*each.call).call_runtime(name, context.ty(), &[context]).into())
}

fn threads(each: FlangLoop<'_>) -> Sharers<'_> {
    ask(each, ["__gcnrt_team_thread", "__gcnrt_team_threads"])
}

fn teams(each: FlangLoop<'_>) -> Sharers<'_> {
    let (builder, number) = (Builder::before(*each.call), each.call.module().integer(32));
    ["omp_get_team_num", "omp_get_num_teams"].map(|name| {
        let call = builder.call_runtime(name, number, &[]);
        // Otherwise the OpenMP optimiser could not make the kernel SPMD before the link.
        call.attributes().set_text("llvm.assume", "ompx_spmd_amenable,omp_no_parallelism");
        call.into()
    })
}

impl<'m> Span<'m> {
    fn whole(each: FlangLoop<'m>, bits: u32) -> Self {
        let end = Builder::before(*each.call).resize(each.count, bits);
        Self { first: end.ty().zero(), end, place: *each.call }
    }

    /// A loop over `first`, `first + stride` and so on. The result starts at the current one.
    /// `has_room` says that no sum wraps.
    fn every(self, stride: Value<'m>, has_room: bool) -> Self {
        let (head, ty) = (self.place.block(), stride.ty());
        let done = self.place.split_before();
        let (top, jump, body) =
            (Builder::before(head.terminator()), head.terminator(), done.add_before());
        let limit = top.intrinsic("llvm.usub.sat", &[ty], &[self.end, stride]);
        top.branch(top.compare(LLVMIntULT, self.first, self.end), body, done);
        let builder = Builder::at_end(body, jump);
        jump.erase();
        let current = builder.phi(ty);
        let next = builder.exact_sum(current.into(), stride, false);
        let [tested, limit] = if has_room { [next, self.end] } else { [current.into(), limit] };
        builder.branch(builder.compare(LLVMIntULT, tested, limit), body, done);
        current.add_incoming(self.first, head);
        current.add_incoming(next, body);
        Self { first: current.into(), place: next.as_instruction().expect("a phi's sum"), ..self }
    }

    /// A loop over the caller's chunks of `size`. If that is not positive, each sharer has one.
    fn chunks(self, sharers: Sharers<'m>, size: Value<'m>) -> Self {
        let (builder, ty) = (Builder::before(self.place), size.ty());
        let [index, count] = sharers.map(|it| builder.resize(it, 64));
        let length = builder.binary(LLVMSub, self.end, self.first);
        let even = builder.binary(
            LLVMUDiv,
            builder.plus(builder.binary(LLVMAdd, length, count), -1),
            count,
        );
        let size = builder.select(builder.compare(LLVMIntSGT, size, ty.zero()), size, even);
        let size = builder.intrinsic("llvm.umin", &[ty], &[size, length]);
        let first = builder.binary(LLVMAdd, self.first, builder.binary(LLVMMul, index, size));
        let chunk = Self { first, ..self }.every(builder.binary(LLVMMul, count, size), false);
        let builder = Builder::before(chunk.place);
        let end = builder.binary(LLVMAdd, chunk.first, size);
        Self { end: builder.intrinsic("llvm.umin", &[ty], &[end, self.end]), ..chunk }
    }

    /// A loop over the chunks that the runtime deals, as clang writes it.
    fn dealt_chunks(self, call: Call<'m>, code: Value<'m>, chunk: Value<'m>) -> Self {
        let (module, builder, ty) = (call.module(), Builder::before(self.place), chunk.ty());
        let number = module.integer(32);
        let thread =
            builder.call_runtime("__kmpc_global_thread_num", number, &call.arguments()[..1]);
        let leading = [call.arguments()[0], thread.into()];
        let (last, one) = (builder.plus(self.end, -1), ty.constant(1));
        let variables = [number.zero(), self.first, last, one].map(|initial| {
            let variable = builder.in_space(call.function().add_local(initial.ty()), space::FLAT);
            builder.store(initial, variable);
            variable
        });
        let arguments = [&leading[..], &[code, self.first, last, one, chunk]].concat();
        builder.call_runtime("__kmpc_dispatch_init_8", module.void(), &arguments);

        let ask = self.place.split_before();
        let done = self.place.split_before();
        let (builder, onward) = (Builder::before(ask.terminator()), ask.terminator());
        let arguments = [&leading[..], &variables].concat();
        let has_chunk = builder.call_runtime("__kmpc_dispatch_next_8", number, &arguments);
        builder.leave_unless(builder.is_nonzero(has_chunk.into()), done);
        onward.block().redirect(done, ask);
        let [first, last] = [1, 2].map(|index| builder.load(ty, variables[index]));
        Self { first, end: builder.plus(last, 1), place: onward }
    }
}
