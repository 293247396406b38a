//! Kernels, parallel regions, and what the optimiser needs to rewrite them.

use super::Location;
use crate::arch::call::Word;
use crate::arch::{grid, sync, wave};
use crate::kernel::{self, Role};
use crate::parallel::{self, Region};
use crate::state::launch::Mode;
use crate::state::team::{self, Context};
use crate::workers::{self, Wrapper};
use core::ffi::c_void;
use core::slice;
use gcnrt_abi::environment::{KernelEnvironment, LaunchEnvironment};

/// What `__kmpc_target_init` returns to the threads that run the target region.
const RUN_PROGRAM: i32 = -1;
/// The optimiser's worker loop is entered with a value below the workgroup's size less a wave, which
/// it then uses as the thread's [`Context`].
const RUN_WORKER_LOOP: i32 = Context::UNKNOWN.0;
/// Any other value ends the thread.
const EXIT: i32 = i32::MAX;

export!(
    fn __kmpc_target_init(environment: &KernelEnvironment, launch: *mut LaunchEnvironment) -> i32 {
        match kernel::start(environment, launch) {
            Role::Program => RUN_PROGRAM,
            Role::Worker if environment.uses_generic_state_machine == 0 => RUN_WORKER_LOOP,
            Role::Worker => {
                // SAFETY: the optimiser has not written a loop of its own.
                unsafe { workers::serve() };
                EXIT
            }
            Role::Idle => EXIT,
        }
    }

    fn __kmpc_target_deinit() {
        kernel::finish();
    }

    fn __kmpc_global_thread_num(_: Location) -> Context {
        Context::UNKNOWN
    }

    fn __kmpc_parallel_60(
        _: Location,
        context: Context,
        condition: i32,
        threads: i32,
        _proc_bind: i32,
        body: *const c_void,
        wrapper: Option<Wrapper>,
        captured: *const Word,
        count: usize,
        _strict: i32,
    ) {
        let (condition, threads) = (condition != 0, u32::try_from(threads).ok());
        // SAFETY: the compiler made the list and both functions for each other.
        unsafe {
            let captured = if count == 0 { &[] } else { slice::from_raw_parts(captured, count) };
            parallel::run(context, Region { body, wrapper, captured, condition, threads });
        }
    }

    /// flang's `proc_bind` clause. A device has no places to bind threads to.
    fn __kmpc_push_proc_bind(_: Location, _: Context, _policy: i32) {}

    fn __kmpc_begin_sharing_variables(list: &mut *mut Word, count: usize) {
        *list = workers::begin_sharing(count);
    }

    fn __kmpc_end_sharing_variables() {
        // SAFETY: the caller pairs this with the above, after the region's end.
        unsafe { workers::end_sharing() }
    }

    fn __kmpc_get_shared_variables(list: &mut *mut Word) {
        *list = workers::shared_arguments();
    }

    fn __kmpc_kernel_parallel(wrapper: &mut Option<Wrapper>) -> bool {
        let in_team;
        (*wrapper, in_team) = workers::receive();
        in_team
    }

    /// The next `__kmpc_kernel_parallel` replaces all that a region left in the thread.
    fn __kmpc_kernel_end_parallel() {}

    fn __kmpc_barrier_simple_generic(_: Location, _: Context) {
        sync::workgroup_barrier();
    }

    /// Follows each store of the sequential part in a kernel that was rewritten as SPMD.
    fn __kmpc_barrier_simple_spmd(_: Location, _: Context) {
        sync::aligned_barrier();
    }

    fn __kmpc_is_spmd_exec_mode() -> i8 {
        Mode::current().is_spmd().into()
    }

    fn __kmpc_parallel_level(_: Location, _: Context) -> i16 {
        team::level() as i16
    }

    fn __kmpc_get_hardware_thread_id_in_block() -> u32 {
        grid::thread()
    }

    fn __kmpc_get_hardware_num_threads_in_block() -> u32 {
        grid::threads()
    }

    fn __kmpc_get_hardware_num_blocks() -> u32 {
        grid::workgroups()
    }

    fn __kmpc_get_warp_size() -> u32 {
        wave::size()
    }
);
