//! The mathematical methods that `f32` and `f64` only have with `std`.

/// Each row is a method and its name in C, from which ROCm's math library takes its own.
macro_rules! float {
    ($($(#[$doc:meta])* $method:ident($($other:ident),*) = $c_name:literal;)+) => {
        /// The methods of `std`'s floats, under the same names.
        ///
        /// On the device they are those of ROCm's math library, and on the host those of C's, so a
        /// function that uses them runs on both. The results may differ in the last digits.
        ///
        /// ```
        /// use gcnrt_device::Float;
        ///
        /// fn gaussian<T: Float + core::ops::Neg<Output = T>>(x: T) -> T {
        ///     (-x.powi(2)).exp()
        /// }
        /// assert_eq!(gaussian(0.0), 1.0);
        /// ```
        pub trait Float: Copy {
            $($(#[$doc])* fn $method(self $(, $other: Self)*) -> Self;)+

            /// `self` to a whole power.
            fn powi(self, power: i32) -> Self;
        }

        float!(@impl f32, "_f32", "f"; $($method($($other),*) $c_name)+);
        float!(@impl f64, "_f64", ""; $($method($($other),*) $c_name)+);
    };
    (
        @impl $type:ty, $device_suffix:literal, $host_suffix:literal;
        $($method:ident($($other:ident),*) $c_name:literal)+
    ) => {
        impl Float for $type {
            $(
                #[inline]
                fn $method(self $(, $other: Self)*) -> Self {
                    unsafe extern "C" {
                        #[cfg_attr(target_arch = "amdgpu", link_name = concat!("__ocml_", $c_name, $device_suffix))]
                        #[cfg_attr(not(target_arch = "amdgpu"), link_name = concat!($c_name, $host_suffix))]
                        safe fn function(value: $type $(, $other: $type)*) -> $type;
                    }
                    function(self $(, $other)*)
                }
            )+

            #[inline]
            fn powi(self, power: i32) -> Self {
                let (mut result, mut square, mut bits) = (1.0, self, power.unsigned_abs());
                while bits != 0 {
                    result *= if bits % 2 == 1 { square } else { 1.0 };
                    (square, bits) = (square * square, bits / 2);
                }
                if power < 0 { 1.0 / result } else { result }
            }
        }
    };
}

float! {
    /// The square root.
    sqrt() = "sqrt";
    /// The cube root.
    cbrt() = "cbrt";
    /// The length of the vector `(self, other)`.
    hypot(other) = "hypot";
    /// `self` to a power.
    powf(power) = "pow";
    /// `self * factor + term`, rounded once.
    mul_add(factor, term) = "fma";
    /// e to the power of `self`.
    exp() = "exp";
    /// 2 to the power of `self`.
    exp2() = "exp2";
    /// `exp() - 1`, accurate near zero.
    exp_m1() = "expm1";
    /// The natural logarithm.
    ln() = "log";
    /// The natural logarithm of `1 + self`, accurate near zero.
    ln_1p() = "log1p";
    /// The logarithm to base 2.
    log2() = "log2";
    /// The logarithm to base 10.
    log10() = "log10";
    /// The sine, of radians.
    sin() = "sin";
    /// The cosine, of radians.
    cos() = "cos";
    /// The tangent, of radians.
    tan() = "tan";
    /// The inverse sine.
    asin() = "asin";
    /// The inverse cosine.
    acos() = "acos";
    /// The inverse tangent.
    atan() = "atan";
    /// The angle of the vector `(x, self)`.
    atan2(x) = "atan2";
    /// The hyperbolic sine.
    sinh() = "sinh";
    /// The hyperbolic cosine.
    cosh() = "cosh";
    /// The hyperbolic tangent.
    tanh() = "tanh";
    /// The inverse hyperbolic sine.
    asinh() = "asinh";
    /// The inverse hyperbolic cosine.
    acosh() = "acosh";
    /// The inverse hyperbolic tangent.
    atanh() = "atanh";
    /// The nearest whole number that is not greater.
    floor() = "floor";
    /// The nearest whole number that is not less.
    ceil() = "ceil";
    /// The nearest whole number, with halves rounded away from zero.
    round() = "round";
    /// The nearest whole number, with halves rounded to an even one.
    round_ties_even() = "rint";
    /// The whole part.
    trunc() = "trunc";
}
