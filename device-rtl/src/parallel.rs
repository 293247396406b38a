//! Parallel regions.
//!
//! **Contract.** The compiler outlines a region into a function, and calls [`run`] with it:
//!
//! - outside every region in SPMD mode, from all of the workgroup's threads at once;
//! - outside every region in generic mode, from the main thread;
//! - inside a region, from any of its threads. The inner region gets that one thread.
//!
//! When `run` returns, the caller may rely on all that the region did.

use crate::arch::call::{self, Word};
use crate::arch::{grid, sync};
use crate::state::icv::{self, Icvs};
use crate::state::launch::{self, Mode};
use crate::state::team::{self, Context};
use crate::{barrier, errata, workers};
use core::ffi::c_void;

/// A parallel region, as the compiler describes it.
pub struct Region<'a> {
    /// The outlined function. It takes pointers to a [`Context`] and to a zero, then `captured`.
    pub body: *const c_void,
    /// The same for generic mode's workers. flang makes none.
    pub wrapper: Option<workers::Wrapper>,
    /// The captured variables.
    pub captured: &'a [Word],
    /// The `if` clause.
    pub condition: bool,
    /// The `num_threads` clause.
    pub threads: Option<u32>,
}

/// The threads that an outermost region asks for, if it does not simply take all there are.
#[inline(always)]
fn requested(condition: bool, threads: Option<u32>, has_wrapper: bool, icvs: Icvs) -> Option<u32> {
    if !condition
        || icvs.serial()
        || errata::region_lacks_workers(icvs, Mode::current(), has_wrapper)
    {
        return Some(1);
    }
    threads.or(Some(icvs.threads())).filter(|&threads| threads != 0)
}

/// How many threads a region with `num_threads(threads)` would get.
#[inline(always)]
pub fn size_for(caller: Context, threads: u32) -> u32 {
    let asked = requested(true, Some(threads), true, icv::get());
    if caller.is_in_region() { 1 } else { asked.unwrap_or(threads).min(launch::thread_limit()) }
}

/// Runs a parallel region.
///
/// # Safety
///
/// `region`'s functions must take its captured variables.
#[inline(always)]
pub unsafe fn run(caller: Context, region: Region) {
    let icvs = icv::get();
    let (mode, nested) = (Mode::current(), caller.is_in_region());
    let requested = requested(region.condition, region.threads, region.wrapper.is_some(), icvs);
    let size = requested.map_or(launch::thread_limit(), |asked| asked.min(launch::thread_limit()));
    let forks_block = !nested && mode.is_spmd();
    let narrow = forks_block && requested.is_some();

    let context = if nested {
        team::descend();
        &Context::ALONE
    } else if forks_block {
        fork_block(mode, size, narrow)
    } else if let (Some(wrapper), 2..) = (region.wrapper, size) {
        return workers::fork(wrapper, size, region.captured);
    } else {
        team::set_outer_size(1);
        &Context::ALONE
    };

    // All cases share one call, so that the body is inlined once.
    if !narrow || grid::thread() < size {
        icv::adopt(icvs.for_region());
        let body = errata::hide_region(region.body, team::regions_may_nest());
        let (first, second): (*const Context, *const i32) = (context, &0);
        // SAFETY: the caller vouches for the signature, and a region only reads those two.
        unsafe { call::spread(body, first as Word, second as Word, region.captured) };
        icv::adopt(icvs);
    }

    if nested {
        return team::ascend();
    }
    if forks_block && (mode.has_sequential_part() || narrow) {
        // What follows must see the region's writes, and threads that were left out must not
        // reach another barrier while it runs.
        sync::aligned_barrier();
    } else {
        // Each wave goes on to its next chunk by itself. But its lanes share the state below, so
        // one that is done early must not get there first.
        sync::rejoin_lanes();
    }
    team::set_outer_size(0);
}

/// Starts an outermost region in SPMD mode.
#[inline(always)]
fn fork_block(mode: Mode, size: u32, may_be_narrow: bool) -> &'static Context {
    if mode.has_sequential_part() {
        // Every wave runs the sequential part, and a slow one must not read what the region writes.
        sync::aligned_barrier();
    }
    team::set_outer_size(size);
    if !may_be_narrow {
        return &Context::WHOLE_WORKGROUP;
    }
    barrier::expect_narrow_team();
    &Context::UNKNOWN
}
