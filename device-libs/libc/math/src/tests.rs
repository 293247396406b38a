//! Compares the complex functions with those of the host's C library, which these tests take to be GNU's.

extern crate std;

use crate::complex::Complex;
use fastrand::Rng;
use std::vec::Vec;

/// The bound that `docs/libraries.md` states, for each part.
const ULPS: u64 = 8;

type Pair = (&'static str, fn(Complex) -> Complex, extern "C" fn(Complex) -> Complex);

macro_rules! pairs {
    ($($ours:ident $theirs:ident)+) => {
        #[link(name = "m")]
        unsafe extern "C" {
            $(safe fn $theirs(z: Complex) -> Complex;)+
            safe fn cpow(z: Complex, power: Complex) -> Complex;
        }
        const PAIRS: &[Pair] = &[$((stringify!($theirs), Complex::$ours, $theirs)),+];
    };
}

pairs! {
    acos cacos acosh cacosh asin casin asinh casinh atan catan atanh catanh cos ccos cosh ccosh exp cexp log clog
    proj cproj sin csin sinh csinh sqrt csqrt tan ctan tanh ctanh
}

/// Zeros of different signs are far apart, unless `is_sign_free`.
fn is_close(ours: f64, theirs: f64, is_sign_free: bool) -> bool {
    let [ours, theirs] = [ours, theirs].map(|it| if is_sign_free { it.abs() } else { it });
    ours.is_nan() && theirs.is_nan() || ours.to_bits().abs_diff(theirs.to_bits()) <= ULPS
}

fn assert_all_close(z: Complex) {
    for (name, ours, theirs) in PAIRS {
        let (ours, theirs) = (ours(z), theirs(z));
        // C leaves the sign of a zero or an infinity open where a NaN decides it.
        let is_free = z.0.is_nan() || z.1.is_nan() || theirs.0.is_nan() || theirs.1.is_nan();
        let agrees = is_close(ours.0, theirs.0, is_free) && is_close(ours.1, theirs.1, is_free);
        assert!(agrees, "{name} of {z:?} is {ours:?}, not {theirs:?}");
    }
}

#[test]
fn special_values_are_the_same() {
    let sizes = [
        0.0,
        5e-324,
        1e-300,
        1e-160,
        0.5,
        1.0,
        2.0,
        400.0,
        710.0,
        1440.0,
        1e160,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ];
    let parts = Vec::from_iter(sizes.into_iter().flat_map(|it| [it, -it]));
    for &x in &parts {
        parts.iter().for_each(|&y| assert_all_close(Complex(x, y)));
    }
}

#[test]
fn each_part_is_within_the_bound() {
    let mut rng = Rng::with_seed(1);
    for round in 0..30_000 {
        let mut part = |range: f64| (rng.f64() - 0.5) * (range * (rng.f64() - 0.5)).exp2();
        let z = match round % 5 {
            0 => Complex(part(2000.0), part(2000.0)),
            1 => Complex(1.0 + part(100.0), part(100.0)),
            // Next to the unit circle.
            2 => Complex(part(1.0) * 1e-9, part(6.0)).exp(),
            _ => Complex(part(16.0), part(16.0)),
        };
        assert_all_close(z);
    }
}

#[test]
fn a_powers_error_grows_with_its_logarithm() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..10_000 {
        let [z, power] = [0; 2].map(|_| Complex(20.0 * rng.f64() - 10.0, 20.0 * rng.f64() - 10.0));
        let (ours, theirs, logarithm) = (z.pow(power), cpow(z, power), power.times(z.log()));
        let error = (ours.0 - theirs.0).hypot(ours.1 - theirs.1) / theirs.0.hypot(theirs.1);
        let bound = ULPS as f64 * f64::EPSILON * logarithm.0.hypot(logarithm.1).max(1.0);
        assert!(error <= bound, "{z:?} to {power:?} is {ours:?}, not {theirs:?}");
    }
}
