//! Runs an operation on a whole wave with the host's vector unit.
//!
//! The loop over the lanes is plain Rust, which the compiler vectorises once for each unit. A unit
//! only says how bits of a mask become words, and back.

#[cfg(target_arch = "x86_64")]
mod x86;

use std::cell::Cell;

use super::value::{Function, Inputs, Output};
use super::vgpr::VgprPair;

/// Takes the result's registers, each source's, the active lanes and their flags, and returns the new
/// flags. The result may be one of the sources.
pub type SimdFn = dyn Fn(&VgprPair, &VgprPair, &VgprPair, &VgprPair, u64, u64) -> u64 + Send + Sync;

/// A word for each lane of half a wave.
type Words = [u32; 32];

/// The vectorised form of an operation, if the host has the instructions for it.
pub(super) fn compile<Arguments, F: Function<Arguments>>(function: F) -> Option<Box<SimdFn>> {
    compiled(function).next()
}

#[cfg(target_arch = "x86_64")]
use x86::compiled;
#[cfg(target_arch = "x86_64")]
pub use x86::vectorised;

/// Calls `work`.
#[cfg(not(target_arch = "x86_64"))]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(not(target_arch = "x86_64"))]
fn compiled<Arguments, F: Function<Arguments>>(function: F) -> impl Iterator<Item = Box<SimdFn>> {
    let kernel: Box<SimdFn> = Box::new(move |result, a, b, c, active, flags| {
        let pack = |flags: &Words| (0..32).map(|lane| flags[lane] & 1 << lane).sum();
        let unit = Unit { store: super::vgpr::store, pack, unpack };
        apply(function, result, [a, b, c], active, flags, unit)
    });
    std::iter::once(kernel)
}

/// What a vector unit does in a way of its own.
struct Unit<Store, Pack, Unpack> {
    /// Sets the cells whose bits are set.
    store: Store,
    /// Turns words of all ones into bits.
    pack: Pack,
    /// The reverse.
    unpack: Unpack,
}

/// [`Unit::unpack`] by a table.
#[inline(always)]
fn unpack(bits: u32) -> Words {
    let mut words = [0; 32];
    for (chunk, bits) in words.as_chunks_mut().0.iter_mut().zip(bits.to_le_bytes()) {
        *chunk = *super::vgpr::expand(bits);
    }
    words
}

/// Computes each half of the wave that has an active lane.
#[inline(always)]
fn apply<Arguments, F: Function<Arguments>>(
    function: F,
    result: &VgprPair,
    [a, b, c]: [&VgprPair; 3],
    active: u64,
    flags: u64,
    unit: Unit<
        impl Fn(&[Cell<u32>; 32], &Words, u32),
        impl Fn(&Words) -> u32,
        impl Fn(u32) -> Words,
    >,
) -> u64 {
    let mut flags_out = 0;
    for half in 0..2 {
        if (active >> (32 * half)) as u32 == 0 {
            continue;
        }
        let (shift, mut low, mut high) = (32 * half, [0; 32], [0; 32]);
        let mut lane_flags =
            if F::READS_FLAG { (unit.unpack)((flags >> shift) as u32) } else { [0; 32] };
        let vgprs = [
            [a[0].half(half), a[1].half(half)],
            [b[0].half(half), b[1].half(half)],
            [c[0].half(half), c[1].half(half)],
        ];
        for lane in 0..32 {
            let read = |source: usize| {
                u64::from(vgprs[source][0][lane].get())
                    | u64::from(vgprs[source][1][lane].get()) << 32
            };
            let inputs = Inputs {
                values: [read(0), read(1), read(2)],
                flag: lane_flags[lane] != 0,
                lane: (shift + lane) as u32,
            };
            let (value, flag) = function.call(&inputs);
            (low[lane], high[lane], lane_flags[lane]) =
                (value as u32, (value >> 32) as u32, u32::from(flag).wrapping_neg());
        }
        if const { F::Output::TYPE.words() > 0 } {
            (unit.store)(result[0].half(half), &low, (active >> shift) as u32);
        }
        if const { F::Output::TYPE.words() > 1 } {
            (unit.store)(result[1].half(half), &high, (active >> shift) as u32);
        }
        if F::Output::WRITES_FLAG {
            flags_out |= u64::from((unit.pack)(&lane_flags)) << shift;
        }
    }
    flags_out & active
}

#[cfg(test)]
mod tests {
    use super::super::{Vgpr, integer, op};
    use super::*;

    fn agrees_with_one_lane_at_a_time<Arguments, F: Function<Arguments>>(function: F) {
        let mut state = 0x9e37_79b9_7f4a_7c15_u64;
        let mut random = move || {
            state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
            state ^ state >> 29
        };
        let masks = [u64::MAX, 1, 1 << 63, u32::MAX.into(), u64::MAX << 32, random(), random()];
        for (kernel, active) in masks.iter().flat_map(|&mask| compiled(function).zip([mask; 9])) {
            let mut vgpr = || Vgpr(std::array::from_fn(|_| Cell::new(random() as u32)));
            let [wide, a, b, c]: [VgprPair; 4] = std::array::from_fn(|_| [vgpr(), vgpr()]);
            let (narrow, flags) = (wide.clone(), random());
            let expected = op(function).apply_by_lane(&narrow, &[&a, &b, &c], active, flags);
            assert_eq!(kernel(&wide, &a, &b, &c, active, flags), expected, "{active:x}");
            assert!(wide == narrow, "{active:x}");
        }
    }

    /// Only the best unit runs programs, so this is the others' one test.
    #[test]
    fn each_unit_of_the_host_agrees_with_one_lane_at_a_time() {
        agrees_with_one_lane_at_a_time(integer::add_with_carry);
        agrees_with_one_lane_at_a_time(|a: u32, b: u32, c: u64| (u64::from(a) * u64::from(b)) ^ c);
        agrees_with_one_lane_at_a_time(|a: f64, b: f64| a.copysign(b));
        agrees_with_one_lane_at_a_time(|a: i64, b: i64| a < b);
    }
}
