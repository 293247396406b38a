//! What the threads of a wave can do together, without memory or barriers.
//!
//! A wave is 32 or 64 consecutive threads of a team, its lanes, which share one instruction stream.
//! The *active* lanes are those that took the same branches to get here. Only they take part.

use bytemuck::{Pod, bytes_of_mut};

use crate::{grid, sys};

/// The lanes in a wave: 32 or 64.
#[inline]
pub fn size() -> usize {
    sys::__kmpc_get_warp_size() as usize
}

/// This thread's lane.
#[inline]
pub fn lane() -> usize {
    wrap(grid::thread())
}

/// `number % size()` with no check for zero, since the panic handler comes here and must not panic.
#[inline]
fn wrap(number: usize) -> usize {
    number & (size() - 1)
}

/// A bit for each active lane in which `condition` holds.
#[inline]
pub fn ballot(condition: bool) -> u64 {
    sys::ompx_ballot_sync(u64::MAX, condition.into())
}

/// A bit for each active lane.
#[inline]
pub fn active() -> u64 {
    ballot(true)
}

/// Whether `condition` holds in some active lane.
#[inline]
pub fn any(condition: bool) -> bool {
    ballot(condition) != 0
}

/// Whether `condition` holds in every active lane.
#[inline]
pub fn all(condition: bool) -> bool {
    !any(!condition)
}

/// Whether this is the lowest active lane.
#[inline]
pub fn is_first() -> bool {
    lane() == active().trailing_zeros() as usize
}

/// The `value` of `lane`, which each lane chooses for itself. If that lane is not active, the
/// result is some meaningless value.
#[inline]
pub fn shuffle<T: Pod>(mut value: T, lane: usize) -> T {
    for bytes in bytes_of_mut(&mut value).chunks_mut(4) {
        let mut word = [0; 4];
        word[..bytes.len()].copy_from_slice(bytes);
        word = sys::gcnrt_shuffle(u32::from_ne_bytes(word), wrap(lane) as u32).to_ne_bytes();
        bytes.copy_from_slice(&word[..bytes.len()]);
    }
    value
}

/// The `value` of the lowest active lane.
#[inline]
pub fn first<T: Pod>(value: T) -> T {
    shuffle(value, active().trailing_zeros() as usize)
}

/// Combines the active lanes' values, in the order of the lanes, and gives each the result.
/// `combine` should be associative.
#[inline]
pub fn reduce<T: Pod>(mut value: T, combine: impl Fn(T, T) -> T) -> T {
    // In each round, the lanes that are left pair up, and the lower of each pair goes on.
    let (mut left, own) = (active(), 1u64 << lane());
    while left.count_ones() > 1 {
        let above = left & !(own | (own - 1));
        let goes_on = left & own != 0 && (left & (own - 1)).count_ones().is_multiple_of(2);
        let partner =
            shuffle(value, if above == 0 { own } else { above }.trailing_zeros() as usize);
        if goes_on && above != 0 {
            value = combine(value, partner);
        }
        left = ballot(goes_on);
    }
    first(value)
}
