//! All that the runtime does only because of a compiler's fault.
//!
//! Each function is named for what it does, and says which erratum it is for; `gcnrt-errata` has the
//! list. Most errata are mended by the pass plugin. They are here only if no pass can tell what the
//! runtime needs, or so that the archive is right by itself, with stock clang.

use crate::arch::{grid, wave};
use crate::state::icv::Icvs;
use crate::state::launch::Mode;
use core::ffi::c_void;
use core::hint::select_unpredictable;

unsafe extern "C" {
    #[link_name = "__gcnrt_works_round.guarded-runtime"]
    safe static GUARDED_RUNTIME: bool;
    #[link_name = "__gcnrt_works_round.regions-in-tasks"]
    safe static REGIONS_IN_TASKS: bool;
    #[link_name = "__gcnrt_works_round.recursive-fork"]
    safe static RECURSIVE_FORK: bool;
    #[link_name = "__gcnrt_works_round.stale-select"]
    safe static STALE_SELECT: bool;
    safe fn __kmpc_kernel_prepare_parallel(unused: *const u8);
}

/// `guarded-runtime`: keeps a kernel whose sequential part gets here from being rewritten as SPMD. It
/// is no instruction.
///
/// The rewrite has every thread run that part, and leaves only its stores to thread 0. That breaks
/// any function in which a thread acts as itself: one that counts lanes, or names its caller.
#[inline(always)]
pub fn keep_generic_mode() {
    if GUARDED_RUNTIME {
        __kmpc_kernel_prepare_parallel(core::ptr::null());
    }
}

/// Whether an outermost region must do with the thread that opens it.
///
/// `regions-in-tasks`: the workers may have been sent home. `flang-sequential-part`, without the plugin: flang
/// writes no wrapper for them, and they could not reach the variables on the main thread's stack.
#[inline(always)]
pub fn region_lacks_workers(icvs: Icvs, mode: Mode, has_wrapper: bool) -> bool {
    REGIONS_IN_TASKS && icvs.explicit() || !has_wrapper && mode.has_sequential_part()
}

/// `flang-sequential-part`, without the plugin: whether this thread runs the body of flang's `distribute`. flang calls some
/// such kernels SPMD, but guards none of the body's stores, so the other threads go on to the end.
#[inline(always)]
pub fn runs_flangs_sequential_part() -> bool {
    !Mode::current().is_spmd() || grid::thread() == 0
}

/// `recursive-fork`: returns `region`. If regions may nest, the OpenMP optimiser cannot tell that it
/// does, but the passes after it can: they know the wave size, and so that the offset is zero.
///
/// The optimiser would replace the fork's call with a direct one for each region of the program.
#[inline(always)]
pub fn hide_region(region: *const c_void, may_nest: bool) -> *const c_void {
    let zero = core::arch::amdgpu::wavefrontsize() as usize % 32;
    region.wrapping_byte_add(usize::from(RECURSIVE_FORK & may_nest) * zero)
}

/// `lastprivate`, without the plugin: whether this thread's copy of the team's variable got the value
/// of the chunk's iteration `place`. The answer is that for clang's default schedule.
#[inline(always)]
pub fn holds_last_value(place: u64) -> bool {
    Mode::current().has_sequential_part()
        || place % u64::from(grid::threads()) == u64::from(grid::thread())
}

/// `reversed-taskloop`, without the plugin: whether `count` is what clang makes of an empty loop with
/// an unsigned 32-bit counter. Its task knows better.
pub fn looks_like_empty_loop(count: u64) -> bool {
    count == 1 << 32
}

/// `stale-select`, without the plugin: a value that all lanes share, in a scalar register.
#[inline(always)]
pub fn in_scalar_register(value: u32) -> u32 {
    if STALE_SELECT { wave::first(value) } else { value }
}

/// `hoisted-phi`, without the plugin: chooses without a branch.
#[inline(always)]
pub fn choose<T>(condition: bool, yes: T, no: T) -> T {
    select_unpredictable(condition, yes, no)
}

/// `flang-critical`, without the plugin: whether the lanes that wait for a `critical` region would
/// wait for each other. clang lets one in at a time.
#[inline(always)]
pub fn lanes_entered_together() -> bool {
    wave::active().count_ones() > 1
}
