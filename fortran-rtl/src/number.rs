//! Elements of any kind, widened so that a reduction is written once for each category.

use crate::descriptor::{Category, Descriptor};
use core::ops::{Add, Mul};

/// A complex number, laid out as Fortran's.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Complex<T = f64>(pub T, pub T);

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

/// The widest type of a category. Integers wrap, as the runtime is built without overflow checks.
pub trait Number: Copy + Add<Output = Self> + Mul<Output = Self> {
    const ZERO: Self;
    const ONE: Self;

    /// An element of an array of this category or a lower one.
    fn load(array: Descriptor, index: usize) -> Self;

    /// Sets an element of an array of this category.
    fn store(self, array: Descriptor, index: usize);
}

/// A [`Number`] that can be compared.
pub trait Ordered: Number + PartialOrd {
    /// The lowest and the highest finite value of so many bytes.
    fn limits(bytes: usize) -> (Self, Self);
}

fn read<T>(array: Descriptor, index: usize) -> T {
    // SAFETY: callers pick `T` by the descriptor, and keep within its length.
    unsafe { array.element(index).cast::<T>().read() }
}

fn write<T>(array: Descriptor, index: usize, value: T) {
    // SAFETY: as for `read`.
    unsafe { array.element(index).cast::<T>().write(value) }
}

/// Logicals too, which are true when not zero.
impl Number for i64 {
    const ZERO: Self = 0;
    const ONE: Self = 1;

    fn load(array: Descriptor, index: usize) -> Self {
        match array.element_bytes() {
            1 => read::<i8>(array, index).into(),
            2 => read::<i16>(array, index).into(),
            4 => read::<i32>(array, index).into(),
            _ => read(array, index),
        }
    }

    fn store(self, array: Descriptor, index: usize) {
        match array.element_bytes() {
            1 => write(array, index, self as i8),
            2 => write(array, index, self as i16),
            4 => write(array, index, self as i32),
            _ => write(array, index, self),
        }
    }
}

impl Ordered for i64 {
    fn limits(bytes: usize) -> (Self, Self) {
        let highest = Self::MAX >> (64 - 8 * bytes);
        (!highest, highest)
    }
}

impl Number for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    fn load(array: Descriptor, index: usize) -> Self {
        match (array.category(), array.element_bytes()) {
            (Category::Integer, _) => i64::load(array, index) as Self,
            (_, 4) => read::<f32>(array, index).into(),
            _ => read(array, index),
        }
    }

    fn store(self, array: Descriptor, index: usize) {
        if array.element_bytes() == 4 {
            write(array, index, self as f32)
        } else {
            write(array, index, self)
        }
    }
}

impl Ordered for f64 {
    fn limits(bytes: usize) -> (Self, Self) {
        let highest = if bytes == 4 { f32::MAX.into() } else { Self::MAX };
        (-highest, highest)
    }
}

impl Number for Complex {
    const ZERO: Self = Self(0.0, 0.0);
    const ONE: Self = Self(1.0, 0.0);

    fn load(array: Descriptor, index: usize) -> Self {
        match (array.category(), array.element_bytes()) {
            (Category::Complex, 8) => {
                let Complex::<f32>(real, imaginary) = read(array, index);
                Self(real.into(), imaginary.into())
            }
            (Category::Complex, _) => read(array, index),
            _ => Self(f64::load(array, index), 0.0),
        }
    }

    fn store(self, array: Descriptor, index: usize) {
        if array.element_bytes() == 8 {
            write(array, index, self.narrow())
        } else {
            write(array, index, self)
        }
    }
}
