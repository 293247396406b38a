//! Division by one number, many times over, for `collapse`. This is arithmetic only, and is tested on
//! the host.
//!
//! The hardware has no division, and the usual factor for multiplying instead would take a 64-bit one
//! to work out. But a count below 2^30 leaves two bits of slack, so a rough factor will do.

/// The bound on counts, and the largest divisor.
pub const LIMIT: u32 = 1 << 30;

/// A divisor from 1 to [`LIMIT`].
#[derive(Clone, Copy)]
pub struct ShortDivisor {
    /// Below `2^(32 + shift) / divisor`, by less than 2.
    factor: u32,
    shift: u32,
}

impl ShortDivisor {
    /// `reciprocal` must be right to 20 bits.
    #[inline(always)]
    pub fn new(
        divisor: u32,
        reciprocal: impl FnOnce(f64) -> f64,
        multiply_add: impl Fn(f64, f64, f64) -> f64,
    ) -> Self {
        let (shift, exact) = ((divisor.wrapping_sub(1) | 1).ilog2(), f64::from(divisor));
        let rough = reciprocal(exact);
        // One step of Newton's method doubles the bits. It also scales, by way of the exponent.
        let scaled = rough * f64::from_bits(u64::from(1023 + 32 + shift) << 52);
        let factor = multiply_add(scaled, multiply_add(-exact, rough, 2.0), -0.5);
        // SAFETY: the factor is at least 2^31 - 1, and below 2^32.
        Self { factor: unsafe { factor.to_int_unchecked() }, shift }
    }

    /// `count / divisor`, for a count below [`LIMIT`].
    ///
    /// The product lies below `(count + 1) / divisor`, but by less than `1 / divisor`.
    #[inline(always)]
    pub fn divide(self, count: u32) -> u32 {
        let factor = u64::from(self.factor);
        ((u64::from(count) * factor + factor) >> 32) as u32 >> self.shift
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotients_are_exact_on_both_sides_of_a_multiple() {
        let mut random = fastrand::Rng::with_seed(3);
        let near_powers = (0..=30).flat_map(|bits| [(1 << bits) - 1, 1 << bits, (1 << bits) + 1]);
        let others = (0..20_000).map(|_| random.u32(1..=LIMIT) >> random.u32(0..30));
        for divisor in near_powers.chain(others).filter(|it| (1..=LIMIT).contains(it)) {
            for error in [-1.0, 0.0, 1.0] {
                let short = ShortDivisor::new(
                    divisor,
                    |it| (1.0 + error / f64::from(1 << 20)) / it,
                    f64::mul_add,
                );
                let multiple = (LIMIT - 1) / divisor * divisor;
                for count in [
                    0,
                    divisor - 1,
                    divisor % LIMIT,
                    multiple.saturating_sub(1),
                    multiple,
                    LIMIT - 1,
                ] {
                    assert_eq!(short.divide(count), count / divisor, "{count} / {divisor}");
                }
            }
        }
    }
}
