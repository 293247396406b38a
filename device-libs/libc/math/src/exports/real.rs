//! `<math.h>`, with POSIX's Bessel functions, which flang calls. `hypot` and `nan` are in the other two members.

use crate::real;
use c_text::standard;
use core::intrinsics;
use core::num::FpCategory;

/// Defines a function for both precisions. The body sees its reals as doubles.
macro_rules! both {
    ($($name:ident($($order:ident)?; $($x:ident),+ $(; $other:ident: $type:ty)?) -> $result:ident $body:block)+) => {$(
        both!(@ stringify!($name), f64, $result, ($($order)?; $($x),+ $(; $other: $type)?) $body);
        both!(@ concat!(stringify!($name), "f"), f32, $result, ($($order)?; $($x),+ $(; $other: $type)?) $body);
    )+};
    (@ $symbol:expr, $real:ty, $result:ident, ($($order:ident)?; $($x:ident),+ $(; $other:ident: $type:ty)?) $body:block) => {
        const _: () = {
            #[allow(dead_code, reason = "some results are integers")]
            type Real = $real;

            #[unsafe(export_name = $symbol)]
            extern "C" fn function($($order: i32,)? $($x: $real),+ $(, $other: $type)?) -> $result {
                $(let $x = f64::from($x);)+
                let result = $body;
                result as $result
            }
        };
    };
}

macro_rules! unary {
    ($($name:ident)+) => { both! {$($name(; x) -> Real { real::$name(x) })+} };
}

unary! {
    acos asin asinh atan atanh cbrt cosh erf erfc exp exp2 expm1 j0 j1 lgamma log log10 log1p log2 sinh sqrt tan
    tanh tgamma y0 y1
}

both! {
    // The crate's own has a value for large negative numbers.
    acosh(; x) -> Real { if x < 1.0 { f64::NAN } else { real::acosh(x) } }
    sin(; x) -> Real { real::sincos(x).0 }
    cos(; x) -> Real { real::sincos(x).1 }
    jn(order; x) -> Real { real::jn(order, x) }
    yn(order; x) -> Real { real::yn(order, x) }
    atan2(; y, x) -> Real { real::atan2(y, x) }
    pow(; x, y) -> Real { real::pow(x, y) }

    fmod(; x, y) -> Real { real::fmod(x, y) }
    remainder(; x, y) -> Real { real::remquo(x, y).0 }
    remquo(; x, y; quotient: &mut i32) -> Real { second_to(quotient, real::remquo(x, y)) }

    fabs(; x) -> Real { x.abs() }
    copysign(; x, y) -> Real { x.copysign(y) }
    fmax(; x, y) -> Real { x.max(y) }
    fmin(; x, y) -> Real { x.min(y) }
    fdim(; x, y) -> Real { libm::fdim(x, y) }

    ceil(; x) -> Real { intrinsics::ceilf64(x) }
    floor(; x) -> Real { intrinsics::floorf64(x) }
    trunc(; x) -> Real { intrinsics::truncf64(x) }
    round(; x) -> Real { intrinsics::roundf64(x) }
    lround(; x) -> i64 { intrinsics::roundf64(x) }
    llround(; x) -> i64 { intrinsics::roundf64(x) }
    rint(; x) -> Real { intrinsics::round_ties_even_f64(x) }
    nearbyint(; x) -> Real { intrinsics::round_ties_even_f64(x) }
    lrint(; x) -> i64 { intrinsics::round_ties_even_f64(x) }
    llrint(; x) -> i64 { intrinsics::round_ties_even_f64(x) }
    modf(; x; whole: &mut Real) -> Real {
        let (fraction, rest) = libm::modf(x);
        second_to(whole, (fraction, rest as Real))
    }

    frexp(; x; exponent: &mut i32) -> Real { second_to(exponent, libm::frexp(x)) }
    ldexp(; x; power: i32) -> Real { libm::scalbn(x, power) }
    scalbn(; x; power: i32) -> Real { libm::scalbn(x, power) }
    scalbln(; x; power: i64) -> Real { libm::scalbn(x, power.clamp(-9999, 9999) as i32) }
    ilogb(; x) -> i32 { libm::ilogb(x) }
    logb(; x) -> Real {
        match x.classify() {
            FpCategory::Nan | FpCategory::Infinite => x.abs(),
            FpCategory::Zero => f64::NEG_INFINITY,
            FpCategory::Subnormal | FpCategory::Normal => libm::ilogb(x).into(),
        }
    }
}

standard! {
    fn fma(x: f64, y: f64, z: f64) -> f64 { real::fma(x, y, z) }
    fn fmaf(x: f32, y: f32, z: f32) -> f32 { intrinsics::fmaf32(x, y, z) }
    fn nextafter(x: f64, towards: f64) -> f64 { libm::nextafter(x, towards) }
    fn nextafterf(x: f32, towards: f32) -> f32 { libm::nextafterf(x, towards) }

    // What `fpclassify` becomes under `-Os`.
    fn __fpclassify(x: f64) -> i32 { class_number(x.classify()) }
    fn __fpclassifyf(x: f32) -> i32 { class_number(x.classify()) }
}

fn second_to<T>(place: &mut T, (first, second): (f64, T)) -> f64 {
    *place = second;
    first
}

fn class_number(class: FpCategory) -> i32 {
    match class {
        FpCategory::Nan => 0,
        FpCategory::Infinite => 1,
        FpCategory::Zero => 2,
        FpCategory::Subnormal => 3,
        FpCategory::Normal => 4,
    }
}
