//! Doacross loops, in which an iteration waits for chosen earlier ones.
//!
//! **Contract.** Each thread calls [`begin`] before it is given iterations, and [`end`] after.
//! In between, an iteration names itself to [`post`] and those that it needs to [`wait`], as
//! normalised indices, one for each loop of the nest.
//!
//! A lane cannot wait for a lane of its own wave, so only one thread of each wave gets iterations.

use crate::arch::{lds, sync};
use crate::state::team::Context;
use crate::{barrier, fault, memory};
use core::cell::Cell;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use core::{ptr, slice};

lds::variables! {
    /// The nest that the team is running, or null. On the heap, it is the number of loops, each
    /// loop's iterations, and then a bit for each iteration of the nest, set when that has posted.
    doacross: Cell<*mut u64>;
}

/// One loop of the nest, as the compiler describes it: it runs over `0..count`.
#[repr(C)]
pub struct Dimension {
    _first: i64,
    count: i64,
    _step: i64,
}

/// Called by the initial thread as the kernel starts.
#[inline(always)]
pub fn start() {
    doacross().set(ptr::null_mut());
}

/// Whether the outermost team is in a doacross loop.
#[inline(always)]
pub fn is_running() -> bool {
    !doacross().get().is_null()
}

/// Starts a nest. A team of one runs it in order, and needs nothing.
pub fn begin(context: Context, nest: &[Dimension]) {
    replace(context, || allocate(nest));
}

/// Ends the nest.
pub fn end(context: Context) {
    replace(context, || {
        // SAFETY: `begin` allocated it, and the whole team is done with it.
        unsafe { memory::heap::free(doacross().get().cast()) };
        ptr::null_mut()
    });
}

fn replace(context: Context, nest: impl FnOnce() -> *mut u64) {
    let team = context.team();
    if team.size > 1 {
        // No thread may still be in a loop that has read the old value, or start one without the new.
        barrier::wait(context);
        if team.thread == 0 {
            doacross().set(nest());
        }
        barrier::wait(context);
    }
}

fn allocate(nest: &[Dimension]) -> *mut u64 {
    let counts = nest.iter().map(|dimension| dimension.count.max(0) as u64);
    let bits = counts.clone().fold(1, u64::saturating_mul);
    let words = 1 + nest.len() + bits.div_ceil(u64::BITS.into()) as usize;
    let fault = "the heap has no room for a bit for each iteration of a doacross loop";
    let block = fault::allocate(words * size_of::<u64>(), align_of::<u64>(), fault).cast::<u64>();
    let contents = [nest.len() as u64].into_iter().chain(counts).chain(core::iter::repeat(0));
    for (index, word) in contents.take(words).enumerate() {
        // SAFETY: the block has that many words.
        unsafe { block.add(index).write(word) };
    }
    block
}

/// The word and the bit of the iteration at `indices`, unless there is nothing to track.
///
/// # Safety
///
/// `indices` must point to an index for each loop of the running nest.
unsafe fn flag(context: Context, indices: *const i64) -> Option<(&'static AtomicU32, u32)> {
    if context.team().size == 1 {
        return None;
    }
    let nest = doacross().get();
    // SAFETY: the layout is that of `allocate`, and `position` is below the product of the counts.
    unsafe {
        let counts = slice::from_raw_parts(nest.add(1), *nest as usize);
        let mut position = 0;
        for (&count, &index) in counts.iter().zip(slice::from_raw_parts(indices, counts.len())) {
            position = position * count + u64::try_from(index).ok().filter(|&i| i < count)?;
        }
        let flags = nest.add(1 + counts.len()).cast::<AtomicU32>();
        Some((&*flags.add(position as usize / 32), 1 << (position % 32)))
    }
}

/// Tells those that wait for the iteration at `indices` that they may go on.
///
/// # Safety
///
/// `indices` must point to an index for each loop of the running nest.
pub unsafe fn post(context: Context, indices: *const i64) {
    // SAFETY: passed on from the caller.
    if let Some((word, bit)) = unsafe { flag(context, indices) } {
        sync::release_workgroup();
        word.fetch_or(bit, Relaxed);
    }
}

/// Waits until the iteration at `indices` has posted, if the nest has such an iteration.
///
/// # Safety
///
/// `indices` must point to an index for each loop of the running nest.
pub unsafe fn wait(context: Context, indices: *const i64) {
    // SAFETY: passed on from the caller.
    if let Some((word, bit)) = unsafe { flag(context, indices) } {
        while word.load(Relaxed) & bit == 0 {
            sync::pause();
        }
        sync::acquire_workgroup();
    }
}
