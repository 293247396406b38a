//! Generic mode with the workers' loop in the kernel, as the optimiser writes it.

use gcnrt_abi::environment::{KernelEnvironment, execution_mode};
use gcnrt_device::{grid, wave};

use crate::support::audit::Items;
use crate::support::omp::*;
use crate::support::{Region, environment, final_region};

type Wrapper = unsafe extern "C" fn(level: u16, id: i32);

unsafe extern "C" {
    safe fn __kmpc_barrier_simple_generic(_: Location, id: i32);
    safe fn __kmpc_kernel_parallel(wrapper: &mut Option<Wrapper>) -> bool;
    safe fn __kmpc_kernel_end_parallel();
}

const OWN_LOOP: KernelEnvironment =
    KernelEnvironment { uses_generic_state_machine: 0, ..environment(execution_mode::GENERIC) };

openmp_kernel!("workers_generic", OWN_LOOP, |role| {
    if role == RUN_PROGRAM {
        main_thread();
        unsafe { __kmpc_target_deinit() };
    } else if role < grid::threads() as i32 - wave::size() as i32 {
        worker(role);
    }
});

/// The `num_threads` of each region.
const REQUESTS: [usize; 5] = [2, 1, 1000, 33, 65];

fn main_thread() {
    for request in REQUESTS {
        Region { threads: request as i32, ..Region::PLAIN }.run(request, |team, request| {
            assert_eq!(team.size, request.min(omp_get_thread_limit() as usize));
            Items::new(team.thread == 0, 0..team.size as u64).done(team.thread as u64);
        });
    }
    final_region(|_| {});
}

fn worker(id: i32) {
    let mut regions = 0;
    loop {
        __kmpc_barrier_simple_generic(HERE, id);
        let mut posted = None;
        let in_team = __kmpc_kernel_parallel(&mut posted);
        let Some(wrapper) = posted else { break };
        if in_team {
            unsafe { wrapper(0, id) };
            __kmpc_kernel_end_parallel();
            regions += 1;
        }
        __kmpc_barrier_simple_generic(HERE, id);
    }
    // The main thread runs a region of one thread itself.
    let joined = REQUESTS.iter().filter(|&&request| request > grid::thread().max(1)).count() + 1;
    assert_eq!(regions, if omp_get_thread_limit() > 1 { joined } else { 0 });
}
