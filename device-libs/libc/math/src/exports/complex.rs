//! `<complex.h>`, but for the few functions that are in the runtime's own member.

#![allow(improper_ctypes_definitions, reason = "the arrays stand for `float _Complex`")]

use crate::complex::Complex;
use crate::real::atan2;
use c_text::standard;

/// How clang passes a `float _Complex`. Only the `unadjusted` convention leaves an array as it is.
type Single = [u32; 2];

fn widen([real, imaginary]: Single) -> Complex {
    Complex(f32::from_bits(real).into(), f32::from_bits(imaginary).into())
}

fn narrow(Complex(real, imaginary): Complex) -> Single {
    [(real as f32).to_bits(), (imaginary as f32).to_bits()]
}

macro_rules! unary {
    ($attributes:literal: $($name:ident)+) => {$(
        const _: () = {
            #[unsafe(export_name = concat!("c", stringify!($name)))]
            extern "C" fn double(real: f64, imaginary: f64) -> Complex {
                Complex(real, imaginary).$name()
            }

            #[unsafe(export_name = concat!("c", stringify!($name), "f"))]
            #[unsafe(link_section = $attributes)]
            extern "unadjusted" fn single(z: Single) -> Single {
                narrow(widen(z).$name())
            }
        };
    )+};
}

unary!("llvm:norecurse": cos exp log proj sin sqrt tan tanh);
// flang calls these too, with an array of floats in the same registers. The optimiser would drop the arguments of a
// call whose types differ from its callee's, unless it must leave the callee alone.
unary!("llvm:norecurse noinline optnone": acos acosh asin asinh atan atanh cosh sinh);

standard! {
    fn carg(real: f64, imaginary: f64) -> f64 { atan2(imaginary, real) }
    fn cpow(a: f64, b: f64, c: f64, d: f64) -> Complex { Complex(a, b).pow(Complex(c, d)) }

    /// What `*` calls in a file that does not include `<complex.h>`.
    fn __muldc3(a: f64, b: f64, c: f64, d: f64) -> Complex { Complex(a, b).times(Complex(c, d)) }
}

#[unsafe(no_mangle)]
extern "unadjusted" fn cargf(z: Single) -> f32 {
    let Complex(real, imaginary) = widen(z);
    atan2(imaginary, real) as f32
}

#[unsafe(no_mangle)]
extern "unadjusted" fn cpowf(z: Single, power: Single) -> Single {
    narrow(widen(z).pow(widen(power)))
}

#[unsafe(no_mangle)]
extern "unadjusted" fn __mulsc3(a: f32, b: f32, c: f32, d: f32) -> Single {
    narrow(Complex(a.into(), b.into()).times(Complex(c.into(), d.into())))
}
