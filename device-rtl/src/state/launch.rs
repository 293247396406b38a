//! What is fixed for a launch: the execution mode, and with it the part that each thread plays.

use crate::arch::{grid, lds, wave};
use core::cell::Cell;
use gcnrt_abi::environment::{LaunchEnvironment, execution_mode};

lds::variables! {
    /// The kernel's execution mode.
    mode: Cell<u8>;
    /// The argument that the host adds to the kernel's own. Its layout is the release's.
    launch: Cell<*mut LaunchEnvironment>;
}

/// How a kernel runs the code outside its parallel regions.
#[derive(Clone, Copy)]
pub struct Mode(pub u8);

impl Mode {
    /// The mode of the running kernel.
    #[inline(always)]
    pub fn current() -> Self {
        Self(mode().get())
    }

    /// Whether every thread runs that code. If not, only the main thread does.
    pub fn is_spmd(self) -> bool {
        self.0 & execution_mode::SPMD != 0
    }

    /// Whether that code may use memory that the team shares.
    ///
    /// In a kernel that was SPMD from the start it is only the compiler's own loop over the
    /// team's chunks, on each thread's private variables.
    pub fn has_sequential_part(self) -> bool {
        self.0 & execution_mode::GENERIC != 0
    }

    /// The thread that acts for the team in that code.
    ///
    /// A main thread has the last wave to itself, for its lanes would be stopped while it runs.
    pub fn initial_thread(self) -> u32 {
        if self.is_spmd() { 0 } else { (grid::threads() - 1) & !(wave::size() - 1) }
    }

    /// How many threads, counted from 0, can take part in a parallel region.
    ///
    /// The host adds a wave for the main thread to a thread limit that it only learns at run
    /// time, and not to a constant one. We cannot tell which it did, so we always take a wave off.
    /// That may leave no thread at all, and then the main thread runs its regions alone.
    pub fn workers(self) -> u32 {
        if self.is_spmd() { grid::threads() } else { grid::threads().saturating_sub(wave::size()) }
    }
}

/// Records the launch. Called by the initial thread.
#[inline(always)]
pub fn start(kernel_mode: Mode, environment: *mut LaunchEnvironment) {
    mode().set(kernel_mode.0);
    launch().set(environment);
}

/// The field at `offset` of the launch environment. The host makes one only for a kernel that reduces across
/// teams, or has `dyn_groupprivate`.
#[inline(always)]
pub fn field<T>(offset: usize) -> Option<*mut T> {
    is_present().then(|| field_of_present(offset))
}

/// Whether there is a launch environment.
#[inline(always)]
pub fn is_present() -> bool {
    launch().get().addr() as u64 != LaunchEnvironment::ABSENT
}

/// [`field`], in a kernel that is known to have one.
#[inline(always)]
pub fn field_of_present<T>(offset: usize) -> *mut T {
    launch().get().wrapping_byte_add(offset).cast()
}

/// The most threads that a team can have.
#[inline(always)]
pub fn thread_limit() -> u32 {
    Mode::current().workers().max(1)
}
