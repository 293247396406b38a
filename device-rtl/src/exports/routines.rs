//! The `omp_*` routines that ask about the team and the device, or set control variables.

use super::Location;
use crate::arch::{grid, sync, wave};
use crate::report::{self, Part};
use crate::state::team::{self, Context, Team};
use crate::state::{icv, launch};
use crate::workshare::schedule;
use crate::{config, fault};
use core::ffi::{CStr, c_char};
use core::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// `omp_invalid_device`
const INVALID_DEVICE: i32 = -2;

/// The device's own two variables. Teams are made by the host, so nothing else reads them.
static MAX_TEAMS: AtomicI32 = AtomicI32::new(0);
static TEAMS_THREAD_LIMIT: AtomicI32 = AtomicI32::new(0);

export!(
    fn omp_get_thread_num() -> u32 {
        Context::UNKNOWN.team().thread
    }

    fn omp_get_num_threads() -> u32 {
        Context::UNKNOWN.team().size
    }

    fn omp_get_thread_limit() -> u32 {
        launch::thread_limit()
    }

    fn omp_get_team_num() -> u32 {
        grid::workgroup()
    }

    fn omp_get_num_teams() -> u32 {
        grid::workgroups()
    }

    fn omp_get_level() -> u32 {
        team::level()
    }

    fn omp_get_active_level() -> u32 {
        (team::outer_size() > 1).into()
    }

    fn omp_in_parallel() -> u32 {
        (team::outer_size() > 1).into()
    }

    fn omp_get_ancestor_thread_num(level: i32) -> i32 {
        Team::at_level(level).map_or(-1, |team| team.thread as i32)
    }

    fn omp_get_team_size(level: i32) -> i32 {
        Team::at_level(level).map_or(-1, |team| team.size as i32)
    }

    fn omp_set_num_threads(threads: i32) {
        icv::update(|icvs| icvs.set_threads(threads.clamp(1, grid::MAX_THREADS as i32) as u32));
    }

    fn omp_get_max_threads() -> u32 {
        match icv::get().threads() {
            0 => launch::thread_limit(),
            threads => threads,
        }
    }

    fn omp_set_schedule(kind: u32, chunk: i32) {
        schedule::set_runtime(kind, chunk);
    }

    fn omp_get_schedule(kind: &mut u32, chunk: &mut u32) {
        (*kind, *chunk) = schedule::runtime();
    }

    fn omp_get_supported_active_levels() -> i32 {
        1
    }

    fn omp_set_max_active_levels(levels: i32) {
        if levels >= 0 {
            icv::update(|icvs| icvs.set_serial(levels == 0));
        }
    }

    fn omp_get_max_active_levels() -> i32 {
        (!icv::get().serial()).into()
    }

    /// On means as many active levels as are supported, and off means at most one.
    fn omp_set_nested(on: i32) {
        if on != 0 {
            icv::update(|icvs| icvs.set_serial(false));
        }
    }

    fn omp_get_nested() -> i32 {
        0
    }

    /// OpenMP lets a runtime that never adjusts its teams ignore this.
    fn omp_set_dynamic(_on: i32) {}

    fn omp_get_dynamic() -> i32 {
        0
    }

    fn omp_get_cancellation() -> i32 {
        0
    }

    fn omp_in_final() -> i32 {
        icv::get().is_final().into()
    }

    fn omp_in_explicit_task() -> i32 {
        icv::get().explicit().into()
    }

    fn omp_get_max_task_priority() -> i32 {
        0
    }

    fn omp_set_num_teams(teams: i32) {
        MAX_TEAMS.store(teams.max(0), Relaxed);
    }

    fn omp_get_max_teams() -> i32 {
        MAX_TEAMS.load(Relaxed)
    }

    fn omp_set_teams_thread_limit(threads: i32) {
        TEAMS_THREAD_LIMIT.store(threads.max(0), Relaxed);
    }

    fn omp_get_teams_thread_limit() -> i32 {
        TEAMS_THREAD_LIMIT.load(Relaxed)
    }

    fn omp_is_initial_device() -> i32 {
        0
    }

    fn omp_get_num_devices() -> u32 {
        config::device_count()
    }

    fn omp_get_initial_device() -> u32 {
        config::device_count()
    }

    fn omp_get_device_num() -> u32 {
        config::device_number()
    }

    /// Only the host knows the devices' identifiers. LLVM's runtime gives the same two answers.
    fn omp_get_uid_from_device(_device: i32) -> *const c_char {
        core::ptr::null()
    }

    fn omp_get_device_from_uid(_uid: *const c_char) -> i32 {
        INVALID_DEVICE
    }

    fn omp_set_default_device(device: i32) {
        let Ok(offset) = device.wrapping_sub(config::device_number() as i32).try_into() else {
            fault::fail("a default device's number may be at most 127 from this device's");
        };
        icv::update(|icvs| icvs.set_device(offset));
    }

    fn omp_get_default_device() -> i32 {
        config::device_number() as i32 + i32::from(icv::get().device())
    }

    fn omp_get_num_procs() -> u32 {
        (config::hardware_parallelism() as u32 * wave::size()).max(1)
    }

    fn omp_get_wtick() -> f64 {
        1.0 / config::clock_frequency() as f64
    }

    fn omp_get_wtime() -> f64 {
        sync::steady_clock() as f64 / config::clock_frequency() as f64
    }

    /// Turns the host's address of a `declare target indirect` function into the device's. Any
    /// other address is returned as it is.
    fn __llvm_omp_indirect_call_lookup(function: *const u8) -> *const u8 {
        config::device_function(function).unwrap_or(function)
    }

    /// `#pragma omp error at(execution)`
    fn __kmpc_error(_: Location, severity: i32, message: *const c_char) {
        let message = if message.is_null() { c"an error directive".as_ptr() } else { message };
        // SAFETY: the compiler passes a C string, or null if there is no `message` clause.
        let text = Part::Bytes(unsafe { CStr::from_ptr(message) }.to_bytes());
        if severity != super::WARNING {
            report::fatal(&[Part::Text("error: "), text]);
        }
        report::say(&[Part::Text("gcnrt: warning: "), text, Part::Text("\n")]);
    }
);
