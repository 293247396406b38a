//! Operations that mix the parts of a word: packing, sums of differences and dot products.
//!
//! `v_pk_*` instructions are not here. The decoder splits each into two ordinary operations.

use super::{F16, Float, Meaning, Variant, op};

pub(super) fn define(name: &str, variant: Variant) -> Option<Meaning> {
    // For `dot2`, the selector has `op_sel` of both sources and then `op_sel_hi`; for `iu`, which
    // are signed.
    let selected = move |bit: u8| variant.selector >> bit & 1 != 0;
    Some(match name {
        "dot2_i32_i16" => integer_dot(16, [true; 2], variant),
        "dot2_u32_u16" => integer_dot(16, [false; 2], variant),
        "dot4_i32_i8" => integer_dot(8, [true; 2], variant),
        "dot4_u32_u8" => integer_dot(8, [false; 2], variant),
        "dot4_i32_iu8" => integer_dot(8, [0, 1].map(selected), variant),
        "dot8_i32_i4" => integer_dot(4, [true; 2], variant),
        "dot8_u32_u4" => integer_dot(4, [false; 2], variant),
        "dot8_i32_iu4" => integer_dot(4, [0, 1].map(selected), variant),
        _ if variant.saturate => return None,
        "dot2_f32_f16" => op(move |a: [F16; 2], b: [F16; 2], c: f32| {
            let product = |bit| {
                a[usize::from(selected(bit))].widen() * b[usize::from(selected(bit + 1))].widen()
            };
            (product(0) + product(2) + c.widen()) as f32
        }),
        "pack_b32_f16" => op(|a: F16, b: F16| [a, b]),
        "sat_pk_u8_i16" => {
            op(|a: [i16; 2]| u16::from_le_bytes(a.map(|half| half.clamp(0, 255) as u8)))
        }
        "ashr_pk_i8_i32" => shift_and_pack(-128, 127),
        "ashr_pk_u8_i32" => shift_and_pack(0, 255),
        "sad_u8" => op(|a: u32, b: u32, c: u32| differences(a, b, 8).wrapping_add(c)),
        "sad_hi_u8" => op(|a: u32, b: u32, c: u32| (differences(a, b, 8) << 16).wrapping_add(c)),
        "sad_u16" => op(|a: u32, b: u32, c: u32| differences(a, b, 16).wrapping_add(c)),
        _ => return None,
    })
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

fn shift_and_pack(min: i32, max: i32) -> Meaning {
    op(move |a: i32, b: i32, by: u32| {
        u16::from_le_bytes([a, b].map(|x| x.wrapping_shr(by).clamp(min, max) as u8))
    })
}

fn integer_dot(width: u32, signed: [bool; 2], variant: Variant) -> Meaning {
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
