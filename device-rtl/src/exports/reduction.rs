//! Reductions. The `nvptx` in the names is history: every GPU uses them.

use super::Location;
use crate::reduction::{self, Buffer, CombineLanes, GatherWaves, List, Sharing, Transfer};
use crate::state::team::Context;
use crate::{fault, release};
use core::ffi::c_void;
use core::ptr;

export!(
    fn __kmpc_nvptx_parallel_reduce_nowait_v2(
        _: Location,
        _bytes: u64,
        list: List,
        combine: CombineLanes,
        gather: GatherWaves,
    ) -> i32 {
        // SAFETY: the compiler made the functions for the list.
        unsafe {
            reduction::over_threads(
                Context::UNKNOWN,
                list,
                combine,
                Some(|waves| gather(list, waves)),
            )
        }
        .into()
    }

    /// LLVM 22's.
    fn __kmpc_nvptx_teams_reduce_nowait_v2(
        _: Location,
        _fixed_buffer: *mut c_void,
        slots: u32,
        _bytes: u64,
        list: List,
        combine: CombineLanes,
        _: GatherWaves,
        store: Transfer,
        add_to_slot: Transfer,
        load: Transfer,
        add_to_list: Transfer,
    ) -> i32 {
        let buffer =
            Buffer { sharing: Some(Sharing { slots, add_to_slot }), store, load, add_to_list };
        // SAFETY: the compiler made the functions for the list, and a kernel has one `teams`.
        unsafe { reduction::over_teams(list, combine, buffer) }.into()
    }

    /// Compilers only pass the result on to the function above, which finds the buffer itself.
    fn __kmpc_reduction_get_fixed_buffer() -> *mut c_void {
        ptr::null_mut()
    }

    /// The same since LLVM 23.
    fn __kmpc_gpu_xteam_reduce_nowait(
        _: Location,
        list: List,
        combine: CombineLanes,
        _: GatherWaves,
        store: Transfer,
        load: Transfer,
        add_to_list: Transfer,
    ) -> i32 {
        if !release::current().has_slot_for_each_team {
            fault::fail("the kernel was compiled by a later LLVM than its libompdevice.a is for");
        }
        let buffer = Buffer { sharing: None, store, load, add_to_list };
        // SAFETY: the compiler made the functions for the list, and a kernel has one `teams`.
        unsafe { reduction::over_teams(list, combine, buffer) }.into()
    }

    fn __kmpc_shuffle_int32(value: u32, distance: i16, _wave_size: i16) -> u32 {
        reduction::fetch(value, distance)
    }

    fn __kmpc_shuffle_int64(value: u64, distance: i16, _wave_size: i16) -> u64 {
        let half = |shift: u32| u64::from(reduction::fetch((value >> shift) as u32, distance));
        half(32) << 32 | half(0)
    }
);
