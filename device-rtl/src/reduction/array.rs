//! Fortran's reductions over arrays, allocatables and pointers.
//!
//! **Contract.** Each thread has a private copy of the variable. At the end of the construct it calls
//! [`reduce`], with whichever lanes are active, and its copy is added to the original. There is no
//! barrier. The order of combining differs from run to run.

use crate::arch::{grid, wave};
use crate::state::team::Context;
use crate::wave_lock::WaveLock;
use core::slice;

/// The start of flang's descriptor of an array.
#[repr(C)]
pub struct Descriptor {
    elements: *mut u8,
    element_bytes: usize,
    version: i32,
    rank: u8,
    /// For each dimension, its lower bound, its extent and its stride.
    dimensions: [[usize; 3]; 0],
}

/// `left = left op right`, for two variables of one shape.
pub type Combine = unsafe extern "C" fn(left: *mut Descriptor, right: *mut Descriptor);

/// The first is for a variable that all teams reduce into. Teams share the others out.
static LOCKS: [WaveLock; 64] = [const { WaveLock::new() }; 64];

/// Adds `own` to `original`. With a `spare` copy, which it overwrites, a wave first adds up its lanes'.
///
/// # Safety
///
/// `combine` must be the compiler's function for the variables. If there is a spare one, all must be
/// descriptors, and the copies contiguous.
#[inline(always)]
pub unsafe fn reduce(
    original: *mut Descriptor,
    own: *mut Descriptor,
    spare: *mut Descriptor,
    combine: Combine,
    across_teams: bool,
) {
    let (active, lane) = (wave::active(), wave::lane());
    // In a team of one, each lane has another original.
    let has_partners = Context::UNKNOWN.team().size > 1 && active & active.wrapping_add(1) == 0;
    let lanes = if has_partners && !spare.is_null() { active.count_ones() } else { 1 };
    let mut distance = 1;
    while distance < lanes {
        // SAFETY: the caller vouches for both, and the lanes of one team have copies of one shape.
        unsafe {
            fetch(spare, own, (lane + distance).min(lanes - 1));
            if lane.is_multiple_of(2 * distance) && lane + distance < lanes {
                combine(own, spare);
            }
        }
        distance *= 2;
    }
    if lanes == 1 || lane == 0 {
        let lock =
            if across_teams { 0 } else { 1 + grid::workgroup() as usize % (LOCKS.len() - 1) };
        // SAFETY: the caller vouches for them.
        LOCKS[lock].hold_alone(|| unsafe { combine(original, own) });
    }
}

/// Copies the elements of lane `source`'s `from` to this lane's `to`.
///
/// # Safety
///
/// All active lanes must call it, with descriptors of contiguous arrays of one size.
unsafe fn fetch(to: *mut Descriptor, from: *mut Descriptor, source: u32) {
    // SAFETY: the caller vouches for the descriptors, and so for the dimensions that follow them.
    unsafe {
        let first = (&raw const (*from).dimensions).cast::<[usize; 3]>();
        let dimensions = slice::from_raw_parts(first, (*from).rank.into());
        let count: usize = dimensions.iter().map(|&[_, extent, _]| extent).product();
        let (element_bytes, to, from) = ((*from).element_bytes, (*to).elements, (*from).elements);
        let bytes = if from.is_null() { 0 } else { count * element_bytes };
        if element_bytes.is_multiple_of(4) {
            let (to, from) = (to.cast::<u32>(), from.cast::<u32>());
            (0..bytes / 4).for_each(|at| *to.add(at) = wave::shuffle(*from.add(at), source));
        } else {
            (0..bytes)
                .for_each(|at| *to.add(at) = wave::shuffle((*from.add(at)).into(), source) as u8);
        }
    }
}
