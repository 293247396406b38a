//! The vector units of x86-64, which are chosen at run time.

use std::arch::x86_64::{
    __m256, __m512i, _mm256_blendv_ps, _mm256_movemask_ps, _mm256_shuffle_ps, _mm256_unpackhi_ps,
    _mm256_unpacklo_ps, _mm512_mask_blend_epi32, _mm512_movepi32_mask, _mm512_movm_epi32,
};
use std::cell::Cell;
use std::mem::transmute;
use std::sync::LazyLock;

use super::{Function, Inputs, Output, SimdFn, Unit, VgprPair, Words, apply, unpack};
use crate::semantics::Type;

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

/// Calls `work`. If that is always inlined, it is compiled for AVX2 too, and that copy runs where it can.
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[target_feature(enable = "avx2,bmi1,lzcnt,popcnt")]
    fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    static HAS_THEM: LazyLock<bool> = LazyLock::new(|| {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    });
    // SAFETY: the host has the features.
    if *HAS_THEM { unsafe { with_avx2(work) } } else { work() }
}

/// A closure has the target features of the function that it is written in.
#[target_feature(enable = "avx2,fma")]
fn for_avx2<Arguments, F: Function<Arguments>>(function: F) -> Box<SimdFn> {
    Box::new(move |result, a, b, c, active, flags| {
        if const { is_all_pairs::<Arguments, F>() }
            && (active == u64::MAX || active == u32::MAX.into())
        {
            (0..active.count_ones() as usize / 32)
                .for_each(|half| on_pairs(function, result, [a, b, c], half));
            return 0;
        }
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
        let unit = Unit { store, pack, unpack };
        // The constant gives a whole wave code of its own.
        match active {
            u64::MAX => apply(function, result, [a, b, c], u64::MAX, flags, unit),
            _ => apply(function, result, [a, b, c], active, flags, unit),
        }
    })
}

/// Whether an operation takes and gives only `f64`.
const fn is_all_pairs<Arguments, F: Function<Arguments>>() -> bool {
    matches!(F::SOURCES, [Type::F64, Type::F64, Type::F64 | Type::None])
        && matches!(F::Output::TYPE, Type::F64)
        && !F::READS_FLAG
        && !F::Output::WRITES_FLAG
}

/// Computes such an operation in every lane of half a wave. No lane needs to know its number, so the words
/// are joined in the order that takes AVX2 one instruction, and parted in the same.
#[target_feature(enable = "avx2,fma")]
#[inline]
fn on_pairs<Arguments, F: Function<Arguments>>(
    function: F,
    result: &VgprPair,
    sources: [&VgprPair; 3],
    half: usize,
) {
    let (mut low, mut high) = (quarters(&[0; 32]), quarters(&[0; 32]));
    for at in 0..4 {
        let joined = |source: usize| {
            let word = |index: usize| quarters(&read(sources[source][index].half(half)))[at];
            let vectors =
                [_mm256_unpacklo_ps(word(0), word(1)), _mm256_unpackhi_ps(word(0), word(1))];
            // SAFETY: both types are 64 bytes that may have any value.
            unsafe { transmute::<[__m256; 2], [u64; 8]>(vectors) }
        };
        let (a, b, c, mut values) = (joined(0), joined(1), joined(2), [0; 8]);
        for lane in 0..8 {
            values[lane] = function
                .call(&Inputs { values: [a[lane], b[lane], c[lane]], flag: false, lane: 0 })
                .0;
        }
        // SAFETY: likewise.
        let [first, second] = unsafe { transmute::<[u64; 8], [__m256; 2]>(values) };
        low[at] = _mm256_shuffle_ps::<0b10_00_10_00>(first, second);
        high[at] = _mm256_shuffle_ps::<0b11_01_11_01>(first, second);
    }
    write(result[0].half(half), low);
    write(result[1].half(half), high);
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
