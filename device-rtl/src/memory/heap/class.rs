//! Size classes: 16, 32, 48, 64, 96, 128, 192 and so on to 4096 bytes, two for each doubling.

use super::block::{ALIGN, HEADER_BYTES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class(u32);

impl Class {
    pub const COUNT: usize = 16;
    pub const SMALLEST: Self = Self(0);
    pub const LARGEST: Self = Self(Self::COUNT as u32 - 1);

    /// The smallest class that holds `size` bytes, if any does.
    pub fn of(size: usize) -> Option<Self> {
        if size > Self::LARGEST.bytes() {
            return None;
        }
        // A class is a tiny floating-point number: an exponent, and the two leading bits of the
        // last unit's index.
        let last_unit = (size as u32).saturating_sub(1) / ALIGN as u32;
        let exponent = (last_unit | 2).ilog2() - 1;
        Some(Self(2 * exponent + (last_unit >> exponent)))
    }

    pub fn index(self) -> usize {
        // The remainder changes nothing, but shows the optimiser that no index is out of bounds.
        self.0 as usize % Self::COUNT
    }

    /// The bytes that a block holds for its user.
    pub const fn bytes(self) -> usize {
        let exponent = (self.0 / 2).saturating_sub(1);
        (((self.0 - 2 * exponent + 1) * ALIGN as u32) << exponent) as usize
    }

    /// The distance from one block of a slab to the next.
    pub const fn stride(self) -> usize {
        HEADER_BYTES + self.bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZES: [usize; 16] =
        [16, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024, 1536, 2048, 3072, 4096];

    #[test]
    fn each_size_gets_the_smallest_class_that_holds_it() {
        for size in (0..5000).chain([1 << 32, usize::MAX]) {
            let expected = SIZES.into_iter().enumerate().find(|&(_, bytes)| bytes >= size);
            assert_eq!(
                Class::of(size).map(|class| (class.index(), class.bytes())),
                expected,
                "{size} bytes"
            );
        }
    }
}
