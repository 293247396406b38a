//! Which threads run a target region in each mode, and what they are told about their launch.

use gcnrt_device::{grid, wave};

use crate::support::audit::Items;
use crate::support::final_region;
use crate::support::omp::*;

unsafe extern "C" {
    safe fn __kmpc_get_hardware_thread_id_in_block() -> u32;
    safe fn __kmpc_get_hardware_num_threads_in_block() -> u32;
    safe fn __kmpc_get_hardware_num_blocks() -> u32;
    safe fn omp_get_team_num() -> u32;
    safe fn omp_get_num_teams() -> u32;
}

target!("kernel_spmd", SPMD, || {
    assert_eq!(__kmpc_is_spmd_exec_mode(), 1);
    assert_eq!(omp_get_thread_limit() as usize, grid::threads());
    let threads = Items::new(grid::thread() == 0, 0..grid::threads() as u64);
    threads.done(__kmpc_get_hardware_thread_id_in_block().into());
    in_either_mode();
});

target!("kernel_generic", GENERIC, || {
    assert_eq!(__kmpc_is_spmd_exec_mode(), 0);
    // The main thread is the first of the last wave, and a whole wave is set aside for it.
    assert_eq!(grid::thread(), (grid::threads() - 1) / wave::size() * wave::size());
    let workers = grid::threads().saturating_sub(wave::size());
    assert_eq!(omp_get_thread_limit() as usize, workers.max(1));
    in_either_mode();
});

fn in_either_mode() {
    assert_eq!(__kmpc_get_hardware_num_threads_in_block() as usize, grid::threads());
    assert_eq!((omp_get_thread_num(), omp_get_num_threads(), omp_get_level()), (0, 1, 0));
    final_region(|team| {
        assert_eq!(team.size, omp_get_thread_limit() as usize);
        let teams = __kmpc_get_hardware_num_blocks();
        assert_eq!(omp_get_num_teams(), teams);
        if team.thread == 0 {
            Items::new(grid::team() == 0, 0..teams.into()).done(omp_get_team_num().into());
        }
    });
}
