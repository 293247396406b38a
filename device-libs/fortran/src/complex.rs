//! Complex numbers, and the functions of them that flang does not find in the ROCm device libraries.
//!
//! The inverse functions are built from square roots as W. Kahan proposed, so that the sign of a
//! zero picks the side of a branch cut. Single precision is computed in double.

use core::f64::consts::FRAC_PI_2;
use core::intrinsics::sqrtf64;
use core::ops::{Add, Mul};
use libm::{asinh, atan2, cosh, hypot, log1p, sincos, sinh};

/// A complex number, laid out as Fortran's.
#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
pub struct Complex<T = f64>(pub T, pub T);

impl Complex<f32> {
    pub fn widen(self) -> Complex {
        Complex(self.0.into(), self.1.into())
    }
}

impl Complex {
    pub fn conjugate(self) -> Self {
        Self(self.0, -self.1)
    }

    pub fn narrow(self) -> Complex<f32> {
        Complex(self.0 as f32, self.1 as f32)
    }

    /// The mirror image in the diagonal, which turns a circular function into its hyperbolic twin.
    fn swap(self) -> Self {
        Self(self.1, self.0)
    }

    /// Smith's division, which scales by the divisor's larger part so as not to overflow
    /// needlessly.
    pub fn divide(self, by: Self) -> Self {
        // Multiplying both by -i swaps the divisor's parts.
        let (Self(a, b), Self(c, d)) = if by.0.abs() >= by.1.abs() {
            (self, by)
        } else {
            (Self(self.1, -self.0), Self(by.1, -by.0))
        };
        let ratio = if d == 0.0 { 0.0 } else { d / c };
        let scale = c + d * ratio;
        Self((a + b * ratio) / scale, (b - a * ratio) / scale)
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    fn sqrt(self) -> Self {
        let Self(x, y) = self;
        // Scaling by a power of four is exact, and keeps the sum within range.
        let (scale, back) = if x.abs().max(y.abs()) > 1.0 { (0.25, 2.0) } else { (16.0, 0.25) };
        let larger = back * sqrtf64((x.abs() * scale + hypot(x * scale, y * scale)) / 2.0);
        let smaller = if y == 0.0 { 0.0 } else { y.abs() / larger / 2.0 };
        if x >= 0.0 { Self(larger, smaller.copysign(y)) } else { Self(smaller, larger.copysign(y)) }
    }

    /// The roots of `1 - z` and `1 + z`.
    fn roots(self) -> (Self, Self) {
        (Self(1.0 - self.0, -self.1).sqrt(), Self(1.0 + self.0, self.1).sqrt())
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn asin(self) -> Self {
        let (below, above) = self.roots();
        Self(atan2(self.0, (below * above).0), asinh((below.conjugate() * above).1))
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn acos(self) -> Self {
        let (below, above) = self.roots();
        Self(2.0 * atan2(below.0, above.0), asinh((above.conjugate() * below).1))
    }

    pub fn atan(self) -> Self {
        self.swap().atanh().swap()
    }

    pub fn asinh(self) -> Self {
        self.swap().asin().swap()
    }

    pub fn acosh(self) -> Self {
        let Self(angle, length) = self.acos();
        Self(length.abs(), angle.copysign(self.1))
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn atanh(self) -> Self {
        let (x, y) = (self.0.abs(), self.1);
        let Self(real, imaginary) = if x.max(y.abs()) > 1e150 {
            // The squares below would overflow.
            Self(Self(1.0, 0.0).divide(Self(x, y)).0, FRAC_PI_2.copysign(y))
        } else {
            let real = log1p(4.0 * x / ((1.0 - x) * (1.0 - x) + y * y)) / 4.0;
            Self(real, atan2(2.0 * y, (1.0 - x) * (1.0 + x) - y * y) / 2.0)
        };
        Self(real.copysign(self.0), imaginary)
    }

    pub fn sinh(self) -> Self {
        self.turn(false)
    }

    pub fn cosh(self) -> Self {
        self.turn(true)
    }

    /// Both hyperbolic functions, which differ in the part that each factor goes to.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    fn turn(self, is_cosh: bool) -> Self {
        let ((sin, cos), odd, even) = (sincos(self.1), sinh(self.0), cosh(self.0));
        let (real, imaginary) = if is_cosh { (even, odd) } else { (odd, even) };
        // An overflow times zero is still zero.
        Self(real * cos, if sin == 0.0 { imaginary.signum() } else { imaginary } * sin)
    }
}

impl Add for Complex {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl Mul for Complex {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(self.0 * other.0 - self.1 * other.1, self.0 * other.1 + self.1 * other.0)
    }
}
