//! A kernel's start and end.
//!
//! **Contract.** Every thread of the workgroup calls [`start`] first, and runs the target region only
//! if it is told [`Role::Program`]. Those that do call [`finish`] last. Bare kernels, constructors
//! and Rust kernels call neither, and must keep away from everything that reads [`crate::state`].

use crate::arch::{grid, sync};
use crate::state::launch::{self, Mode};
use crate::state::{icv, team};
use crate::workshare::doacross;
use crate::{barrier, lock, memory, task, workers};
use gcnrt_abi::environment::{KernelEnvironment, LaunchEnvironment};

/// What a thread does in a kernel.
pub enum Role {
    /// It runs the target region: every thread in SPMD mode, and the main thread in generic mode.
    Program,
    /// It waits for the main thread's parallel regions: see [`workers`].
    Worker,
    /// Nothing: it shares a wave with the main thread, or is past the thread limit.
    Idle,
}

/// Sets up the workgroup's state, and gives this thread its role.
#[inline(always)]
pub fn start(kernel: &KernelEnvironment, environment: *mut LaunchEnvironment) -> Role {
    let mode = Mode(kernel.execution_mode);
    let is_initial = grid::thread() == mode.initial_thread();
    if is_initial {
        launch::start(mode, environment);
        team::start(kernel.may_nest_parallelism != 0);
        icv::start();
        barrier::start();
        doacross::start();
        lock::start();
        task::event::start();
        memory::shared::reset();
    }
    if mode.is_spmd() {
        // No thread may read the state before it is written. Workers need no barrier here, since
        // the first thing that they do is wait at one.
        sync::aligned_barrier();
    }
    // These are the thread's own. Coming after the barrier, they do not keep it from being deleted.
    team::start_thread();
    icv::adopt(icv::Icvs::default());

    if mode.is_spmd() || is_initial {
        Role::Program
    } else if grid::thread() < mode.workers() {
        Role::Worker
    } else {
        Role::Idle
    }
}

/// Ends the target region.
#[inline(always)]
pub fn finish() {
    if !Mode::current().is_spmd() {
        workers::dismiss();
    }
}
