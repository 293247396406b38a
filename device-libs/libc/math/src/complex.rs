//! The complex functions, with the values that C's annex G gives them at zeros, infinities and NaNs.
//!
//! The inverse functions are built from square roots as W. Kahan proposed, so that the sign of a zero picks the side
//! of a branch cut.

use crate::real::{asinh, atan2, cosh, exp, fma, hypot, log, log1p, sincos, sinh, sqrt};
use core::f64::consts::{FRAC_PI_2, LN_2};

const NAN: f64 = f64::NAN;
const INFINITY: f64 = f64::INFINITY;
/// The largest whole number whose exponential is finite.
const EXP_LIMIT: f64 = 709.0;
/// Beyond this, a square may overflow, and adding one changes nothing.
const LARGE: f64 = 1e150;

/// A `double _Complex`: the real part, and the imaginary one.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Complex(pub f64, pub f64);

/// Keeps one copy of each function in an image.
macro_rules! shared {
    ($($function:item)+) => {$(
        #[inline(never)]
        #[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:noinline norecurse"))]
        $function
    )+};
}

impl Complex {
    /// The mirror image in the diagonal, which turns a circular function into its hyperbolic twin.
    fn swap(self) -> Self {
        Self(self.1, self.0)
    }

    /// The size of the larger part that is a number.
    fn larger(self) -> f64 {
        self.0.abs().max(self.1.abs())
    }

    fn is_infinite(self) -> bool {
        self.larger() == INFINITY
    }

    /// The square of the absolute value less one, without cancellation.
    fn norm_less_one(self) -> f64 {
        let square = |x: f64| (x * x, fma(x, x, -(x * x)));
        let sum = |a: f64, b: f64| {
            let (sum, b_part) = (a + b, (a + b) - a);
            (sum, (a - (sum - b_part)) + (b - b_part))
        };
        let (x, y) = (square(self.larger()), square(self.0.abs().min(self.1.abs())));
        let (high, low) = (sum(x.0, -1.0), sum(x.1, y.1));
        let middle = sum(high.0, y.0);
        (middle.0 + low.0) + (middle.1 + high.1 + low.1)
    }

    /// The roots of `1 - z` and `1 + z`.
    fn roots(self) -> (Self, Self) {
        (Self(1.0 - self.0, -self.1).sqrt(), Self(1.0 + self.0, self.1).sqrt())
    }

    /// `cproj`.
    pub fn proj(self) -> Self {
        if self.is_infinite() { Self(INFINITY, 0_f64.copysign(self.1)) } else { self }
    }

    /// `cpow`.
    pub fn pow(self, power: Self) -> Self {
        power.times(self.log()).exp()
    }

    /// `csin`.
    pub fn sin(self) -> Self {
        self.swap().sinh().swap()
    }

    /// `ccos`.
    pub fn cos(self) -> Self {
        Self(-self.1, self.0).cosh()
    }

    /// `ctan`.
    pub fn tan(self) -> Self {
        self.swap().tanh().swap()
    }

    /// `csinh`.
    pub fn sinh(self) -> Self {
        self.hyperbolic(false)
    }

    /// `ccosh`.
    pub fn cosh(self) -> Self {
        self.hyperbolic(true)
    }

    /// `catan`.
    pub fn atan(self) -> Self {
        self.swap().atanh().swap()
    }

    /// `casinh`.
    pub fn asinh(self) -> Self {
        self.swap().asin().swap()
    }

    /// `cacosh`.
    pub fn acosh(self) -> Self {
        let Self(angle, length) = self.acos();
        Self(length.abs(), angle.copysign(self.1))
    }

    shared! {
        /// The product, which is infinite if a factor is and the other is not zero.
        pub fn times(self, other: Self) -> Self {
            let plain = |Self(a, b), Self(c, d)| Self(a * c - b * d, a * d + b * c);
            let product = plain(self, other);
            let overflows = (self.larger() * other.larger()).is_infinite();
            if !(product.0.is_nan() && product.1.is_nan() && (overflows || self.is_infinite() || other.is_infinite())) {
                return product;
            }
            let direction = |z: Self| {
                let part = |x: f64| match z.is_infinite() {
                    true => f64::from(x.is_infinite()).copysign(x),
                    false if x.is_nan() => 0_f64.copysign(x),
                    false => x,
                };
                Self(part(z.0), part(z.1))
            };
            let Self(x, y) = plain(direction(self), direction(other));
            Self(x * INFINITY, y * INFINITY)
        }

        /// `csqrt`.
        pub fn sqrt(self) -> Self {
            let Self(x, y) = self;
            if y.is_infinite() {
                return Self(INFINITY, y);
            }
            // Scaling by a power of four is exact, and keeps the sum within range.
            let back = if self.larger() > 1.0 { 2.0 } else { 1.0 / (1_u64 << 54) as f64 };
            let scale = 1.0 / (back * back);
            let larger = back * sqrt((x.abs() * scale + hypot(x * scale, y * scale)) / 2.0);
            let smaller = if larger == 0.0 { 0.0 } else { y.abs() / (2.0 * larger) };
            if x >= 0.0 { Self(larger, smaller.copysign(y)) } else { Self(smaller, larger.copysign(y)) }
        }

        /// `cexp`.
        pub fn exp(self) -> Self {
            match self {
                Self(x, y) if y == 0.0 => Self(exp(x), y),
                Self(x, y) if x == -INFINITY && !y.is_finite() => Self(0.0, 0_f64.copysign(y)),
                Self(x, y) if !y.is_finite() => Self(if x == INFINITY { x } else { NAN }, NAN),
                Self(x, y) => {
                    let (sin, cos) = sincos(y);
                    Self(cos, sin).grown(x, 1.0)
                }
            }
        }

        /// `self * factor * exp(power)`, which overflows only if the result does.
        fn grown(mut self, mut power: f64, mut factor: f64) -> Self {
            for is_last in [false, false, true] {
                let step = if power > EXP_LIMIT && !is_last { EXP_LIMIT } else { power };
                let growth = exp(step) * factor;
                self = Self(self.0 * growth, self.1 * growth);
                if step == power {
                    break;
                }
                (power, factor) = (power - step, 1.0);
            }
            self
        }

        /// `clog`.
        pub fn log(self) -> Self {
            let Self(x, y) = self;
            let scaled = |scale: f64, bits: f64| log(hypot(x * scale, y * scale)) - bits * LN_2;
            let real = match self.larger() {
                0.5..2.0 if !x.is_nan() && !y.is_nan() => log1p(self.norm_less_one()) / 2.0,
                1e300.. => scaled(0.5, -1.0),
                ..1e-300 => scaled((1_u64 << 54) as f64, 54.0),
                _ => scaled(1.0, 0.0),
            };
            Self(real, atan2(y, x))
        }

        /// `csinh` and `ccosh`, which differ in the part that each factor goes to.
        fn hyperbolic(self, is_cosh: bool) -> Self {
            let Self(x, y) = self;
            let ((sin, cos), sign) = (sincos(y), 1_f64.copysign(x));
            let (real_sign, imaginary_sign) = if is_cosh { (1.0, sign) } else { (sign, 1.0) };
            let Self(real, imaginary) = if x.abs() > EXP_LIMIT {
                Self(real_sign * cos, imaginary_sign * sin).grown(x.abs(), 0.5)
            } else {
                let (real, imaginary) = if is_cosh { (cosh(x), sinh(x)) } else { (sinh(x), cosh(x)) };
                Self(real * cos, imaginary * sin)
            };
            match (y.is_finite(), is_cosh) {
                (true, _) if y == 0.0 => Self(real, imaginary_sign * y),
                (false, true) if x == 0.0 => Self(NAN, 0.0),
                (false, false) if x == 0.0 => Self(x, NAN),
                (false, _) if x.is_infinite() => Self(INFINITY, NAN),
                _ => Self(real, imaginary),
            }
        }

        /// `ctanh`.
        pub fn tanh(self) -> Self {
            let Self(x, y) = self;
            let (sin, cos) = sincos(y);
            if x.is_infinite() && !y.is_finite() {
                return Self(x.signum(), 0_f64.copysign(y));
            }
            if x.abs() > EXP_LIMIT / 2.0 && y.is_finite() {
                let small = exp(-x.abs());
                return Self(x.signum(), 4.0 * sin * cos * small * small);
            }
            let odd = sinh(x);
            let divisor = odd * odd + cos * cos;
            Self(if x == 0.0 { x } else { odd * cosh(x) / divisor }, if y == 0.0 { y } else { sin * cos / divisor })
        }

        /// `casin`.
        pub fn asin(self) -> Self {
            let Self(x, y) = self;
            if self.larger() > LARGE {
                return Self(atan2(x, y.abs()), (self.log().0 + LN_2).copysign(y));
            }
            let (below, above) = self.roots();
            let real = if x == 0.0 { x } else { atan2(x, below.0 * above.0 - below.1 * above.1) };
            Self(real, asinh(below.0 * above.1 - below.1 * above.0))
        }

        /// `cacos`.
        pub fn acos(self) -> Self {
            let Self(x, y) = self;
            if self.larger() > LARGE {
                return Self(atan2(y.abs(), x), (self.log().0 + LN_2).copysign(-y));
            }
            let (below, above) = self.roots();
            let real = if x == 0.0 { FRAC_PI_2 } else { 2.0 * atan2(below.0, above.0) };
            Self(real, asinh(above.0 * below.1 - above.1 * below.0))
        }

        /// `catanh`.
        pub fn atanh(self) -> Self {
            let (x, y) = (self.0.abs(), self.1);
            let Self(real, imaginary) = if self.larger() > LARGE {
                let half = hypot(x / 2.0, y / 2.0);
                let real = if self.is_infinite() { 0.0 } else { x / 4.0 / half / half };
                let is_unknown = y.is_nan() || x.is_nan() && y.is_finite();
                Self(real, if is_unknown { NAN } else { FRAC_PI_2.copysign(y) })
            } else if x.is_nan() || y.is_nan() {
                Self(if x == 0.0 { x } else { NAN }, NAN)
            } else {
                let real = match x == 1.0 && y.abs() < 1.0 / LARGE {
                    true => (LN_2 - log(y.abs())) / 2.0,
                    false => log1p(4.0 * x / ((1.0 - x) * (1.0 - x) + y * y)) / 4.0,
                };
                Self(real, atan2(2.0 * y, 0.0 - self.norm_less_one()) / 2.0)
            };
            Self(real.copysign(self.0), imaginary)
        }
    }
}
