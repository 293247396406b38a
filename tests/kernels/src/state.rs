//! Control variables are each thread's own, and a region inherits them.

use crate::support::omp::*;
use crate::support::{Region, final_region, parallel};

unsafe extern "C" {
    safe fn omp_set_num_threads(threads: i32);
    safe fn omp_get_max_threads() -> i32;
    safe fn omp_get_schedule(kind: &mut i32, chunk: &mut i32);
}

const DYNAMIC: i32 = 2;
const GUIDED: i32 = 3;

target!("state", || {
    assert_eq!(omp_get_max_threads(), omp_get_thread_limit());
    omp_set_schedule(DYNAMIC, 7);
    omp_set_num_threads(3);
    parallel(|team| assert_eq!(team.size as i32, omp_get_thread_limit().min(3)));

    omp_set_num_threads(omp_get_thread_limit());
    final_region(|team| {
        assert_eq!(current_schedule(), (DYNAMIC, 7));
        omp_set_schedule(GUIDED, team.thread as i32 + 1);
        team.barrier();
        Region::PLAIN.run(team.thread, |_, thread| {
            assert_eq!(current_schedule(), (GUIDED, thread as i32 + 1));
            omp_set_schedule(DYNAMIC, 99);
        });
        assert_eq!(current_schedule(), (GUIDED, team.thread as i32 + 1));
    });
    assert_eq!(current_schedule(), (DYNAMIC, 7));
});

fn current_schedule() -> (i32, i32) {
    let (mut kind, mut chunk) = (0, 0);
    omp_get_schedule(&mut kind, &mut chunk);
    (kind, chunk)
}
