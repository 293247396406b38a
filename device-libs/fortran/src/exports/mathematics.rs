//! Functions of numbers. Those that flang expects of libm are in the C library.

use super::File;
use crate::complex::Complex;
use crate::descriptor::{Descriptor, Room};
use crate::element::Type;
use crate::libc::{Source, bytes};
use crate::number::Element;
use crate::{kinds, real};

// The C library has these too, but naming them would make every Fortran program's link read its member.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn jn(order: i32, x: f64) -> f64 {
    libm::jn(order, x)
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn yn(order: i32, x: f64) -> f64 {
    libm::yn(order, x)
}

macro_rules! reals {
    ($($kind:literal $type:ty, $model:expr;)+) => {$(
        routine! { inlined ["_FortranAExponent", $kind, "_4"] fn(x: $type) -> i32 { real::exponent(x.into()).unwrap_or(i32::MAX) } }
        routine! { inlined ["_FortranAExponent", $kind, "_8"] fn(x: $type) -> i64 { real::exponent(x.into()).map_or(i64::MAX, i64::from) } }
        routine! { inlined ["_FortranAFraction", $kind] fn(x: $type) -> $type { real::fraction(x.into()) as $type } }
        routine! { inlined ["_FortranASpacing", $kind] fn(x: $type) -> $type { real::spacing(x.into(), $model) as $type } }
        routine! { inlined ["_FortranARRSpacing", $kind] fn(x: $type) -> $type { real::rrspacing(x.into(), $model) as $type } }
        routine! { inlined ["_FortranAErfcScaled", $kind] fn(x: $type) -> $type { real::erfc_scaled(x.into()) as $type } }
        routine! { inlined ["_FortranAScale", $kind] fn(x: $type, power: i64) -> $type { real::scale(x.into(), power) as $type } }

        routine! { inlined ["_FortranASetExponent", $kind] fn(x: $type, power: i64) -> $type {
            real::scale(real::fraction(x.into()), power) as $type
        }}

        routine! { inlined ["_FortranAMod", "Real", $kind] fn(value: $type, by: $type, file: File, line: i32) -> $type {
            Source::new(file, line).require(by != 0.0, "P of MOD is zero");
            value % by
        }}

        routine! { inlined ["_FortranAModulo", "Real", $kind] fn(value: $type, by: $type, file: File, line: i32) -> $type {
            Source::new(file, line).require(by != 0.0, "P of MODULO is zero");
            real::modulo(value.into(), by.into()) as $type
        }}

        reals!($kind $type: "Jn" jn, "Yn" yn);
    )+};
    // Compiled code passes the two values at which a recurrence could start. Each order is computed by itself instead.
    ($kind:literal $type:ty: $($name:literal $function:ident),+) => {$(
        routine! { inlined ["_FortranABessel", $name, "_", $kind]
        fn(result: Descriptor, first: i32, last: i32, x: $type, _start: $type, _next: $type, file: File, line: i32) {
            orders(result, $kind, first, last, |n| $function(n, x.into()), Source::new(file, line))
        }}

        routine! { inlined ["_FortranABessel", $name, "X0_", $kind] fn(result: Descriptor, first: i32, last: i32, file: File, line: i32) {
            orders(result, $kind, first, last, |n| $function(n, 0.0), Source::new(file, line))
        }}
    )+};
}

reals! {
    4 f32, real::SINGLE;
    8 f64, real::DOUBLE;
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn orders(
    result: Descriptor,
    kind: usize,
    first: i32,
    last: i32,
    value: impl Fn(i32) -> f64,
    source: Source,
) {
    let len = (i64::from(last) - i64::from(first) + 1).max(0) as usize;
    result.create(Type::real(kind), 1, [len].into_iter(), source);
    (0..len).for_each(|index| value(first + index as i32).store(result, index));
}

routines! { inlined
    fn __divdc3(a: f64, b: f64, c: f64, d: f64) -> Complex {
        Complex(a, b).divide(Complex(c, d))
    }
}

routines! {
    fn _FortranASelectedIntKind(_file: File, _line: i32, range: *mut u8, kind: i32) -> i32 {
        kinds::integer(integer(range, kind).unwrap_or(0))
    }

    fn _FortranASelectedLogicalKind(_file: File, _line: i32, bits: *mut u8, kind: i32) -> i32 {
        kinds::logical(integer(bits, kind).unwrap_or(0))
    }

    fn _FortranASelectedRealKind(
        _file: File, _line: i32, precision: *mut u8, p_kind: i32, range: *mut u8, r_kind: i32, radix: *mut u8, x_kind: i32
    ) -> i32 {
        let (precision, range) = (integer(precision, p_kind), integer(range, r_kind));
        kinds::real(precision.unwrap_or(0), range.unwrap_or(0), integer(radix, x_kind).unwrap_or(2))
    }

    fn _FortranASelectedCharKind(_file: File, _line: i32, name: *const u8, len: usize) -> i32 {
        kinds::character(bytes(name, len))
    }
}

routines! { inlined
    /// With the next, this lets `nearest` and the functions of `ieee_arithmetic` signal. The device keeps no
    /// flags, and no program can tell: what reads a flag or halts on one does not link.
    fn _FortranAMapException(exceptions: u32) -> u32 {
        exceptions
    }

    fn _FortranAferaiseexcept(_exceptions: u32) {}
}

/// An optional integer of `kind`.
fn integer(address: *mut u8, kind: i32) -> Option<i64> {
    (!address.is_null()).then(|| {
        let value = i128::load(Room::<0>::new().scalar(address, Type::integer(kind as usize)), 0);
        value.clamp(i64::MIN.into(), i64::MAX.into()) as i64
    })
}

/// The body of `__divsc3` in `arch/complex.ll`.
#[unsafe(export_name = "gcnrt.divide_complex4")]
extern "C" fn divide_complex4(a: f32, b: f32, c: f32, d: f32) -> Complex<f32> {
    Complex(a, b).widen().divide(Complex(c, d).widen()).narrow()
}
