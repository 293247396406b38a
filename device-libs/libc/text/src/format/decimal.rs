//! The exact decimal digits of a `double`.
//!
//! A finite double is `m * 2^e`. For a negative `e` that is `m * 5^-e / 10^-e`, so its digits are
//! always those of a whole number, of at most 767 digits, with a point put somewhere.

const LIMB_DIGITS: usize = 4;
const LIMB_BASE: u32 = 10_000;

/// Room for 767 digits and a carry.
const LIMBS: usize = 768 / LIMB_DIGITS;

/// Digits are named by the power of ten that they count: 0 for units, -1 for tenths.
pub struct Decimal {
    /// The whole number, least significant limb first.
    limbs: [u16; LIMBS],
    len: usize,
    /// The power of its last digit.
    lowest: i64,
}

impl Decimal {
    pub const ZERO: Self = Self { limbs: [0; LIMBS], len: 0, lowest: 0 };

    /// Turns zero into `mantissa * 2^exponent`, in place: a returned value would take the stack
    /// twice.
    pub fn load(&mut self, mantissa: u64, exponent: i32) {
        if mantissa == 0 {
            return;
        }
        let zeros = mantissa.trailing_zeros();
        let (mut mantissa, exponent) = (mantissa >> zeros, exponent + zeros as i32);
        while mantissa != 0 {
            self.push((mantissa % u64::from(LIMB_BASE)) as u32);
            mantissa /= u64::from(LIMB_BASE);
        }
        self.lowest = exponent.min(0).into();
        let mut remaining = exponent.unsigned_abs();
        while remaining != 0 {
            // A limb times 5^8 still fits in 32 bits.
            let step = remaining.min(8);
            self.multiply_add(0, if exponent < 0 { 5_u32 } else { 2 }.pow(step), 0);
            remaining -= step;
        }
    }

    pub fn digit(&self, power: i64) -> u8 {
        let Ok(place) = usize::try_from(power - self.lowest) else { return 0 };
        let mut limb = self.limbs.get(place / LIMB_DIGITS).copied().unwrap_or(0);
        for _ in 0..place % LIMB_DIGITS {
            limb /= 10;
        }
        (limb % 10) as u8
    }

    /// The power of the first digit that is not zero; 0 for zero.
    pub fn magnitude(&self) -> i64 {
        let Some(top) =
            self.limbs.get(self.len.wrapping_sub(1)).and_then(|limb| limb.checked_ilog10())
        else {
            return 0;
        };
        self.lowest + ((self.len - 1) * LIMB_DIGITS) as i64 + i64::from(top)
    }

    /// The lowest power from `from` up to `to` whose digit is not zero, or else `to`.
    pub fn last_nonzero(&self, from: i64, to: i64) -> i64 {
        (from.max(self.lowest)..to).find(|&power| self.digit(power) != 0).unwrap_or(to)
    }

    /// Rounds to the nearest multiple of `10^power`, ties to even. The digits below it mean nothing
    /// afterwards.
    pub fn round(&mut self, power: i64) {
        let next = self.digit(power - 1);
        let is_tie = next == 5 && self.last_nonzero(self.lowest, power - 1) == power - 1;
        if next >= 5 && !(is_tie && self.digit(power).is_multiple_of(2)) {
            let place = (power - self.lowest) as usize;
            self.multiply_add(place / LIMB_DIGITS, 1, 10_u32.pow((place % LIMB_DIGITS) as u32));
        }
    }

    /// Multiplies the limbs from `first` on by `factor`, and adds `carry` to them.
    fn multiply_add(&mut self, first: usize, factor: u32, mut carry: u32) {
        for limb in self.limbs.iter_mut().take(self.len).skip(first) {
            carry += u32::from(*limb) * factor;
            *limb = (carry % LIMB_BASE) as u16;
            carry /= LIMB_BASE;
        }
        while carry != 0 {
            self.push(carry % LIMB_BASE);
            carry /= LIMB_BASE;
        }
    }

    fn push(&mut self, limb: u32) {
        self.limbs[self.len] = limb as u16;
        self.len += 1;
    }
}
