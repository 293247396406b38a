//! Tasks with shared and private variables, and a `taskloop`.

use core::ffi::c_void;
use core::ptr;

use crate::support::omp::*;
use crate::support::{Team, final_region};

/// The compiler's task record, with a `taskloop`'s bounds as its private variables.
#[repr(C)]
struct Task {
    shared: *mut *mut Totals,
    _runtime: [usize; 4],
    lower: i64,
    upper: i64,
}

#[repr(C)]
#[derive(Debug, Default, PartialEq)]
struct Totals {
    tasks: u32,
    finals: u32,
    sum: i64,
}

unsafe extern "C" {
    safe fn omp_in_explicit_task() -> i32;
    safe fn omp_in_final() -> u32;
    safe fn __kmpc_omp_taskwait(_: Location, id: i32) -> i32;
    safe fn __kmpc_omp_task_alloc(
        _: Location,
        id: i32,
        flags: u32,
        task_bytes: usize,
        shared_bytes: usize,
        entry: unsafe extern "C" fn(i32, &Task) -> i32,
    ) -> *mut Task;
    fn __kmpc_omp_task(_: Location, id: i32, task: *mut Task) -> i32;
    fn __kmpc_taskloop(
        _: Location,
        id: i32,
        pattern: *mut Task,
        condition: i32,
        lower: *mut i64,
        upper: *mut i64,
        step: i64,
        nogroup: i32,
        clause: i32,
        value: u64,
        construct: *const c_void,
    );
}

const TIED: u32 = 1;
const FINAL: u32 = 2;
const NUM_TASKS: i32 = 2;

unsafe extern "C" fn add_range(_: i32, task: &Task) -> i32 {
    assert_eq!(omp_in_explicit_task(), 1);
    let totals = unsafe { &mut **task.shared };
    totals.tasks += 1;
    totals.finals += omp_in_final();
    totals.sum += (task.lower..=task.upper).sum::<i64>();
    0
}

/// Makes a task over `1..=last`, has `start` hand it in, and waits for what that made.
fn totals(team: Team, flags: u32, last: i64, start: impl FnOnce(*mut Task)) -> Totals {
    let mut totals = Totals::default();
    let task = __kmpc_omp_task_alloc(HERE, team.id, flags, size_of::<Task>(), 8, add_range);
    unsafe { (*(*task).shared, (*task).lower, (*task).upper) = (&raw mut totals, 1, last) };
    start(task);
    __kmpc_omp_taskwait(HERE, team.id);
    assert_eq!(omp_in_explicit_task(), 0);
    totals
}

target!("task", || final_region(|team| {
    let last = 10 + team.thread as i64;
    let (sum, finals) = (last * (last + 1) / 2, team.thread as u32 % 2);
    let single = totals(team, TIED | (finals * FINAL), last, |task| unsafe {
        __kmpc_omp_task(HERE, team.id, task);
    });
    assert_eq!(single, Totals { tasks: 1, finals, sum });

    let looped = totals(team, TIED, last, |task| unsafe {
        let (lower, upper) = (&raw mut (*task).lower, &raw mut (*task).upper);
        __kmpc_taskloop(HERE, team.id, task, 1, lower, upper, 1, 0, NUM_TASKS, 4, ptr::null());
    });
    assert_eq!(looped, Totals { tasks: 4, finals: 0, sum });
}));
