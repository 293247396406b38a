//! Moves eight lanes at a time between registers and shared memory.
//!
//! Rust has no atomic vectors, and a plain access would be a data race. So each is one instruction in an
//! `asm!`, which stands for an atomic access to each aligned value in it: x86 splits such an instruction, if
//! at all, only between those.

use std::arch::asm;
use std::arch::x86_64::*;
use std::cell::Cell;
use std::sync::atomic::{AtomicU32, AtomicU64};

type Lanes = [Cell<u32>; 8];

/// 32 bytes that may be written through a shared reference.
trait Vector {}
impl Vector for Lanes {}
impl Vector for [AtomicU32; 8] {}
impl Vector for [AtomicU64; 4] {}

#[target_feature(enable = "avx2")]
#[inline]
fn load(from: &impl Vector) -> __m256i {
    let value;
    // SAFETY: it reads the 32 bytes behind the reference.
    unsafe {
        asm!("vmovdqu {}, [{}]", out(ymm_reg) value, in(reg) from, options(nostack, preserves_flags, readonly))
    };
    value
}

#[target_feature(enable = "avx2")]
#[inline]
fn store(to: &impl Vector, value: __m256i) {
    // SAFETY: it writes the 32 bytes behind the reference, which allows that.
    unsafe {
        asm!("vmovdqu [{}], {}", in(reg) to, in(ymm_reg) value, options(nostack, preserves_flags))
    };
}

/// Exchanges the two middle quarters. AVX2's shuffles work on each half by itself, and this makes up for that.
#[target_feature(enable = "avx2")]
#[inline]
fn cross(vector: __m256i) -> __m256i {
    _mm256_permute4x64_epi64::<0b11_01_10_00>(vector)
}

#[target_feature(enable = "avx2")]
#[inline]
pub fn move_words(shared: &[AtomicU32], lanes: &[Cell<u32>], is_store: bool) {
    for (shared, lanes) in shared.as_chunks::<8>().0.iter().zip(lanes.as_chunks::<8>().0) {
        if is_store { store(shared, load(lanes)) } else { store(lanes, load(shared)) }
    }
}

/// # Safety
///
/// The host must have AVX2. The caller should be compiled for it, or this is slow.
#[inline(always)]
#[allow(unsafe_op_in_unsafe_fn, reason = "the feature is all that the body needs")]
pub unsafe fn move_pairs(
    shared: &[AtomicU64],
    low: &[Cell<u32>],
    high: &[Cell<u32>],
    is_store: bool,
) {
    let lanes = low.as_chunks::<8>().0.iter().zip(high.as_chunks::<8>().0);
    let eights = shared.as_chunks::<4>().0.as_chunks().0.iter().zip(lanes);
    if is_store {
        for ([first, second], (low, high)) in eights {
            let (low, high) = (cross(load(low)), cross(load(high)));
            store(first, _mm256_unpacklo_epi32(low, high));
            store(second, _mm256_unpackhi_epi32(low, high));
        }
        return;
    }
    for ([first, second], (low, high)) in eights {
        let (first, second) = (_mm256_castsi256_ps(load(first)), _mm256_castsi256_ps(load(second)));
        store(low, cross(_mm256_castps_si256(_mm256_shuffle_ps::<0b10_00_10_00>(first, second))));
        store(high, cross(_mm256_castps_si256(_mm256_shuffle_ps::<0b11_01_11_01>(first, second))));
    }
}
