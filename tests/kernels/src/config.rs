//! Each field of the device environment, as the loader patched it on each of three devices.
// @run --devices 3 --compute-units 5
// @env LIBOMPTARGET_DEVICE_RTL_DEBUG=2 LIBOMPTARGET_SHARED_MEMORY_SIZE=768
// @variant device-0
// @args --device 0 u32:0
// @variant device-1
// @args --device 1 u32:1
// @variant device-2
// @args --device 2 u32:2

use gcnrt_abi::environment::DeviceEnvironment;
use gcnrt_device::{grid, kernel, wave};

use crate::support::audit;

unsafe extern "C" {
    safe static __omp_rtl_device_environment: DeviceEnvironment;
    safe fn omp_get_num_devices() -> u32;
    safe fn omp_get_initial_device() -> u32;
    safe fn omp_get_device_num() -> u32;
    safe fn omp_get_num_procs() -> u32;
    safe fn omp_get_wtick() -> f64;
    safe fn __llvm_omp_indirect_call_lookup(function: usize) -> usize;
}

/// The simulator's clock, in ticks per second.
const FREQUENCY: u64 = 100_000_000;

#[kernel]
fn config(device: u32) {
    assert_eq!((omp_get_num_devices(), omp_get_initial_device()), (3, 3));
    assert_eq!(omp_get_device_num(), device);
    assert!(omp_get_wtick() == 1.0 / FREQUENCY as f64);
    // This loader has no host functions, so its table is empty.
    assert_eq!(__llvm_omp_indirect_call_lookup(0x1234), 0x1234);

    let environment = &__omp_rtl_device_environment;
    let waves = environment.hardware_parallelism;
    assert!([5 * 32, 5 * 40].contains(&waves), "{waves} waves on five compute units");
    assert_eq!(omp_get_num_procs() as usize, waves as usize * wave::size());
    // No export shows these as they were written. `debug.rs` has the debug kind's effect.
    assert_eq!((environment.debug_kind, environment.dynamic_lds_bytes), (2, 768));
    assert_eq!((environment.indirect_call_table, environment.indirect_call_count), (0, 0));
    audit::passed(grid::global_threads());
}
