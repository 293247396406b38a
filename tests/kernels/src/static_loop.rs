//! Static schedules in clang's form, for each type of counter.

use gcnrt_device::grid;

use crate::support::audit::Items;
use crate::support::counter::{Counter, static_loop};
use crate::support::omp::schedule::*;
use crate::support::omp::*;
use crate::support::{Team, final_region, opaque};

target!("static_loop", || {
    among_teams::<i32>();
    among_teams::<u32>();
    among_teams::<i64>();
    among_teams::<u64>();
    final_region(|team| {
        among_threads::<i32>(team);
        among_threads::<u32>(team);
        among_threads::<i64>(team);
        among_threads::<u64>(team);
    });
});

/// A schedule, its chunk size, and the loop's iterations.
type Loop = (i32, u64, u64);

const FOR: [Loop; 4] =
    [(STATIC, 1, 7), (STATIC, 1, 311), (STATIC_CHUNKED, 1, 311), (STATIC_CHUNKED, 5, 311)];
const DISTRIBUTED: [Loop; 3] =
    [(DISTRIBUTE, 1, 2), (DISTRIBUTE, 1, 31), (DISTRIBUTE_CHUNKED, 4, 31)];

fn among_threads<C: Counter>(team: Team) {
    for &row in opaque(&FOR) {
        share::<C>(team.id, row, (team.thread, team.size), true);
    }
}

/// In SPMD mode every thread walks its team's chunks, and the first one counts them.
fn among_teams<C: Counter>() {
    let counts = __kmpc_is_spmd_exec_mode() == 0 || grid::thread() == 0;
    for &row in opaque(&DISTRIBUTED) {
        share::<C>(__kmpc_global_thread_num(HERE), row, (grid::team(), grid::teams()), counts);
    }
}

fn share<C: Counter>(
    id: i32,
    (code, chunk, count): Loop,
    (me, sharers): (usize, usize),
    counts: bool,
) {
    let iterations = Items::new(counts && me == 0, 0..count);
    let last_value = Items::new(counts && me == 0, 0..1);
    let mut ran_last = false;
    let is_last = static_loop::<C>(id, code, chunk, count, |iteration| {
        if matches!(code, STATIC_CHUNKED | DISTRIBUTE_CHUNKED) {
            assert_eq!((iteration / chunk) as usize % sharers, me);
        }
        if counts {
            iterations.done(iteration);
        }
        ran_last = iteration == count - 1;
    });
    if is_last {
        assert!(ran_last);
        last_value.done(0);
    }
}
