//! Barriers, regions for one thread, locks and cancellation.

use super::Location;
use crate::arch::call::Word;
use crate::arch::{sync, wave};
use crate::lock::Lock;
use crate::state::team::Context;
use crate::workshare::copyprivate::{self, Assign};
use crate::{barrier, critical};
use core::slice;
use core::sync::atomic::AtomicU32;

export!(
    fn __kmpc_barrier(_: Location, context: Context) {
        barrier::wait(context);
    }

    fn __kmpc_flush(_: Location) {
        sync::flush_device();
    }

    fn __kmpc_warp_active_thread_mask() -> u64 {
        wave::active()
    }

    fn __kmpc_syncwarp(_lanes: u64) {
        sync::wave_barrier();
    }

    /// Any one thread may run a `single` region, and choosing the first takes no state.
    fn __kmpc_single(_: Location, context: Context) -> i32 {
        (context.team().thread == 0).into()
    }

    fn __kmpc_master(_: Location, context: Context) -> i32 {
        (context.team().thread == 0).into()
    }

    fn __kmpc_masked(_: Location, context: Context, filter: u32) -> i32 {
        (context.team().thread == filter).into()
    }

    fn __kmpc_end_single(_: Location, _: Context) {}
    fn __kmpc_end_master(_: Location, _: Context) {}
    fn __kmpc_end_masked(_: Location, _: Context) {}

    fn __kmpc_copyprivate(
        _: Location,
        context: Context,
        list_bytes: usize,
        list: *const Word,
        assign: Assign,
        is_source: i32,
    ) {
        // SAFETY: the compiler made the list and the function for each other.
        unsafe {
            if list_bytes == 0 {
                return copyprivate::assign_variable(
                    context,
                    list.cast_mut(),
                    assign,
                    is_source != 0,
                );
            }
            let list = slice::from_raw_parts(list, list_bytes / size_of::<Word>());
            copyprivate::assign_from_source(context, list, assign, is_source != 0);
        }
    }

    fn __kmpc_critical(_: Location, _: Context, name: &AtomicU32) {
        critical::enter(name);
    }

    fn __kmpc_critical_with_hint(_: Location, _: Context, name: &AtomicU32, _hint: i32) {
        critical::enter(name);
    }

    fn __kmpc_end_critical(_: Location, _: Context, name: &AtomicU32) {
        critical::leave(name);
    }

    // Nothing carries `OMP_CANCELLATION` to the device, so cancellation is off: none takes effect.
    fn __kmpc_cancel(_: Location, _: Context, _construct: i32) -> i32 {
        0
    }

    fn __kmpc_cancellationpoint(_: Location, _: Context, _construct: i32) -> i32 {
        0
    }

    fn __kmpc_cancel_barrier(_: Location, context: Context) -> i32 {
        barrier::wait(context);
        0
    }
);

macro_rules! locks {
    (
        nestable: $nestable:literal,
        $init:ident $init_with_hint:ident $destroy:ident $set:ident $test:ident $unset:ident
    ) => {
        export!(
            fn $init(lock: &Lock) {
                lock.init();
            }

            fn $init_with_hint(lock: &Lock, _hint: i32) {
                lock.init();
            }

            fn $destroy(lock: &Lock) {
                lock.destroy();
            }

            fn $set(lock: &Lock) {
                lock.set($nestable);
            }

            fn $test(lock: &Lock) -> u32 {
                lock.test($nestable)
            }

            fn $unset(lock: &Lock) {
                lock.unset();
            }
        );
    };
}

locks!(nestable: false, omp_init_lock omp_init_lock_with_hint omp_destroy_lock
    omp_set_lock omp_test_lock omp_unset_lock);
locks!(nestable: true, omp_init_nest_lock omp_init_nest_lock_with_hint omp_destroy_nest_lock
    omp_set_nest_lock omp_test_nest_lock omp_unset_nest_lock);
