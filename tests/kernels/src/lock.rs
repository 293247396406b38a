//! Simple and nestable locks, among the lanes of a wave, among waves and among teams.

use gcnrt_device::{grid, wave};

use crate::support::audit::Turnstile;
use crate::support::omp::*;
use crate::support::{Team, final_region};

unsafe extern "C" {
    safe fn omp_test_lock(lock: &Lock) -> i32;
    safe fn omp_unset_lock(lock: &Lock);
    safe fn omp_init_nest_lock(lock: &Lock);
    safe fn omp_set_nest_lock(lock: &Lock);
    safe fn omp_test_nest_lock(lock: &Lock) -> i32;
    safe fn omp_unset_nest_lock(lock: &Lock);
    safe fn omp_destroy_nest_lock(lock: &Lock);
}

target!("lock", || final_region(|team| {
    one_lane_of_each_wave_waits(team);
    every_lane_tests(team);
    nesting(team);
}));

fn one_lane_of_each_wave_waits(team: Team) {
    static LOCK: Lock = Lock::new(0);
    static TURNSTILE: Turnstile = Turnstile::new();
    if wave::is_first() {
        omp_set_lock(&LOCK);
        TURNSTILE.pass(grid::teams() * team.size.div_ceil(wave::size()));
        omp_unset_lock(&LOCK);
    }
}

fn every_lane_tests(team: Team) {
    static LOCK: Lock = Lock::new(0);
    static TURNSTILE: Turnstile = Turnstile::new();
    let mut waiting = true;
    while wave::any(waiting) {
        if waiting && omp_test_lock(&LOCK) != 0 {
            TURNSTILE.pass(grid::teams() * team.size);
            omp_unset_lock(&LOCK);
            waiting = false;
        }
    }
}

fn nesting(team: Team) {
    static LOCKS: [Lock; 3] = [const { Lock::new(u64::MAX) }; 3];
    let lock = &LOCKS[grid::team()];
    team.alone(|| {
        omp_init_nest_lock(lock);
        omp_set_nest_lock(lock);
        omp_set_nest_lock(lock);
    });
    assert_eq!(omp_test_nest_lock(lock), if team.thread == 0 { 3 } else { 0 });
    team.alone(|| (0..3).for_each(|_| omp_unset_nest_lock(lock)));
    if team.thread == team.size - 1 {
        assert_eq!(omp_test_nest_lock(lock), 1);
        omp_unset_nest_lock(lock);
        omp_destroy_nest_lock(lock);
    }
}
