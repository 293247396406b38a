//! The vector units of x86-64, which are chosen at run time.

use std::arch::x86_64::{
    __m256, __m512i, _mm256_blendv_ps, _mm256_movemask_ps, _mm512_mask_blend_epi32,
    _mm512_movepi32_mask, _mm512_movm_epi32,
};
use std::cell::Cell;
use std::mem::transmute;

use super::{Function, SimdFn, Unit, Words, apply, unpack};

/// An operation for each unit that the host has, the quickest first.
pub fn compiled<Arguments, F: Function<Arguments>>(
    function: F,
) -> impl Iterator<Item = Box<SimdFn>> {
    let avx512 = is_x86_feature_detected!("avx512dq") && is_x86_feature_detected!("avx512vl");
    let avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    // SAFETY: the host has the features that the function and its closures are compiled for.
    let wider = avx512.then(|| unsafe { for_avx512(function) });
    // SAFETY: likewise.
    wider.into_iter().chain(avx2.then(|| unsafe { for_avx2(function) }))
}

/// A closure has the target features of the function that it is written in.
#[target_feature(enable = "avx2,fma")]
fn for_avx2<Arguments, F: Function<Arguments>>(function: F) -> Box<SimdFn> {
    Box::new(move |result, a, b, c, active, flags| {
        let store = |cells: &[Cell<u32>; 32], words: &Words, active: u32| {
            let mut new = quarters(words);
            if active != u32::MAX {
                let (old, active) = (quarters(&read(cells)), quarters(&unpack(active)));
                for at in 0..4 {
                    new[at] = _mm256_blendv_ps(old[at], new[at], active[at]);
                }
            }
            write(cells, new);
        };
        let pack = |words: &Words| {
            let [a, b, c, d] = quarters(words);
            (_mm256_movemask_ps(a)
                | _mm256_movemask_ps(b) << 8
                | _mm256_movemask_ps(c) << 16
                | _mm256_movemask_ps(d) << 24) as u32
        };
        apply(function, result, [a, b, c], active, flags, Unit { store, pack, unpack })
    })
}

#[target_feature(enable = "avx512dq,avx512vl")]
fn for_avx512<Arguments, F: Function<Arguments>>(function: F) -> Box<SimdFn> {
    Box::new(move |result, a, b, c, active, flags| {
        let store = |cells: &[Cell<u32>; 32], words: &Words, active: u32| {
            let (old, new) = (halves(&read(cells)), halves(words));
            let low = _mm512_mask_blend_epi32(active as u16, old[0], new[0]);
            write(cells, [low, _mm512_mask_blend_epi32((active >> 16) as u16, old[1], new[1])]);
        };
        let pack = |words: &Words| {
            let [low, high] = halves(words);
            u32::from(_mm512_movepi32_mask(low)) | u32::from(_mm512_movepi32_mask(high)) << 16
        };
        let unpack = |bits: u32| {
            let halves = [_mm512_movm_epi32(bits as u16), _mm512_movm_epi32((bits >> 16) as u16)];
            // SAFETY: both types are 128 bytes that may have any value.
            unsafe { transmute::<[__m512i; 2], Words>(halves) }
        };
        apply(function, result, [a, b, c], active, flags, Unit { store, pack, unpack })
    })
}

#[inline(always)]
fn quarters(words: &Words) -> [__m256; 4] {
    // SAFETY: both types are 128 bytes that may have any value.
    unsafe { transmute(*words) }
}

#[inline(always)]
fn halves(words: &Words) -> [__m512i; 2] {
    // SAFETY: as in `quarters`.
    unsafe { transmute(*words) }
}

#[inline(always)]
fn read(cells: &[Cell<u32>; 32]) -> Words {
    // SAFETY: a cell has the layout of its word, and only this thread has these.
    unsafe { cells.as_ptr().cast::<Words>().read() }
}

/// `Vectors` is the result of [`quarters`] or [`halves`].
#[inline(always)]
fn write<Vectors>(cells: &[Cell<u32>; 32], vectors: Vectors) {
    const { assert!(size_of::<Vectors>() == size_of::<Words>()) };
    // SAFETY: the sizes agree, and cells may be written through a shared reference.
    unsafe { cells.as_ptr().cast::<Vectors>().cast_mut().write_unaligned(vectors) }
}
