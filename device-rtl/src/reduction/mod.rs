//! Reductions, within a team and across teams.
//!
//! **Contract.** Each thread has a private copy of each reduction variable, and a list of pointers
//! to them. Only the compiler knows their types, so it passes functions that move and combine
//! whole lists. We combine the copies into one thread's and return true to that thread alone,
//! which then adds its copy to the original variable.
//!
//! The order of combining is fixed by the numbers of threads and teams, so floating-point results
//! repeat from run to run.

pub mod array;

use crate::arch::{grid, sync, wave};
use crate::state::launch::{self, Mode};
use crate::state::team::{self, Context};
use crate::{debug, release};
use core::ffi::c_void;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A thread's list of pointers to its private copies.
pub type List = *mut c_void;

/// Fetches the copies of the lane `distance` above, through [`fetch`], and may combine them with
/// the caller's own: always under [`EVERY_LANE`], and under [`EVEN_LANES`] if `lane` is even.
pub type CombineLanes = unsafe extern "C" fn(List, lane: i16, distance: i16, variant: i16);
const EVERY_LANE: i16 = 0;
const EVEN_LANES: i16 = 2;

/// Moves the copies of lane 0 of wave *n* to thread *n*. It has team barriers in it.
pub type GatherWaves = unsafe extern "C" fn(List, waves: u32);

/// Copies or combines between a list and a slot of the launch's buffer.
pub type Transfer = unsafe extern "C" fn(buffer: *mut c_void, slot: u32, List);

/// The compiler's functions for the launch's buffer.
pub struct Buffer {
    /// Absent if it has a slot for each team.
    pub sharing: Option<Sharing>,
    /// `slot = list`
    pub store: Transfer,
    /// `list = slot`
    pub load: Transfer,
    /// `list += slot`
    pub add_to_list: Transfer,
}

/// How teams share a buffer that may have fewer slots than there are teams.
#[derive(Clone, Copy)]
pub struct Sharing {
    /// How many teams' results it holds.
    pub slots: u32,
    /// `slot += list`
    pub add_to_slot: Transfer,
}

/// The `value` of the lane `distance` above, for [`combine_lanes`] only.
///
/// It is right in each lane that the tree goes on with: those at a multiple of twice the distance.
#[inline(always)]
pub fn fetch(value: u32, distance: i16) -> u32 {
    match distance {
        1 => wave::above_in_row::<1>(value),
        2 => wave::above_in_row::<2>(value),
        4 => wave::above_in_row::<4>(value),
        8 => wave::above_in_row::<8>(value),
        16 => wave::shuffle_in_half(value, wave::lane() + 16),
        _ => wave::read(value, 32),
    }
}

/// Combines the lists of the wave's first `lanes` lanes into lane 0's: neighbours first, then
/// pairs of those, and so on. `FULL` says that every lane has a partner at every step.
///
/// # Safety
///
/// `combine` must be the compiler's function for `list`.
#[inline(always)]
unsafe fn combine_lanes<const FULL: bool>(list: List, combine: CombineLanes, lanes: u32) {
    let variant = if FULL { EVERY_LANE } else { EVEN_LANES };
    let lane = grid::thread() % wave::size();
    macro_rules! steps {
        ($($distance:literal)+) => {$(
            if $distance >= lanes || $distance >= wave::size() {
                return;
            }
            let lacks_partner = !FULL && lane + $distance >= lanes;
            // SAFETY: passed on from the caller.
            unsafe { combine(list, lacks_partner.into(), $distance, variant) };
        )+};
    }
    // Written out, so that each distance is a constant and `fetch` becomes one instruction.
    steps!(1 2 4 8 16 32);
}

/// Reduces over the threads of the team, all of which call this. `gather` calls a [`GatherWaves`];
/// a team that is known to be one wave needs none.
///
/// # Safety
///
/// The functions must be the compiler's for `list`.
#[inline(always)]
pub unsafe fn over_threads(
    context: Context,
    list: List,
    combine: CombineLanes,
    gather: Option<impl FnOnce(u32)>,
) -> bool {
    let team = context.team();
    if team.size == 1 {
        return true;
    }
    let lanes = wave::active().count_ones();
    let waves = wave::count(team.size);
    // SAFETY: passed on from the caller.
    unsafe {
        if lanes == wave::size() {
            combine_lanes::<true>(list, combine, wave::size());
        } else {
            combine_lanes::<false>(list, combine, lanes);
        }
        if let Some(gather) = gather
            && waves > 1
        {
            gather(waves);
            if wave::first(team.thread) == 0 {
                combine_lanes::<false>(list, combine, waves);
            }
        }
    }
    team.thread == 0
}

/// Reduces over the teams of the launch. Each team's result is in its initial thread's list.
///
/// Each team leaves its result in a slot of the buffer and counts itself done. The team that
/// finishes last combines the slots, with a lane for every few of them.
///
/// # Safety
///
/// The functions must be the compiler's for `list`, and a kernel may call this only once.
#[inline(always)]
pub unsafe fn over_teams(list: List, combine: CombineLanes, buffer: Buffer) -> bool {
    let (mode, teams) = (Mode::current(), grid::workgroups());
    // flang calls this inside the region of a combined construct, where the main thread is not.
    let leader = if mode.is_spmd() || team::outer_size() > 1 { 0 } else { mode.initial_thread() };
    if wave::first(grid::thread()) != leader {
        return false;
    }
    let is_initial = wave::is_first();
    if teams == 1 {
        return is_initial;
    }
    let layout = &release::current().launch;
    debug::check(
        launch::is_present,
        "the kernel reduces across teams, but was launched without a reduction buffer",
    );
    // SAFETY: the host made the environment for this launch, and the functions are for `list`.
    unsafe {
        let slots = *launch::field_of_present(layout.reduction_buffer);
        let counter = AtomicU32::from_ptr(launch::field_of_present(layout.reduction_counter));
        let done = if is_initial { deposit(list, &buffer, slots, counter) } else { 0 };
        if wave::first(done) != teams {
            return false;
        }
        // Pairs with each team's release in `deposit`.
        sync::acquire_device();

        // The other lanes can help if their lists are their own. With a sequential part, the
        // variables may be ones that the whole team shares.
        let filled = buffer.sharing.map_or(teams, |it| teams.min(it.slots));
        let helpers = if mode.has_sequential_part() { 1 } else { wave::active().count_ones() };
        let (lane, lanes) = (grid::thread() % wave::size(), helpers.min(filled));
        if lane < lanes {
            (buffer.load)(slots, lane, list);
            let mut slot = lane + lanes;
            while slot < filled {
                (buffer.add_to_list)(slots, slot, list);
                slot += lanes;
            }
            combine_lanes::<false>(list, combine, lanes);
        }
    }
    is_initial
}

/// Leaves this team's result in the buffer. Returns how many teams have, this one included.
///
/// # Safety
///
/// `slots` must be the launch's buffer, and the functions the compiler's for `list`.
#[inline(always)]
unsafe fn deposit(list: List, buffer: &Buffer, slots: *mut c_void, done: &AtomicU32) -> u32 {
    // With too few slots, teams use them in rounds, and a round waits for the one before. The
    // hardware starts teams in order, so those that are waited for are running or done.
    let place = grid::workgroup();
    let slot = buffer.sharing.map_or(place, |it| place % it.slots.max(1));
    // SAFETY: the slot is in the buffer, and this team's alone until it counts itself done.
    unsafe {
        match buffer.sharing {
            Some(Sharing { add_to_slot, .. }) if place != slot => {
                while done.load(Relaxed) < place - slot {
                    sync::pause();
                }
                // Pairs with the release of the team that had this slot before.
                sync::acquire_device();
                add_to_slot(slots, slot, list);
            }
            _ => (buffer.store)(slots, slot, list),
        }
    }
    sync::release_device();
    done.fetch_add(1, Relaxed) + 1
}
