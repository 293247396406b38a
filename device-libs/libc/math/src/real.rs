//! One copy of each of the `libm` crate's larger functions, and the hardware's own where it has them.

#[cfg(target_arch = "amdgpu")]
pub use core::intrinsics::{fmaf64 as fma, sqrtf64 as sqrt};
#[cfg(not(target_arch = "amdgpu"))]
pub use libm::{fma, sqrt};

macro_rules! shared {
    ($($name:ident($($parameter:ident: $type:ty),+) -> $result:ty;)+) => {$(
        #[doc = concat!("C's `", stringify!($name), "`.")]
        #[inline(never)]
        #[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:noinline norecurse"))]
        pub fn $name($($parameter: $type),+) -> $result {
            libm::$name($($parameter),+)
        }
    )+};
    ($($unary:ident)+, $($binary:ident)+) => {
        shared! { $($unary(x: f64) -> f64;)+ $($binary(x: f64, y: f64) -> f64;)+ }
    };
}

shared! {
    acos acosh asin asinh atan atanh cbrt cosh erf erfc exp exp2 expm1 j0 j1 lgamma log log10 log1p log2 sinh tan tanh
    tgamma y0 y1,
    atan2 fmod hypot pow
}

shared! {
    sincos(x: f64) -> (f64, f64);
    remquo(x: f64, y: f64) -> (f64, i32);
    jn(order: i32, x: f64) -> f64;
    yn(order: i32, x: f64) -> f64;
}
