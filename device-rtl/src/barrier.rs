//! The team barrier.
//!
//! **Contract.** Every thread of the innermost team calls [`wait`], with all of a wave's lanes
//! together. Afterwards each sees what the others wrote before it.
//!
//! The hardware barrier waits for every wave of the workgroup, so it only serves a team that has them
//! all. Other teams count their waves in LDS: in generic mode, where the main thread's wave is
//! already at the hardware barrier that ends the region, and under `num_threads`.

use crate::arch::{grid, lds, note, sync, wave};
use crate::state::Hint;
use crate::state::launch::Mode;
use crate::state::team::{self, Context};
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

lds::variables! {
    /// Whether a team in SPMD mode may have fewer threads than the workgroup.
    narrowed: Hint;
    /// The waves that have arrived, plus `OPENING` for each time that all had.
    gate: AtomicU32;
}

const OPENING: u32 = 1 << 8;

/// Called by the initial thread as the kernel starts.
#[inline(always)]
pub fn start() {
    narrowed().start(false);
    gate().store(0, Relaxed);
}

/// Called by each thread before it joins a team that may not be the whole workgroup.
#[inline(always)]
pub fn expect_narrow_team() {
    narrowed().raise();
}

/// Waits for the rest of the team.
#[inline(always)]
pub fn wait(context: Context) {
    if context == Context::WHOLE_WORKGROUP {
        return sync::aligned_barrier();
    }
    if context == Context::ALONE || team::is_nested() {
        return;
    }
    // Outside a region the team is one thread, but in SPMD mode every wave plays that thread. So
    // the hardware barrier does no harm there, and the common case need not read any state.
    let spmd = Mode::current().is_spmd();
    if spmd && !narrowed().is_raised() {
        return sync::aligned_barrier();
    }
    let threads = team::outer_size();
    note::team(threads);
    match wave::count(threads) {
        waves if spmd && (waves == 0 || waves == wave::count(grid::threads())) => {
            sync::workgroup_barrier();
        }
        0 | 1 => sync::wave_barrier(),
        waves => count_waves(waves),
    }
}

fn count_waves(waves: u32) {
    sync::release_workgroup();
    let before = wave::first(if wave::is_first() { gate().fetch_add(1, Relaxed) } else { 0 });
    if before % OPENING + 1 < waves {
        // A wave that is let through may arrive again at once, but the gate cannot open twice
        // without this one.
        while gate().load(Relaxed) / OPENING == before / OPENING {
            sync::pause();
        }
    } else if wave::is_first() {
        gate().fetch_add(OPENING - waves, Relaxed);
    }
    sync::acquire_workgroup();
}
