//! Arithmetic on complex numbers.

use device_rtl::arch;

/// The absolute value, which overflows only if the result does.
pub fn magnitude(real: f64, imaginary: f64) -> f64 {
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
    arch::sqrt(real * real + imaginary * imaginary) / scale
}
