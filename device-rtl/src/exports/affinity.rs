//! Thread affinity. A device has no places, and its threads are bound to none.
//!
//! `omp.h` renames the four routines that take a format from `omp_` to `ompc_`.

use crate::affinity::current;
use core::ffi::{CStr, c_char};

export!(
    fn ompc_set_affinity_format(format: *const c_char) {
        // SAFETY: OpenMP requires a C string.
        current::set_format(unsafe { CStr::from_ptr(format) });
    }

    fn ompc_get_affinity_format(buffer: *mut u8, size: usize) -> usize {
        // SAFETY: OpenMP requires a buffer of that size.
        unsafe { current::copy_format(buffer, size) }
    }

    fn ompc_capture_affinity(buffer: *mut u8, size: usize, format: *const c_char) -> usize {
        // SAFETY: OpenMP requires a buffer of that size, and a C string or null.
        unsafe { current::capture(buffer, size, format) }
    }

    fn ompc_display_affinity(format: *const c_char) {
        // SAFETY: OpenMP requires a C string or null.
        unsafe { current::display(format) }
    }

    fn omp_get_proc_bind() -> i32 {
        0
    }

    fn omp_get_num_places() -> i32 {
        0
    }

    fn omp_get_place_num_procs(_place: i32) -> i32 {
        0
    }

    fn omp_get_place_proc_ids(_place: i32, _ids: *mut i32) {}

    fn omp_get_place_num() -> i32 {
        -1
    }

    fn omp_get_partition_num_places() -> i32 {
        0
    }

    fn omp_get_partition_place_nums(_places: *mut i32) {}
);
