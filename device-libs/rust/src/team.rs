//! What the threads of a team can do together.
//!
//! Every thread of the team must make the same calls here, in the same order. If not, the results
//! are meaningless, and `gcnrt run --check` says why.

use core::ops::Add;

use bytemuck::{Pod, bytes_of, bytes_of_mut};

use crate::{grid, shared, sys, wave};

/// Waits for the rest of the team. Afterwards this thread sees all that they wrote before.
#[inline]
pub fn barrier() {
    sys::ompx_sync_block_acq_rel();
}

/// Combines the threads' values, in the order of the threads, and gives each the result.
///
/// `combine` should be associative, and a value may have up to 32 bytes. For a given size of team
/// and wave, the grouping is always the same, so floating-point results repeat.
///
/// ```
/// /// The least value that any thread has, and that thread's index.
/// fn least(value: u32, index: u32) -> [u32; 2] {
///     gcnrt_device::team::reduce([value, index], Ord::min)
/// }
/// ```
#[inline]
pub fn reduce<T: Pod>(value: T, combine: impl Fn(T, T) -> T) -> T {
    type Slot = [u64; 4];
    const WORDS: usize = size_of::<Slot>() / size_of::<u64>();
    const MAX_WAVES: usize = gcnrt_abi::processor::MAX_WORKGROUP_SIZE as usize / 32;
    const { assert!(size_of::<T>() <= size_of::<Slot>(), "a team reduces at most 32 bytes") };

    let words = shared![u64; MAX_WAVES * WORDS];
    let slot = |wave: usize| &words[wave % MAX_WAVES * WORDS..][..size_of::<T>().div_ceil(8)];
    let read = |wave| {
        let (mut bits, mut value) = (Slot::default(), T::zeroed());
        bits.iter_mut().zip(slot(wave)).for_each(|(bits, word)| *bits = word.get());
        bytes_of_mut(&mut value).copy_from_slice(&bytes_of(&bits)[..size_of::<T>()]);
        value
    };

    let mut bits = Slot::default();
    let partial = wave::reduce(value, &combine);
    bytes_of_mut(&mut bits)[..size_of::<T>()].copy_from_slice(bytes_of(&partial));
    // A slow wave may still be reading the results of the reduction before.
    barrier();
    if wave::lane() == 0 {
        slot(grid::thread() / wave::size())
            .iter()
            .zip(bits)
            .for_each(|(word, bits)| word.set(bits));
    }
    // No wave may read a slot before it is filled.
    barrier();
    (1..grid::threads().div_ceil(wave::size())).map(read).fold(read(0), combine)
}

/// The sum of the threads' values.
#[inline]
pub fn sum<T: Pod + Add<Output = T>>(value: T) -> T {
    reduce(value, T::add)
}
