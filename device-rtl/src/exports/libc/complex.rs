//! The parts of `<complex.h>` that clang neither expands nor finds in the ROCm device libraries.
//! Their `float` versions are in `arch/complex.ll`.

use core::intrinsics::sqrtf64;

/// A `double _Complex`, which travels as its two parts.
#[repr(C)]
struct Complex(f64, f64);

standard! {
    fn creal(real: f64, _imaginary: f64) -> f64 { real }
    fn cimag(_real: f64, imaginary: f64) -> f64 { imaginary }
    fn conj(real: f64, imaginary: f64) -> Complex { Complex(real, -imaginary) }
    fn cabs(real: f64, imaginary: f64) -> f64 { magnitude(real, imaginary) }
}

fn magnitude(real: f64, imaginary: f64) -> f64 {
    let larger = real.abs().max(imaginary.abs());
    if larger.is_infinite() {
        return larger;
    }
    // Scaling by a power of two is exact, and keeps the squares within range.
    let scale = match larger {
        1e150.. => f64::from_bits((1023 - 600) << 52),
        ..1e-150 => f64::from_bits((1023 + 600) << 52),
        _ => 1.0,
    };
    let (real, imaginary) = (real * scale, imaginary * scale);
    sqrtf64(real * real + imaginary * imaginary) / scale
}
