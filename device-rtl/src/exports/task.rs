//! Tasks. Each has run by the time that it is handed in (see [`task`]), so dependences and waits
//! come down to the events of detached tasks.

use super::Location;
use crate::state::team::Context;
use crate::task::event::{self, Event};
use crate::task::taskloop::{self, Construct, Tasks};
use crate::task::{self, Routine, Task};
use core::ffi::c_void;
use core::ptr;

/// A list that we need not read.
type List = *const c_void;

fn tasks(clause: i32, value: u64, strict: bool) -> Tasks {
    match clause {
        1 if strict => Tasks::StrictGrain(value),
        1 => Tasks::Grain(value),
        2 => Tasks::Count(value),
        _ => Tasks::Unspecified,
    }
}

export!(
    fn __kmpc_omp_task_alloc(
        _: Location,
        _: Context,
        flags: u32,
        task_bytes: usize,
        shared_bytes: usize,
        entry: Routine,
    ) -> *mut Task {
        task::allocate(flags, task_bytes, shared_bytes, entry)
    }

    fn __kmpc_omp_task(_: Location, context: Context, task: *mut Task) -> i32 {
        // SAFETY: the compiler has filled in a task from the function above.
        unsafe { task::run(context, task) };
        0
    }

    fn __kmpc_omp_task_with_deps(
        _: Location,
        context: Context,
        task: *mut Task,
        _: i32,
        _dependences: List,
        _: i32,
        _: List,
    ) -> i32 {
        event::wait();
        // SAFETY: as for `__kmpc_omp_task`.
        unsafe { task::run(context, task) };
        0
    }

    fn __kmpc_omp_task_begin_if0(_: Location, _: Context, task: *mut Task) {
        // SAFETY: as for `__kmpc_omp_task`.
        unsafe { task::begin(task) };
    }

    fn __kmpc_omp_task_complete_if0(_: Location, context: Context, task: *mut Task) {
        // SAFETY: the compiler pairs this with the function above.
        unsafe { task::finish(context, task) };
    }

    fn __kmpc_taskloop(
        _: Location,
        context: Context,
        pattern: *mut Task,
        _condition: i32,
        lower: *mut i64,
        upper: *mut i64,
        _step: i64,
        _nogroup: i32,
        clause: i32,
        value: u64,
        construct: Option<Construct>,
    ) {
        let tasks = tasks(clause, value, false);
        // SAFETY: the compiler made the pattern, with the bounds in it, and the function for it.
        unsafe { taskloop::run(context, pattern, [lower, upper], tasks, construct) };
    }

    fn __kmpc_taskloop_5(
        _: Location,
        context: Context,
        pattern: *mut Task,
        _condition: i32,
        lower: *mut i64,
        upper: *mut i64,
        _step: i64,
        _nogroup: i32,
        clause: i32,
        value: u64,
        strict: i32,
        construct: Option<Construct>,
    ) {
        let tasks = tasks(clause, value, strict != 0);
        // SAFETY: as for `__kmpc_taskloop`.
        unsafe { taskloop::run(context, pattern, [lower, upper], tasks, construct) };
    }

    fn __kmpc_omp_taskwait(_: Location, _: Context) -> i32 {
        event::wait();
        0
    }

    fn __kmpc_omp_wait_deps(_: Location, _: Context, _: i32, _dependences: List, _: i32, _: List) {
        event::wait();
    }

    fn __kmpc_omp_taskwait_deps_51(
        _: Location,
        _: Context,
        _: i32,
        _dependences: List,
        _: i32,
        _: List,
        _nowait: i32,
    ) {
        event::wait();
    }

    fn __kmpc_taskgroup(_: Location, _: Context) {}

    fn __kmpc_end_taskgroup(_: Location, _: Context) {
        event::wait();
    }

    fn __kmpc_omp_taskyield(_: Location, _: Context, _: i32) -> i32 {
        0
    }

    fn __kmpc_omp_reg_task_with_affinity(
        _: Location,
        _: Context,
        _: *mut Task,
        _: i32,
        _affinities: List,
    ) -> i32 {
        0
    }

    fn __kmpc_task_allow_completion_event(_: Location, _: Context, _: *mut Task) -> Event {
        event::handle()
    }

    fn omp_fulfill_event(handle: Event) {
        event::fulfil(handle);
    }

    // All the tasks of a reduction run on the thread that owns its variable, one after another.
    // They add to the variable itself, so there are no copies to make, find or combine.
    fn __kmpc_taskred_init(_: Context, _: i32, _variables: List) -> *mut c_void {
        ptr::null_mut()
    }

    fn __kmpc_taskred_modifier_init(
        _: Location,
        _: Context,
        _is_worksharing: i32,
        _: i32,
        _variables: List,
    ) -> *mut c_void {
        ptr::null_mut()
    }

    fn __kmpc_task_reduction_modifier_fini(_: Location, _: Context, _is_worksharing: i32) {}

    fn __kmpc_task_reduction_get_th_data(
        _: Context,
        _group: *mut c_void,
        variable: *mut c_void,
    ) -> *mut c_void {
        variable
    }
);
