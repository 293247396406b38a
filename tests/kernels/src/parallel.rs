//! Parallel regions: their clauses, their captured variables, and nesting.

use crate::support::audit::Items;
use crate::support::omp::*;
use crate::support::{Region, Team, final_region, parallel};

unsafe extern "C" {
    safe fn __kmpc_parallel_level(_: Location, id: i32) -> i16;
    safe fn omp_get_active_level() -> i32;
    safe fn omp_get_ancestor_thread_num(level: i32) -> i32;
    safe fn omp_get_team_size(level: i32) -> i32;
}

target!("parallel", || {
    assert_eq!(level(__kmpc_global_thread_num(HERE)), 0);
    let limit = omp_get_thread_limit();
    for (condition, threads, size) in
        [(true, -1, limit), (false, -1, 1), (true, 1, 1), (true, 5, 5), (true, 70, 70)]
    {
        Region { condition, threads }.run(size.min(limit) as usize, |team, size| {
            assert_eq!((team.size, level(team.id)), (size, 1));
            Items::new(team.thread == 0, 0..size as u64).done(team.thread as u64);
        });
    }
    final_region(|outer| {
        // Only some lanes of each wave go deeper.
        if outer.thread % 3 != 1 {
            Region::PLAIN.run(outer.thread, nested);
        }
        assert_eq!((omp_get_thread_num() as usize, level(outer.id)), (outer.thread, 1));
    });
    assert_eq!(level(__kmpc_global_thread_num(HERE)), 0);
});

fn nested(team: Team, outer_thread: usize) {
    assert_eq!((team.thread, team.size, level(team.id)), (0, 1, 2));
    assert_eq!(omp_get_ancestor_thread_num(1) as usize, outer_thread);
    assert_eq!((omp_get_team_size(1), omp_get_team_size(3)), (omp_get_thread_limit(), -1));
    assert_eq!(omp_get_active_level(), (omp_get_thread_limit() > 1).into());
    parallel(|team| assert_eq!(level(team.id), 3));
}

fn level(id: i32) -> i32 {
    assert_eq!(i32::from(__kmpc_parallel_level(HERE, id)), omp_get_level());
    omp_get_level()
}
