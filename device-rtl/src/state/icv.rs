//! The internal control variables that OpenMP gives each task its own copy of.
//!
//! A thread runs one task at a time, and finishes an inner one before it goes on with the outer.
//! So each thread has one word for the current task's values, and whoever starts a task keeps the
//! outer task's word in a local variable. Nothing is allocated.

use super::Hint;
use crate::arch::grid::{self, MAX_THREADS};
use crate::arch::lds;
use crate::{config, debug, errata};
use core::cell::Cell;

lds::variables! {
    /// Each thread's current values.
    icvs: [Cell<Icvs>; MAX_THREADS] = "gcnrt.per_thread.icvs";
    /// Guards `icvs`.
    icvs_changed: Hint;
}

bitfield::bitfield! {
    /// A task's control variables. Zero is each one's initial value.
    #[repr(transparent)]
    #[derive(Clone, Copy, Default)]
    pub struct Icvs(u64);
    /// The chunk size for `schedule(runtime)`, or 0 for the kind's default.
    pub u32, chunk, set_chunk: 30, 0;
    /// Whether that schedule has the `monotonic` modifier.
    pub monotonic, set_monotonic: 31;
    /// Its kind: an `omp_sched_t`, less one.
    pub u32, schedule, set_schedule: 33, 32;
    /// The threads that a region asks for, or 0 for all.
    pub u32, threads, set_threads: 44, 34;
    /// Whether the most active levels are 0 and not 1.
    pub serial, set_serial: 45;
    /// Whether this is an explicit task.
    pub explicit, set_explicit: 46;
    /// Whether this is a final task.
    pub is_final, set_final: 47;
    /// The default allocator.
    pub u8, allocator, set_allocator: 55, 48;
    /// The default device, less this device's number.
    pub i8, device, set_device: 63, 56;
}

impl Icvs {
    /// What the implicit tasks of a parallel region inherit from the task that opens it.
    pub fn for_region(mut self) -> Self {
        self.set_explicit(false);
        self.set_final(false);
        self
    }
}

/// Called by the initial thread as the kernel starts.
#[inline(always)]
pub fn start() {
    icvs_changed().start(false);
}

/// The values of the task that `thread` is running.
#[inline(always)]
pub fn of(thread: u32) -> Icvs {
    if config::assume_no_thread_state() || !icvs_changed().is_raised() {
        return Icvs::default();
    }
    icvs()[thread as usize % MAX_THREADS].get()
}

/// The current task's values.
#[inline(always)]
pub fn get() -> Icvs {
    of(grid::thread())
}

/// Switches to a task whose values were all read from this module, or are the initial ones.
#[inline(always)]
pub fn adopt(values: Icvs) {
    icvs()[grid::thread() as usize].set(values);
}

/// Changes the current task's values.
#[inline(always)]
pub fn update(change: impl FnOnce(&mut Icvs)) {
    debug::check(
        || !config::assume_no_thread_state(),
        "a task or an ICV is used, against -fopenmp-assume-no-thread-state",
    );
    errata::keep_generic_mode();
    let mut values = get();
    change(&mut values);
    icvs_changed().raise();
    adopt(values);
}
