//! Worksharing loops. Most entry points come once for each type of counter.

use super::Location;
use crate::arch::grid;
use crate::config;
use crate::state::team::Context;
use crate::workshare::doacross::{self, Dimension};
use crate::workshare::schedule::{self, Schedule};
use crate::workshare::static_loop::{self, Chunks, Level};
use crate::workshare::{Counter, Variables, dispatch};
use core::ffi::c_void;
use core::slice;

#[inline(always)]
fn share<C: Counter>(context: Context, code: i32, chunks: Chunks, variables: Variables<C>) {
    match schedule::spans_teams(code) {
        true => static_loop::among_all(context, chunks, variables),
        false => static_loop::among_threads(context, chunks, variables),
    }
}

#[inline(always)]
fn distribute<C: Counter>(_: Context, _code: i32, chunks: Chunks, variables: Variables<C>) {
    static_loop::among_teams(chunks, variables);
}

/// clang's entry points. It normalises its loops, so the step is 1; the plugin makes it 0 in a loop
/// whose counter cannot overflow.
macro_rules! clang_loops {
    (@static $counter:ty, $signed:ty, $name:ident, $narrow:expr) => {
        export!(
            fn $name(
                _: Location, context: Context, code: i32, is_last: &mut i32,
                lower: &mut $counter, upper: &mut $counter, stride: &mut $counter,
                step: $signed, chunk: $signed,
            ) {
                let chunks = Chunks { size: schedule::static_chunk(code, chunk.into()), overshoots: step != 0 };
                let variables = Variables { is_last, lower, upper, stride };
                $narrow(context, code, chunks, variables);
            }
        );
    };
    (
        $counter:ty, $signed:ty:
        $for_init:ident $distribute_init:ident $begin:ident $next:ident $end_iteration:ident
    ) => {
        clang_loops!(@static $counter, $signed, $for_init, share);
        clang_loops!(@static $counter, $signed, $distribute_init, distribute);
        export!(
            fn $begin(
                _: Location, context: Context, code: i32,
                first: $counter, last: $counter, _step: $signed, chunk: $signed,
            ) {
                dispatch::begin(context, Schedule::decode(code, chunk.into()), first, last);
            }

            fn $next(
                _: Location, context: Context, is_last: &mut i32,
                lower: &mut $counter, upper: &mut $counter, stride: &mut $counter,
            ) -> i32 {
                dispatch::next(context, Variables { is_last, lower, upper, stride }).into()
            }

            /// Ends an iteration of an ordered loop. We pass the turn on by whole chunks.
            fn $end_iteration(_: Location, _: Context) {}
        );
    };
}

clang_loops!(i32, i32: __kmpc_for_static_init_4 __kmpc_distribute_static_init_4
    __kmpc_dispatch_init_4 __kmpc_dispatch_next_4 __kmpc_dispatch_fini_4);
clang_loops!(u32, i32: __kmpc_for_static_init_4u __kmpc_distribute_static_init_4u
    __kmpc_dispatch_init_4u __kmpc_dispatch_next_4u __kmpc_dispatch_fini_4u);
clang_loops!(i64, i64: __kmpc_for_static_init_8 __kmpc_distribute_static_init_8
    __kmpc_dispatch_init_8 __kmpc_dispatch_next_8 __kmpc_dispatch_fini_8);
clang_loops!(u64, i64: __kmpc_for_static_init_8u __kmpc_distribute_static_init_8u
    __kmpc_dispatch_init_8u __kmpc_dispatch_next_8u __kmpc_dispatch_fini_8u);

/// A loop body that flang has outlined.
type Body<C> = extern "C" fn(iteration: C, captured: *mut c_void);

fn teams(chunk: impl Counter) -> Level {
    Level { index: grid::workgroup(), count: grid::workgroups(), chunk: chunk.widen() }
}

fn threads(chunk: impl Counter) -> Level {
    let team = Context::UNKNOWN.team();
    Level { index: team.thread, count: team.size, chunk: chunk.widen() }
}

/// flang's entry points, which run the loop. `once` promises a thread for each iteration.
macro_rules! flang_loops {
    ($counter:ty: $for_loop:ident $distribute_loop:ident $combined_loop:ident) => {
        export!(
            fn $for_loop(
                _: Location,
                body: Body<$counter>,
                captured: *mut c_void,
                count: $counter,
                _threads: $counter,
                chunk: $counter,
                once: u8,
            ) {
                let once = once != 0 || config::assume_threads_oversubscription();
                let body = |iteration| body(iteration, captured);
                static_loop::run(count, Level::UNSHARED, threads(chunk), once, body);
            }

            fn $distribute_loop(
                _: Location,
                body: Body<$counter>,
                captured: *mut c_void,
                count: $counter,
                chunk: $counter,
                once: u8,
            ) {
                let once = once != 0 || config::assume_teams_oversubscription();
                let body = |iteration| body(iteration, captured);
                static_loop::run_as_team(count, teams(chunk), once, body);
            }

            fn $combined_loop(
                _: Location,
                body: Body<$counter>,
                captured: *mut c_void,
                count: $counter,
                _threads: $counter,
                team_chunk: $counter,
                chunk: $counter,
                once: u8,
            ) {
                let assumed = config::assume_teams_oversubscription()
                    && config::assume_threads_oversubscription();
                let body = |iteration| body(iteration, captured);
                let (teams, threads) = (teams(team_chunk), threads(chunk));
                static_loop::run(count, teams, threads, once != 0 || assumed, body);
            }
        );
    };
}

flang_loops!(i32: __kmpc_for_static_loop_4 __kmpc_distribute_static_loop_4
    __kmpc_distribute_for_static_loop_4);
flang_loops!(u32: __kmpc_for_static_loop_4u __kmpc_distribute_static_loop_4u
    __kmpc_distribute_for_static_loop_4u);
flang_loops!(i64: __kmpc_for_static_loop_8 __kmpc_distribute_static_loop_8
    __kmpc_distribute_for_static_loop_8);
flang_loops!(u64: __kmpc_for_static_loop_8u __kmpc_distribute_static_loop_8u
    __kmpc_distribute_for_static_loop_8u);

export!(
    // No loop leaves anything to clean up.
    fn __kmpc_for_static_fini(_: Location, _: Context) {}
    fn __kmpc_distribute_static_fini(_: Location, _: Context) {}
    fn __kmpc_dispatch_deinit(_: Location, _: Context) {}

    // A thread only has a chunk of an ordered loop while it has the turn.
    fn __kmpc_ordered(_: Location, _: Context) {}
    fn __kmpc_end_ordered(_: Location, _: Context) {}

    fn __kmpc_doacross_init(_: Location, context: Context, loops: u32, nest: *const Dimension) {
        // SAFETY: the compiler passes that many.
        doacross::begin(context, unsafe { slice::from_raw_parts(nest, loops as usize) });
    }

    fn __kmpc_doacross_wait(_: Location, context: Context, indices: *const i64) {
        // SAFETY: the compiler passes an index for each loop.
        unsafe { doacross::wait(context, indices) };
    }

    fn __kmpc_doacross_post(_: Location, context: Context, indices: *const i64) {
        // SAFETY: the compiler passes an index for each loop.
        unsafe { doacross::post(context, indices) };
    }

    fn __kmpc_doacross_fini(_: Location, context: Context) {
        doacross::end(context);
    }
);
