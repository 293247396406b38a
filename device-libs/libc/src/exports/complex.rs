//! The parts of `<complex.h>` that clang neither expands nor finds in the ROCm device libraries.
//! Their `float` versions are in `arch/complex.ll`.

use crate::complex::magnitude;

/// A `double _Complex`, which travels as its two parts.
#[repr(C)]
struct Complex(f64, f64);

standard! {
    fn creal(real: f64, _imaginary: f64) -> f64 { real }
    fn cimag(_real: f64, imaginary: f64) -> f64 { imaginary }
    fn conj(real: f64, imaginary: f64) -> Complex { Complex(real, -imaginary) }
    fn cabs(real: f64, imaginary: f64) -> f64 { magnitude(real, imaginary) }

    // clang's headers find these in the device libraries, but flang calls them by name.
    fn hypot(x: f64, y: f64) -> f64 { magnitude(x, y) }
    fn hypotf(x: f32, y: f32) -> f32 { magnitude(x.into(), y.into()) as f32 }
}
