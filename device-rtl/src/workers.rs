//! Generic mode: how a main thread hands a parallel region to the workers.
//!
//! **Contract.** Each worker runs this loop, which is either ours or a copy that the optimiser
//! writes into the kernel so that it can call the regions directly:
//!
//! ```text
//! main thread                       worker
//!                                   loop {
//! fork:    posts the region
//!          barrier ------------------   barrier
//!                                       receive: stops if there is no region
//!                                       if it is in the team, calls the region's wrapper
//!          barrier ------------------   barrier
//!                                   }
//! dismiss: posts no region, and ends
//! ```
//!
//! The wrapper is the compiler's. It asks for [`shared_arguments`], and calls the region with them.

use crate::arch::call::Word;
use crate::arch::{grid, lds, sync};
use crate::state::icv;
use crate::state::launch::Mode;
use crate::state::team::{self, Context};
use crate::{fault, memory};
use core::cell::Cell;

/// A region's wrapper. The optimiser may swap it for a mere token that only its own loop knows.
pub type Wrapper = unsafe extern "C" fn(level: u16, context: Context);

lds::variables! {
    /// The region to run.
    work: Cell<Option<Wrapper>>;
    /// The threads that run it.
    work_size: Cell<u32>;
    /// Its captured variables: in `argument_space` if they fit, and otherwise on the heap.
    arguments: Cell<*mut Word>;
    /// Room for most regions' captured variables.
    argument_space: Cell<[Word; 32]>;
}

/// Has `size` workers run a region, and waits for them. Called by the main thread.
#[inline(always)]
pub fn fork(wrapper: Wrapper, size: u32, captured: &[Word]) {
    // The compiler's list is on the main thread's stack, where no other thread can see it.
    let shared = begin_sharing(captured.len());
    for (index, word) in captured.iter().enumerate() {
        // SAFETY: there is room for all of them, and no worker is running.
        unsafe { shared.add(index).write(*word) };
    }
    work_size().set(size);
    work().set(Some(wrapper));
    // No worker may look before the region, and all that the main thread wrote, is there.
    sync::workgroup_barrier();
    // The main thread must not go on, or post again, before the region has ended.
    sync::workgroup_barrier();
    if spills(captured.len()) {
        // SAFETY: it was allocated above, and the workers are done with it.
        unsafe { memory::heap::free(shared.cast()) };
    }
}

#[inline(always)]
fn spills(count: usize) -> bool {
    count * size_of::<Word>() > size_of_val(argument_space())
}

/// Makes room for the `count` [`shared_arguments`] of the next region. Called by the main thread.
#[inline(always)]
pub fn begin_sharing(count: usize) -> *mut Word {
    let shared = if spills(count) {
        let fault = "the heap has no room for a parallel region's captured variables";
        fault::allocate(count * size_of::<Word>(), align_of::<Word>(), fault).cast()
    } else {
        argument_space().as_ptr().cast()
    };
    arguments().set(shared);
    shared
}

/// Gives that room back, for a caller that has forgotten the count.
///
/// # Safety
///
/// It must follow [`begin_sharing`] once, when the workers are done.
pub unsafe fn end_sharing() {
    if shared_arguments() != argument_space().as_ptr().cast() {
        // SAFETY: any other room is on the heap.
        unsafe { memory::heap::free(shared_arguments().cast()) };
    }
}

/// Lets the workers end. Called by the main thread.
#[inline(always)]
pub fn dismiss() {
    // The workers' barrier opens when this wave ends. That needs no release: `s_endpgm` itself
    // waits for the wave's stores.
    work().set(None);
}

/// A worker's loop.
///
/// # Safety
///
/// The optimiser must not have written its own, since the wrappers may then be tokens.
#[inline(always)]
pub unsafe fn serve() {
    loop {
        sync::workgroup_barrier();
        let (Some(wrapper), in_team) = receive() else { return };
        if in_team {
            // SAFETY: it is a function, and the main thread has shared its arguments.
            unsafe { wrapper(0, Context::UNKNOWN) };
        }
        sync::workgroup_barrier();
    }
}

/// The posted region, and whether this worker is in its team.
#[inline(always)]
pub fn receive() -> (Option<Wrapper>, bool) {
    let Some(wrapper) = work().get() else { return (None, false) };
    let size = work_size().get();
    team::set_outer_size(size);
    icv::adopt(icv::of(Mode::current().initial_thread()).for_region());
    (Some(wrapper), grid::thread() < size)
}

/// The captured variables of the posted region.
#[inline(always)]
pub fn shared_arguments() -> *mut Word {
    arguments().get()
}
