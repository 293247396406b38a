//! What a compiler emits around a target region and a parallel region.

use core::ffi::c_void;

use gcnrt_abi::environment::KernelEnvironment;
use gcnrt_device::grid;

use super::audit;
use super::omp::*;

/// Defines an OpenMP kernel. `$start` gets what `__kmpc_target_init` returned.
macro_rules! openmp_kernel {
    ($name:expr, $environment:expr, $start:expr) => {
        #[cfg_attr(not(target_arch = "amdgpu"), allow(dead_code))]
        const _: () = {
            use gcnrt_abi::environment::{KernelEnvironment, LaunchEnvironment};

            #[unsafe(export_name = concat!($name, "_kernel_environment"))]
            static ENVIRONMENT: KernelEnvironment = $environment;

            fn run(launch: *mut LaunchEnvironment) {
                $start(unsafe { $crate::support::omp::__kmpc_target_init(&ENVIRONMENT, launch) })
            }

            #[cfg(target_arch = "amdgpu")]
            #[unsafe(export_name = $name)]
            extern "gpu-kernel" fn entry(launch: *mut LaunchEnvironment) {
                run(launch)
            }
        };
    };
}

/// Defines a kernel of each mode whose target region is `$region`.
macro_rules! target {
    ($name:literal, $region:expr) => {
        const REGION: fn() = $region;
        target!(concat!($name, "_spmd"), SPMD, REGION);
        target!(concat!($name, "_generic"), GENERIC, REGION);
    };
    ($name:expr, $mode:ident, $region:expr) => {
        openmp_kernel!(
            $name,
            $crate::support::environment(gcnrt_abi::environment::execution_mode::$mode),
            |role| if role == $crate::support::omp::RUN_PROGRAM {
                $region();
                unsafe { $crate::support::omp::__kmpc_target_deinit() }
            }
        );
    };
}

/// The environment of a kernel that the optimiser has not looked at. Its reduction buffer has two
/// slots of 8 bytes, so that three teams crowd it.
pub const fn environment(execution_mode: u8) -> KernelEnvironment {
    KernelEnvironment {
        uses_generic_state_machine: 1,
        may_nest_parallelism: 1,
        execution_mode,
        min_threads: 1,
        max_threads: 1024,
        min_teams: -1,
        max_teams: -1,
        reduction_slot_bytes: 8,
        reduction_slots: 2,
        location: 0,
        dynamic_environment: 0,
    }
}

/// A thread's view of its parallel region.
#[derive(Clone, Copy)]
pub struct Team {
    /// The global thread number, which goes back to the runtime with most calls.
    pub id: i32,
    pub thread: usize,
    pub size: usize,
}

impl Team {
    pub fn barrier(self) {
        __kmpc_barrier(HERE, self.id);
    }

    /// Runs `work` in the first thread, between two barriers.
    pub fn alone(self, work: impl FnOnce()) {
        self.barrier();
        if self.thread == 0 {
            work();
        }
        self.barrier();
    }
}

/// A captured variable.
type Word = *const c_void;

unsafe extern "C" {
    fn __kmpc_parallel_60(
        _: Location,
        id: i32,
        condition: i32,
        threads: i32,
        proc_bind: i32,
        body: *const c_void,
        wrapper: unsafe extern "C" fn(u16, i32),
        captured: *const Word,
        count: usize,
        strict: i32,
    );
    safe fn __kmpc_get_shared_variables(list: &mut *const Word);
}

/// The clauses of a parallel region.
#[derive(Clone, Copy)]
pub struct Region {
    pub condition: bool,
    pub threads: i32,
}

impl Region {
    pub const PLAIN: Self = Self { condition: true, threads: -1 };

    /// Runs `body` in each thread of a new team. It gets `value` as a captured variable, and may
    /// capture nothing else, since a worker cannot read the main thread's stack.
    pub fn run<F: Fn(Team, usize)>(self, value: usize, body: F) {
        const { assert!(size_of::<F>() == 0) };

        // One copy serves both modes, which keeps the link short.
        #[inline(never)]
        #[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:noinline"))]
        extern "C" fn outlined<F: Fn(Team, usize)>(id: &i32, _: &i32, body: &F, value: Word) {
            let (thread, size) = (omp_get_thread_num() as usize, omp_get_num_threads() as usize);
            body(Team { id: *id, thread, size }, value.addr());
        }

        unsafe extern "C" fn wrapper<F: Fn(Team, usize)>(_level: u16, id: i32) {
            let mut list = core::ptr::null();
            __kmpc_get_shared_variables(&mut list);
            unsafe { outlined::<F>(&id, &0, &*(*list).cast(), *list.add(1)) };
        }

        let captured = [(&raw const body).cast(), core::ptr::without_provenance(value)];
        let (id, condition) = (__kmpc_global_thread_num(HERE), self.condition.into());
        let (body, list) = (outlined::<F> as *const c_void, captured.as_ptr());
        unsafe {
            __kmpc_parallel_60(
                HERE,
                id,
                condition,
                self.threads,
                -1,
                body,
                wrapper::<F>,
                list,
                2,
                0,
            );
        }
    }
}

/// `#pragma omp parallel`
pub fn parallel(body: impl Fn(Team)) {
    Region::PLAIN.run(0, move |team, _| body(team));
}

/// The kernel's last parallel region, whose threads report that they have passed.
pub fn final_region(body: impl Fn(Team)) {
    parallel(move |team| {
        body(team);
        audit::passed(grid::teams() * team.size);
    });
}
