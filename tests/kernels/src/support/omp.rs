//! The entry points that several cases call.

use core::ffi::c_void;

use gcnrt_abi::environment::{KernelEnvironment, LaunchEnvironment};

/// A source location.
#[repr(transparent)]
pub struct Location(*const c_void);

/// The runtime reads no location.
pub const HERE: Location = Location(core::ptr::null());

/// What `__kmpc_target_init` returns to a thread that is to run the target region.
pub const RUN_PROGRAM: i32 = -1;

/// An `omp_lock_t` or `omp_nest_lock_t`.
pub type Lock = core::sync::atomic::AtomicU64;

/// The codes of schedules.
pub mod schedule {
    pub const STATIC_CHUNKED: i32 = 33;
    pub const STATIC: i32 = 34;
    pub const DYNAMIC: i32 = 35;
    pub const GUIDED: i32 = 36;
    pub const RUNTIME: i32 = 37;
    pub const AUTO: i32 = 38;
    pub const ORDERED_DYNAMIC: i32 = 67;
    pub const DISTRIBUTE_CHUNKED: i32 = 91;
    pub const DISTRIBUTE: i32 = 92;
}

unsafe extern "C" {
    pub fn __kmpc_target_init(kernel: &KernelEnvironment, launch: *mut LaunchEnvironment) -> i32;
    pub fn __kmpc_target_deinit();
    pub safe fn __kmpc_global_thread_num(_: Location) -> i32;
    pub safe fn __kmpc_is_spmd_exec_mode() -> i8;
    pub safe fn __kmpc_barrier(_: Location, id: i32);

    pub safe fn omp_get_thread_num() -> i32;
    pub safe fn omp_get_num_threads() -> i32;
    pub safe fn omp_get_thread_limit() -> i32;
    pub safe fn omp_get_level() -> i32;
    pub safe fn omp_set_schedule(kind: i32, chunk: i32);

    pub safe fn omp_init_lock(lock: &Lock);
    pub safe fn omp_set_lock(lock: &Lock);
    pub safe fn omp_destroy_lock(lock: &Lock);

    pub safe fn malloc(bytes: usize) -> *mut u8;
    pub fn free(block: *mut u8);
}
