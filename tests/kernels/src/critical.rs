//! One thread of the whole launch is in a `critical` region at a time.

use core::sync::atomic::AtomicU32;

use gcnrt_device::grid;

use crate::support::audit::Turnstile;
use crate::support::final_region;
use crate::support::omp::*;

type Name = [AtomicU32; 8];

unsafe extern "C" {
    safe fn __kmpc_critical(_: Location, id: i32, name: &Name);
    safe fn __kmpc_end_critical(_: Location, id: i32, name: &Name);
    safe fn __kmpc_warp_active_thread_mask() -> u64;
    safe fn __kmpc_syncwarp(lanes: u64);
}

target!("critical", || final_region(|team| {
    static NAME: Name = [const { AtomicU32::new(0) }; 8];
    static TURNSTILE: Turnstile = Turnstile::new();
    // clang lets the threads of a block in one by one.
    let lanes = __kmpc_warp_active_thread_mask();
    for turn in 0..grid::threads() {
        if turn == grid::thread() {
            __kmpc_critical(HERE, team.id, &NAME);
            TURNSTILE.pass(grid::teams() * team.size);
            __kmpc_end_critical(HERE, team.id, &NAME);
        }
        __kmpc_syncwarp(lanes);
    }
}));
