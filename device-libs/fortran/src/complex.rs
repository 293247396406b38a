//! The arithmetic of complex numbers. Their other functions are the C library's.

use core::ops::{Add, Mul};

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
