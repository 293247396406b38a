//! What a simulated process tells its user, and how it ends.
//!
//! Whoever finds a fault [reports](report) a [`Finding`]. The [`Policy`] decides whether it is shown, and whether the
//! program goes on. `docs/check.md` describes the kinds, the suppressions and the files.

pub mod ending;
mod finding;
mod log;
pub mod output;
mod policy;
pub mod process;
mod sarif;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use finding::{Detail, Finding, KINDS, Line};
pub use log::{Ledger, has_failed, kernel_has_run, report, report_or_stop, start};
pub use policy::{Policy, PolicyError, parse_kind, parse_kinds};

/// Locks a mutex. A panic in the simulator ends the process, so none is ever seen poisoned.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
