//! A promise of a thread or a team for each iteration takes the loop out of flang's entry points.
//! The effect shows when the promise is broken: the iterations past the first round are not run.
// @variant no-flag
// @variant threads
// @flags __omp_rtl_assume_threads_oversubscription=1
// @variant teams
// @flags __omp_rtl_assume_teams_oversubscription=1
// @variant both
// @flags __omp_rtl_assume_threads_oversubscription=1 __omp_rtl_assume_teams_oversubscription=1

use gcnrt_device::grid;

use crate::support::audit::Items;
use crate::support::counter::Outlined::{Combined, Distribute, For};
use crate::support::final_region;

unsafe extern "C" {
    safe static __omp_rtl_assume_teams_oversubscription: u32;
    safe static __omp_rtl_assume_threads_oversubscription: u32;
}

target!("oversubscription_spmd", SPMD, || final_region(|team| {
    let teams_flag = __omp_rtl_assume_teams_oversubscription != 0;
    let threads_flag = __omp_rtl_assume_threads_oversubscription != 0;
    let is_first = team.thread == 0 && grid::team() == 0;
    for (shape, takes_part, is_owner, round, flag) in [
        (For { chunk: 0 }, true, team.thread == 0, team.size, threads_flag),
        (Distribute { chunk: 0 }, team.thread == 0, is_first, grid::teams(), teams_flag),
        (
            Combined { team_chunk: 0, chunk: 0 },
            true,
            is_first,
            grid::global_threads(),
            teams_flag && threads_flag,
        ),
    ] {
        for case in (0..4).filter(|_| takes_part) {
            let (argument, kept) = (case % 2 == 1, case < 2);
            let count = if kept { round - 1 } else { round + 2 };
            let run = if argument || flag { count.min(round) } else { count };
            let iterations = Items::new(is_owner, 0..run as u64);
            shape.run::<i64, _>(count as u64, argument, |iteration| iterations.done(iteration));
        }
    }
}));
