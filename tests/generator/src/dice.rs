//! Random choices. They take `&self`, so that one choice can be an argument of another.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use fastrand::Rng;

pub struct Dice(RefCell<Rng>);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed).into())
    }

    pub fn roll(&self, range: RangeInclusive<u32>) -> u32 {
        self.0.borrow_mut().u32(range)
    }

    /// True in `percent` cases of a hundred.
    pub fn chance(&self, percent: u32) -> bool {
        self.roll(1..=100) <= percent
    }

    pub fn pick<T: Clone>(&self, items: &[T]) -> T {
        self.pick_where(items, |_| true).expect("there is something to pick").clone()
    }

    pub fn pick_where<'a, T>(&self, items: &'a [T], fits: impl Fn(&T) -> bool) -> Option<&'a T> {
        let fitting: Vec<_> = items.iter().filter(|item| fits(item)).collect();
        self.0.borrow_mut().choice(fitting)
    }

    /// Picks in proportion to the weights, of which one must be positive.
    pub fn weighted<T: Copy>(&self, items: &[(u32, T)]) -> T {
        let mut left = self.roll(1..=items.iter().map(|(weight, _)| weight).sum());
        let found = items.iter().find(|(weight, _)| {
            left = left.saturating_sub(*weight);
            left == 0
        });
        found.expect("the roll is at most the sum of the weights").1
    }
}

/// A weight for something that is not always `allowed`.
pub fn only_if(allowed: bool, weight: u32) -> u32 {
    if allowed { weight } else { 0 }
}
