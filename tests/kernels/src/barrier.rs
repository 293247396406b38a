//! After a barrier, each thread sees what the others wrote before it.

use gcnrt_device::shared;

use crate::support::omp::*;
use crate::support::{Region, Team, final_region};

unsafe extern "C" {
    safe fn __kmpc_cancel_barrier(_: Location, id: i32) -> i32;
    safe fn __kmpc_barrier_simple_spmd(_: Location, id: i32);
    safe fn __kmpc_is_spmd_exec_mode() -> i8;
}

target!("barrier", || {
    // A team that leaves waves out cannot use the hardware's barrier.
    for threads in [3, 70, 129] {
        Region { threads, ..Region::PLAIN }.run(0, |team, _| exchange(team, Team::barrier));
    }
    final_region(|team| {
        exchange(team, Team::barrier);
        exchange(team, |team| assert_eq!(__kmpc_cancel_barrier(HERE, team.id), 0));
        // The optimiser's own barrier, which is for the whole block.
        if __kmpc_is_spmd_exec_mode() != 0 {
            exchange(team, |team| __kmpc_barrier_simple_spmd(HERE, team.id));
        }
    });
});

/// Passes numbers to the far end of the team and back, several times.
fn exchange(team: Team, barrier: impl Fn(Team)) {
    let slots = shared![u32; 256];
    let partner = team.size - 1 - team.thread;
    for round in 0..4 {
        slots[team.thread].set((round * 1000 + team.thread) as u32);
        barrier(team);
        assert_eq!(slots[partner].get() as usize, round * 1000 + partner);
        barrier(team);
    }
}
