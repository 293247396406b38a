//! Runs an operation on a whole wave with the host's vector unit.

use super::row::{Pair, expand};
use super::value::{Function, Inputs, Output};

/// Takes the result's rows, each source's, the active lanes and their flags, and returns the new
/// flags. The result may be one of the sources.
pub(crate) type Kernel = dyn Fn(&Pair, &Pair, &Pair, &Pair, u64, u64) -> u64 + Send + Sync;

/// The vectorised form of an operation, if the host has the instructions for it.
pub(super) fn kernel<Arguments, F: Function<Arguments>>(function: F) -> Option<Box<Kernel>> {
    host::kernel(function)
}

#[cfg(target_arch = "x86_64")]
mod host {
    use std::arch::x86_64::{__m256, _mm256_blendv_ps, _mm256_movemask_ps};
    use std::cell::Cell;
    use std::mem::transmute;

    use super::{Function, Kernel, apply, expand};

    pub fn kernel<Arguments, F: Function<Arguments>>(function: F) -> Option<Box<Kernel>> {
        let available = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
        // SAFETY: the host has the features that `compile` and its closures are compiled for.
        available.then(|| unsafe { compile(function) })
    }

    /// A closure has the target features of the function that it is written in.
    #[target_feature(enable = "avx2,fma")]
    fn compile<Arguments, F: Function<Arguments>>(function: F) -> Box<Kernel> {
        Box::new(move |result, a, b, c, active, flags| {
            apply(
                function,
                result,
                [a, b, c],
                active,
                flags,
                |cells, words, active| store(cells, words, active),
                |flags| pack(flags),
            )
        })
    }

    #[inline(always)]
    fn vectors(words: &[u32; 32]) -> [__m256; 4] {
        // SAFETY: both types are 128 bytes that may have any value.
        unsafe { transmute(*words) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn store(cells: &[Cell<u32>; 32], words: &[u32; 32], active: u32) {
        let (cells, mut new) = (cells.as_ptr().cast::<[__m256; 4]>().cast_mut(), vectors(words));
        if active != u32::MAX {
            // SAFETY: the cells are 128 bytes, and only this thread has them.
            let old = unsafe { cells.read_unaligned() };
            for chunk in 0..4 {
                // SAFETY: both types are 32 bytes that may have any value.
                let active = unsafe {
                    transmute::<[u32; 8], __m256>(*expand((active >> (8 * chunk)) as u8))
                };
                new[chunk] = _mm256_blendv_ps(old[chunk], new[chunk], active);
            }
        }
        // SAFETY: as for the read, and cells may be written through a shared reference.
        unsafe { cells.write_unaligned(new) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn pack(flags: &[u32; 32]) -> u32 {
        let [a, b, c, d] = vectors(flags);
        (_mm256_movemask_ps(a)
            | _mm256_movemask_ps(b) << 8
            | _mm256_movemask_ps(c) << 16
            | _mm256_movemask_ps(d) << 24) as u32
    }
}

#[cfg(not(target_arch = "x86_64"))]
mod host {
    use super::super::row::store;
    use super::{Function, Kernel, apply};

    pub fn kernel<Arguments, F: Function<Arguments>>(function: F) -> Option<Box<Kernel>> {
        let pack = |flags: &[u32; 32]| (0..32).map(|lane| flags[lane] & 1 << lane).sum();
        Some(Box::new(move |result, a, b, c, active, flags| {
            apply(function, result, [a, b, c], active, flags, store, pack)
        }))
    }
}

/// Computes each half of the wave that has an active lane. `pack` turns words of all ones into
/// bits.
#[inline(always)]
fn apply<Arguments, F: Function<Arguments>>(
    function: F,
    result: &Pair,
    [a, b, c]: [&Pair; 3],
    active: u64,
    flags: u64,
    store: impl Fn(&[std::cell::Cell<u32>; 32], &[u32; 32], u32),
    pack: impl Fn(&[u32; 32]) -> u32,
) -> u64 {
    let mut flags_out = 0;
    let mut half = usize::from(active as u32 == 0);
    loop {
        let (shift, mut low, mut high, mut lane_flags) = (32 * half, [0; 32], [0; 32], [0; 32]);
        if F::READS_FLAG {
            for chunk in 0..4 {
                lane_flags[8 * chunk..][..8]
                    .copy_from_slice(expand((flags >> (shift + 8 * chunk)) as u8));
            }
        }
        let rows = [
            [a[0].half(half), a[1].half(half)],
            [b[0].half(half), b[1].half(half)],
            [c[0].half(half), c[1].half(half)],
        ];
        for lane in 0..32 {
            let read = |source: usize| {
                u64::from(rows[source][0][lane].get())
                    | u64::from(rows[source][1][lane].get()) << 32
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
            store(result[0].half(half), &low, (active >> shift) as u32);
        }
        if const { F::Output::TYPE.words() > 1 } {
            store(result[1].half(half), &high, (active >> shift) as u32);
        }
        if F::Output::WRITES_FLAG {
            flags_out |= u64::from(pack(&lane_flags)) << shift;
        }
        if half == 1 || active >> 32 == 0 {
            return flags_out & active;
        }
        half = 1;
    }
}
