//! Conversions. Like Rust's `as`, those to integers truncate, saturate and turn NaN into zero.

use super::half::{from_bfloat, to_bfloat};
use super::{F16, Float, Meaning, fast, op};

pub(super) fn define(name: &str) -> Option<Meaning> {
    Some(match name.strip_prefix("cvt_")? {
        "f32_i32" => fast(|a: i32| a as f32),
        "f32_u32" => fast(|a: u32| a as f32),
        "f64_i32" => fast(|a: i32| f64::from(a)),
        "f64_u32" => fast(|a: u32| f64::from(a)),
        "f32_f64" => fast(|a: f64| a as f32),
        "f64_f32" => fast(|a: f32| f64::from(a)),
        "i32_f32" => op(|a: f32| a as i32),
        "u32_f32" => op(|a: f32| a as u32),
        "i32_f64" => op(|a: f64| a as i32),
        "u32_f64" => op(|a: f64| a as u32),
        "flr_i32_f32" | "floor_i32_f32" => op(|a: f32| a.floor() as i32),
        "rpi_i32_f32" | "nearest_i32_f32" => op(|a: f32| (a.widen() + 0.5).floor() as i32),
        "f16_f32" => op(|a: f32| F16::narrow(a.widen())),
        "f32_f16" => op(|a: F16| a.widen() as f32),
        "hi_f32_f16" => op(|[_, a]: [F16; 2]| a.widen() as f32),
        "f16_i16" => op(|a: i16| F16::narrow(a.into())),
        "f16_u16" => op(|a: u16| F16::narrow(a.into())),
        "i16_f16" => op(|a: F16| a.widen() as i16),
        "u16_f16" => op(|a: F16| a.widen() as u16),
        "i32_i16" => op(|a: i16| i32::from(a)),
        "u32_u16" => op(|a: u16| u32::from(a)),
        "f32_bf16" => op(from_bfloat),
        "off_f32_i4" => op(|a: i32| (a << 28 >> 28) as f32 / 16.0),
        "pk_f16_f32" => op(|a: f32, b: f32| [a, b].map(|x| F16::narrow(x.widen()))),
        "pk_bf16_f32" => op(|a: f32, b: f32| [a, b].map(to_bfloat)),
        "pkrtz_f16_f32" | "pk_rtz_f16_f32" => op(|a: f32, b: f32| [a, b].map(F16::truncating)),
        "pk_i16_f32" => op(|a: f32, b: f32| [a as i16, b as i16]),
        "pk_u16_f32" => op(|a: f32, b: f32| [a as u16, b as u16]),
        "pk_i16_i32" => {
            op(|a: i32, b: i32| [a, b].map(|x| x.clamp(i16::MIN.into(), i16::MAX.into()) as i16))
        }
        "pk_u16_u32" => op(|a: u32, b: u32| [a, b].map(|x| x.min(u16::MAX.into()) as u16)),
        other => {
            let byte: u32 = other.strip_prefix("f32_ubyte")?.parse().ok()?;
            op(move |a: u32| f32::from((a >> (8 * byte)) as u8))
        }
    })
}
