//! A sum of one `u64`, over each team and then over the teams, with the functions that clang emits.

use core::ffi::c_void;

use gcnrt_device::{grid, shared, wave};

use crate::support::audit::Items;
use crate::support::omp::*;
use crate::support::{final_region, parallel};

/// A thread's list of pointers to its private copies.
type List<'a> = &'a mut &'a mut u64;
type Transfer = unsafe extern "C" fn(buffer: *mut u64, slot: u32, List);

unsafe extern "C" {
    safe fn __kmpc_shuffle_int64(value: u64, distance: i16, wave_size: i16) -> u64;
    safe fn __kmpc_reduction_get_fixed_buffer() -> *mut c_void;
    fn __kmpc_nvptx_parallel_reduce_nowait_v2(
        _: Location,
        bytes: u64,
        list: List,
        combine: extern "C" fn(List, i16, i16, i16),
        gather: extern "C" fn(List, u32),
    ) -> i32;
    fn __kmpc_nvptx_teams_reduce_nowait_v2(
        _: Location,
        buffer: *mut c_void,
        slots: u32,
        bytes: u64,
        list: List,
        combine: extern "C" fn(List, i16, i16, i16),
        gather: extern "C" fn(List, u32),
        store: Transfer,
        add_to_slot: Transfer,
        load: Transfer,
        add_to_list: Transfer,
    ) -> i32;
}

extern "C" fn combine(list: List, lane: i16, distance: i16, variant: i16) {
    let remote = __kmpc_shuffle_int64(**list, distance, wave::size() as i16);
    match variant {
        0 => **list += remote,
        1 if lane < distance => **list += remote,
        1 => **list = remote,
        _ if lane % 2 == 0 && distance > 0 => **list += remote,
        _ => {}
    }
}

extern "C" fn gather(list: List, waves: u32) {
    let (medium, id) = (shared![u64; 32], __kmpc_global_thread_num(HERE));
    __kmpc_barrier(HERE, id);
    if wave::lane() == 0 {
        medium[grid::thread() / wave::size()].set(**list);
    }
    __kmpc_barrier(HERE, id);
    if grid::thread() < waves as usize {
        **list = medium[grid::thread()].get();
    }
}

macro_rules! transfer {
    (|$slot:ident, $own:ident| $statement:expr) => {{
        unsafe extern "C" fn transfer(buffer: *mut u64, slot: u32, list: List) {
            let ($slot, $own) = (unsafe { &mut *buffer.add(slot as usize) }, &mut **list);
            $statement
        }
        transfer
    }};
}

/// What thread or team `n` adds. It has both halves set, since they travel apart.
fn term(n: usize) -> u64 {
    (n * n + 1) as u64 * 0x1_0000_0003
}

target!("reduction", || {
    parallel(|team| {
        let (mut sum, result) = (term(team.thread), Items::new(team.thread == 0, 0..1));
        let list = &mut &mut sum;
        if unsafe { __kmpc_nvptx_parallel_reduce_nowait_v2(HERE, 8, list, combine, gather) } == 1 {
            assert_eq!(sum, (0..team.size).map(term).sum());
            result.done(0);
        }
    });

    let mut sum = term(grid::team());
    let has_result = unsafe {
        __kmpc_nvptx_teams_reduce_nowait_v2(
            HERE,
            __kmpc_reduction_get_fixed_buffer(),
            2,
            8,
            &mut &mut sum,
            combine,
            gather,
            transfer!(|slot, own| *slot = *own),
            transfer!(|slot, own| *slot += *own),
            transfer!(|slot, own| *own = *slot),
            transfer!(|slot, own| *own += *slot),
        )
    };
    let is_initial = __kmpc_is_spmd_exec_mode() == 0 || grid::thread() == 0;
    let result = Items::new(is_initial && grid::team() == 0, 0..1);
    if has_result == 1 {
        assert_eq!(sum, (0..grid::teams()).map(term).sum());
        result.done(0);
    }
    final_region(|_| {});
});
