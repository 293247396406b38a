//! Conversions. Like Rust's `as`, those to integers truncate, saturate and turn NaN into zero.

use super::half::{from_bfloat, to_bfloat};
use super::{Float, Half, Name, Semantics, op, simd};
use crate::opcode::Stem::*;
use crate::opcode::Suffix::*;

pub(super) fn define(name: Name) -> Option<Semantics> {
    Some(match name {
        (Cvt, F32I32) => simd(|a: i32| a as f32),
        (Cvt, F32U32) => simd(|a: u32| a as f32),
        (Cvt, F64I32) => simd(|a: i32| f64::from(a)),
        (Cvt, F64U32) => simd(|a: u32| f64::from(a)),
        (Cvt, F32F64) => simd(|a: f64| a as f32),
        (Cvt, F64F32) => simd(|a: f32| f64::from(a)),
        (Cvt, I32F32) => op(|a: f32| a as i32),
        (Cvt, U32F32) => op(|a: f32| a as u32),
        (Cvt, I32F64) => op(|a: f64| a as i32),
        (Cvt, U32F64) => op(|a: f64| a as u32),
        (CvtFlr | CvtFloor, I32F32) => op(|a: f32| a.floor() as i32),
        (CvtRpi | CvtNearest, I32F32) => op(|a: f32| (a.widen() + 0.5).floor() as i32),
        (Cvt, F16F32) => op(|a: f32| Half::narrow(a.widen())),
        (Cvt, F32F16) => op(|a: Half| a.widen() as f32),
        (CvtHi, F32F16) => op(|[_, a]: [Half; 2]| a.widen() as f32),
        (Cvt, F16I16) => op(|a: i16| Half::narrow(a.into())),
        (Cvt, F16U16) => op(|a: u16| Half::narrow(a.into())),
        (Cvt, I16F16) => op(|a: Half| a.widen() as i16),
        (Cvt, U16F16) => op(|a: Half| a.widen() as u16),
        (Cvt, I32I16) => op(|a: i16| i32::from(a)),
        (Cvt, U32U16) => op(|a: u16| u32::from(a)),
        (Cvt, F32Bf16) => op(from_bfloat),
        (CvtOff, F32I4) => op(|a: i32| (a << 28 >> 28) as f32 / 16.0),
        (CvtPk, F16F32) => op(|a: f32, b: f32| [a, b].map(|x| Half::narrow(x.widen()))),
        (CvtPk, Bf16F32) => op(|a: f32, b: f32| [a, b].map(to_bfloat)),
        (CvtPkrtz | CvtPkRtz, F16F32) => op(|a: f32, b: f32| [a, b].map(Half::truncating)),
        (CvtPk, I16F32) => op(|a: f32, b: f32| [a as i16, b as i16]),
        (CvtPk, U16F32) => op(|a: f32, b: f32| [a as u16, b as u16]),
        (CvtPk, I16I32) => {
            op(|a: i32, b: i32| [a, b].map(|x| x.clamp(i16::MIN.into(), i16::MAX.into()) as i16))
        }
        (CvtPk, U16U32) => op(|a: u32, b: u32| [a, b].map(|x| x.min(u16::MAX.into()) as u16)),
        (CvtNorm, I16F16) => op(signed_norm::<Half>),
        (CvtNorm, U16F16) => op(unsigned_norm::<Half>),
        (CvtPknorm | CvtPkNorm, I16F16) => op(|a: Half, b: Half| [a, b].map(signed_norm)),
        (CvtPknorm | CvtPkNorm, U16F16) => op(|a: Half, b: Half| [a, b].map(unsigned_norm)),
        (CvtPknorm | CvtPkNorm, I16F32) => op(|a: f32, b: f32| [a, b].map(signed_norm)),
        (CvtPknorm | CvtPkNorm, U16F32) => op(|a: f32, b: f32| [a, b].map(unsigned_norm)),
        (CvtPk | CvtPkaccum, U8F32) => op(|a: f32, byte: u32, word: u32| {
            let mut bytes = word.to_le_bytes();
            bytes[byte as usize % 4] = a.round_ties_even() as u8;
            u32::from_le_bytes(bytes)
        }),
        (Cvt, F32Ubyte0) => from_byte(0),
        (Cvt, F32Ubyte1) => from_byte(1),
        (Cvt, F32Ubyte2) => from_byte(2),
        (Cvt, F32Ubyte3) => from_byte(3),
        _ => return None,
    })
}

/// From -1 to 1, in steps of 1/32767.
fn signed_norm<T: Float>(value: T) -> i16 {
    (value.widen().clamp(-1.0, 1.0) * f64::from(i16::MAX)).round_ties_even() as i16
}

/// From 0 to 1, in steps of 1/65535.
fn unsigned_norm<T: Float>(value: T) -> u16 {
    (value.widen() * f64::from(u16::MAX)).round_ties_even() as u16
}

fn from_byte(byte: u32) -> Semantics {
    op(move |a: u32| f32::from((a >> (8 * byte)) as u8))
}
