//! The debug kind is the compile-time flag AND the environment's field. The kernel breaks a
//! contract that only an assertion notices, and with tracing on, announces its calls.
// @args --threads 1
// @variant both
// @flags __omp_rtl_debug_kind=3
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=3
// @exit 1
// @stderr team 0, thread 0: omp_set_lock
// @stderr a lock was destroyed while it was set
// @variant off-at-run-time
// @flags __omp_rtl_debug_kind=3
// @variant off-at-compile-time
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=3
// @variant only-tracing
// @flags __omp_rtl_debug_kind=3
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=2
// @stderr team 0, thread 0: omp_destroy_lock

use crate::support::audit;
use crate::support::omp::*;

target!("debug_spmd", SPMD, || {
    static LOCK: Lock = Lock::new(0);
    omp_init_lock(&LOCK);
    omp_set_lock(&LOCK);
    omp_destroy_lock(&LOCK);
    audit::passed(1);
});
