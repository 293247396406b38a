//! Elements of any kind, widened so that an intrinsic function is written once for each category.

use crate::complex::Complex;
use crate::descriptor::Descriptor;
use crate::element::Category;
use crate::text::Text;
use core::ops::{Add, Mul};

/// The widest type of a category. Integers of kind 16 have their own, as it is slow.
pub trait Element: Copy + PartialEq {
    /// # Safety
    ///
    /// `element` must be one of `array`, which is of this category or a lower one.
    unsafe fn read(array: Descriptor, element: *mut u8) -> Self;

    /// # Safety
    ///
    /// `element` must be one of `array`, which is of this category.
    unsafe fn write(self, array: Descriptor, element: *mut u8);

    fn load(array: Descriptor, index: usize) -> Self {
        // SAFETY: callers pick the type by the descriptor, and keep within its length.
        unsafe { Self::read(array, array.element(index)) }
    }

    fn store(self, array: Descriptor, index: usize) {
        // SAFETY: as for `load`.
        unsafe { self.write(array, array.element(index)) }
    }
}

/// Integers wrap, as the runtime is built without overflow checks.
pub trait Number: Element + Add<Output = Self> + Mul<Output = Self> {
    const ZERO: Self;
    const ONE: Self;
}

/// A [`Number`] that can be compared.
pub trait Ordered: Number + PartialOrd {
    /// The lowest and the highest finite value of so many bytes.
    fn limits(bytes: usize) -> (Self, Self);
}

macro_rules! integers {
    ($($type:ty),+) => {$(
        /// Logicals too, which are true when not zero.
        impl Element for $type {
            unsafe fn read(array: Descriptor, element: *mut u8) -> Self {
                // SAFETY: the size picks the type.
                unsafe {
                    match array.element_bytes() {
                        1 => element.cast::<i8>().read().into(),
                        2 => element.cast::<i16>().read().into(),
                        4 => element.cast::<i32>().read().into(),
                        8 => element.cast::<i64>().read().into(),
                        _ => element.cast::<Self>().read_unaligned(),
                    }
                }
            }

            unsafe fn write(self, array: Descriptor, element: *mut u8) {
                // SAFETY: the size picks the type.
                unsafe {
                    match array.element_bytes() {
                        1 => element.cast::<i8>().write(self as i8),
                        2 => element.cast::<i16>().write(self as i16),
                        4 => element.cast::<i32>().write(self as i32),
                        8 => element.cast::<i64>().write(self as i64),
                        _ => element.cast::<i128>().write_unaligned(self as i128),
                    }
                }
            }
        }

        impl Number for $type {
            const ZERO: Self = 0;
            const ONE: Self = 1;
        }

        impl Ordered for $type {
            fn limits(bytes: usize) -> (Self, Self) {
                let highest = Self::MAX >> (8 * (size_of::<Self>() - bytes));
                (!highest, highest)
            }
        }
    )+};
}

integers!(i64, i128);

impl Element for f64 {
    unsafe fn read(array: Descriptor, element: *mut u8) -> Self {
        // SAFETY: the category and the size pick the type.
        unsafe {
            match (array.category(), array.element_bytes()) {
                (Category::Integer, 16) => {
                    // The code generator's own conversion is hundreds of instructions.
                    let value = i128::read(array, element);
                    let (high, low) =
                        ((value.unsigned_abs() >> 64) as u64, value.unsigned_abs() as u64);
                    let magnitude = high as Self * (1_u128 << 64) as Self + low as Self;
                    if value < 0 { -magnitude } else { magnitude }
                }
                (Category::Integer, _) => i64::read(array, element) as Self,
                (_, 4) => element.cast::<f32>().read().into(),
                _ => element.cast::<Self>().read(),
            }
        }
    }

    unsafe fn write(self, array: Descriptor, element: *mut u8) {
        // SAFETY: the size picks the type.
        unsafe {
            match array.element_bytes() {
                4 => element.cast::<f32>().write(self as f32),
                _ => element.cast::<Self>().write(self),
            }
        }
    }
}

impl Number for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;
}

impl Ordered for f64 {
    fn limits(bytes: usize) -> (Self, Self) {
        let highest = if bytes == 4 { f32::MAX.into() } else { Self::MAX };
        (-highest, highest)
    }
}

impl Element for Complex {
    unsafe fn read(array: Descriptor, element: *mut u8) -> Self {
        // SAFETY: the category and the size pick the type.
        unsafe {
            match (array.category(), array.element_bytes()) {
                (Category::Complex, 8) => element.cast::<Complex<f32>>().read().widen(),
                (Category::Complex, _) => element.cast::<Self>().read(),
                _ => Self(f64::read(array, element), 0.0),
            }
        }
    }

    unsafe fn write(self, array: Descriptor, element: *mut u8) {
        // SAFETY: the size picks the type.
        unsafe {
            match array.element_bytes() {
                8 => element.cast::<Complex<f32>>().write(self.narrow()),
                _ => element.cast::<Self>().write(self),
            }
        }
    }
}

impl Number for Complex {
    const ZERO: Self = Self(0.0, 0.0);
    const ONE: Self = Self(1.0, 0.0);
}

impl Element for Text {
    unsafe fn read(array: Descriptor, element: *mut u8) -> Self {
        // SAFETY: the caller vouches for the element.
        unsafe { Self::at(array, element) }
    }

    unsafe fn write(self, array: Descriptor, element: *mut u8) {
        // SAFETY: the caller vouches for the element.
        unsafe { Self::at(array, element) }.set(self.characters())
    }
}
