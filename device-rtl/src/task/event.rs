//! The events of `detach` clauses.
//!
//! **Contract.** A detached task's body runs at once like any other, but the task is not complete
//! until some thread of the team calls [`fulfil`]. Whatever may depend on a task calls [`wait`].
//!
//! We count the team's open events, and do not track which task depends on which. Nor can a task
//! be put off. So a thread must not be due to fulfil an event itself when it, or a lane of its
//! wave, has to wait. Where no other wave could step in, the kernel stops with a message at once.

use crate::arch::{grid, lds, sync, wave};
use crate::fault;
use crate::state::team;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

lds::variables! {
    /// The team's events that have not been fulfilled.
    open_events: AtomicU32;
}

/// How long a wait for an event may last with assertions on.
pub const PATIENCE_SECONDS: u64 = 5;

/// An `omp_event_handle_t`, which names the team.
#[repr(transparent)]
#[derive(PartialEq, Eq)]
pub struct Event(usize);

/// The handle of every event of this team.
pub fn handle() -> Event {
    Event(grid::workgroup() as usize + 1)
}

/// Called by the initial thread as the kernel starts.
#[inline(always)]
pub fn start() {
    open_events().store(0, Relaxed);
}

/// Opens the event of a detached task that is about to run.
pub fn open() {
    open_events().fetch_add(1, Relaxed);
}

/// Completes the task of `event`.
pub fn fulfil(event: Event) {
    sync::release_workgroup();
    if event != handle() || open_events().fetch_sub(1, Relaxed) == 0 {
        fault::fail("omp_fulfill_event was given an event that is not open in this team");
    }
}

/// Waits until the team has no open event.
pub fn wait() {
    let fault = "a detached task's event is still open; tasks are not deferred on the device, so \
                 fulfil it before the next taskwait, end of a taskgroup or task with dependences";
    let none_is_open = || open_events().load(Relaxed) == 0;
    if !none_is_open() && team::outer_size() <= wave::size() {
        fault::fail(fault);
    }
    fault::wait_until(none_is_open, PATIENCE_SECONDS, fault);
    sync::acquire_workgroup();
}
