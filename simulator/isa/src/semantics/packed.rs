//! Operations that mix the parts of a word: packing, sums of differences and dot products.
//!
//! `v_pk_*` instructions are not here. The decoder splits each into two ordinary operations.

use super::half::{from_bfloat, to_bfloat};
use super::{Float, Half, Name, Semantics, Variant, op};
use crate::opcode::Stem::*;
use crate::opcode::Suffix::*;

pub(super) fn define(name: Name, variant: Variant) -> Option<Semantics> {
    // For `dot2`, the selector has `op_sel` of both sources and then `op_sel_hi`; for `iu`, which
    // are signed.
    let selected = move |bit: u8| variant.selector >> bit & 1 != 0;
    Some(match name {
        (Dot2, I32I16) => integer_dot(16, [true; 2], variant),
        (Dot2, U32U16) => integer_dot(16, [false; 2], variant),
        (Dot4, I32I8) => integer_dot(8, [true; 2], variant),
        (Dot4, U32U8) => integer_dot(8, [false; 2], variant),
        (Dot4, I32Iu8) => integer_dot(8, [0, 1].map(selected), variant),
        (Dot8, I32I4) => integer_dot(4, [true; 2], variant),
        (Dot8, U32U4) => integer_dot(4, [false; 2], variant),
        (Dot8, I32Iu4) => integer_dot(4, [0, 1].map(selected), variant),
        _ if variant.saturate => return None,
        (Dot2, F32F16) => op(move |a: [Half; 2], b: [Half; 2], c: f32| {
            let product = |bit| {
                a[usize::from(selected(bit))].widen() * b[usize::from(selected(bit + 1))].widen()
            };
            (product(0) + product(2) + c.widen()) as f32
        }),
        (Dot2, F32Bf16) => op(move |a: [u16; 2], b: [u16; 2], c: f32| {
            let halves = |word: [u16; 2], first| {
                [first, first + 2].map(|bit| word[usize::from(selected(bit))])
            };
            bfloat_dot(halves(a, 0), halves(b, 1), c)
        }),
        (Dot2, F16F16) => op(|a: [Half; 2], b: [Half; 2], c: Half| {
            Half::narrow(a[0].widen() * b[0].widen() + a[1].widen() * b[1].widen() + c.widen())
        }),
        (Dot2, Bf16Bf16) => {
            op(|a: [u16; 2], b: [u16; 2], c: u16| to_bfloat(bfloat_dot(a, b, from_bfloat(c))))
        }
        (Pack, B32F16) => op(|a: Half, b: Half| [a, b]),
        (SatPk, U8I16) => {
            op(|a: [i16; 2]| u16::from_le_bytes(a.map(|half| half.clamp(0, 255) as u8)))
        }
        (AshrPk, I8I32) => shift_and_pack(-128, 127),
        (AshrPk, U8I32) => shift_and_pack(0, 255),
        (Sad, U8) => op(|a: u32, b: u32, c: u32| differences(a, b, 8).wrapping_add(c)),
        (SadHi, U8) => op(|a: u32, b: u32, c: u32| (differences(a, b, 8) << 16).wrapping_add(c)),
        (Sad, U16) => op(|a: u32, b: u32, c: u32| differences(a, b, 16).wrapping_add(c)),
        (Msad, U8) => op(|a: u32, b: u32, c: u32| masked_differences(a, b).wrapping_add(c)),
        (QsadPk, U16U8) => sliding(|a, b| differences(a, b, 8)),
        (MqsadPk, U16U8) => sliding(masked_differences),
        // The third source says which averages round up.
        (Lerp, U8) => op(|a: u32, b: u32, up: u32| {
            let average = |at| {
                (field(a, 8, at, false) + field(b, 8, at, false) + field(up, 1, 8 * at, false)) / 2
            };
            u32::from_le_bytes([0, 1, 2, 3].map(|at| average(at) as u8))
        }),
        _ => return None,
    })
}

fn bfloat_dot(a: [u16; 2], b: [u16; 2], c: f32) -> f32 {
    let product = |at: usize| from_bfloat(a[at]).widen() * from_bfloat(b[at]).widen();
    (product(0) + product(1) + c.widen()) as f32
}

/// The `index`th field of `width` bits.
fn field(word: u32, width: u32, index: u32, signed: bool) -> i64 {
    let top = word << (32 - width * (index + 1));
    if signed { i64::from(top as i32 >> (32 - width)) } else { i64::from(top >> (32 - width)) }
}

fn differences(a: u32, b: u32, width: u32) -> u32 {
    (0..32 / width)
        .map(|index| field(a, width, index, false).abs_diff(field(b, width, index, false)) as u32)
        .sum()
}

/// Bytes whose reference is zero do not count.
fn masked_differences(a: u32, reference: u32) -> u32 {
    let pairs = a.to_le_bytes().into_iter().zip(reference.to_le_bytes());
    pairs.filter(|pair| pair.1 != 0).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
}

/// Compares a word with those at the first four bytes of a longer value, and adds to a sum of 16 bits for each.
fn sliding(compare: fn(u32, u32) -> u32) -> Semantics {
    op(move |bytes: u64, reference: u32, sums: u64| {
        let sum = |at: u32| {
            (compare((bytes >> (8 * at)) as u32, reference) as u16)
                .wrapping_add((sums >> (16 * at)) as u16)
        };
        (0..4).map(|at| u64::from(sum(at)) << (16 * at)).sum::<u64>()
    })
}

fn shift_and_pack(min: i32, max: i32) -> Semantics {
    op(move |a: i32, b: i32, by: u32| {
        u16::from_le_bytes([a, b].map(|x| x.wrapping_shr(by).clamp(min, max) as u8))
    })
}

fn integer_dot(width: u32, signed: [bool; 2], variant: Variant) -> Semantics {
    op(move |a: u32, b: u32, c: u32| {
        let factor = |source: usize, index: u32| {
            let index = if width == 16 {
                u32::from(variant.selector) >> (2 * index + source as u32) & 1
            } else {
                index
            };
            field([a, b][source], width, index, signed[source])
        };
        let signed = signed[0] || signed[1];
        let sum = field(c, 32, 0, signed)
            + (0..32 / width).map(|index| factor(0, index) * factor(1, index)).sum::<i64>();
        match (variant.saturate, signed) {
            (false, _) => sum as u32,
            (true, false) => sum.min(u32::MAX.into()) as u32,
            (true, true) => sum.clamp(i32::MIN.into(), i32::MAX.into()) as u32,
        }
    })
}
