//! Maps `x -> a * x + b`. Composing them is associative, and shows any change of order.

pub type Map = [u64; 2];

/// A map for each number.
pub fn map(number: usize) -> Map {
    [2 * number as u64 + 3, 7 * number as u64 + 100]
}

pub fn then([a, b]: Map, [c, d]: Map) -> Map {
    [a.wrapping_mul(c), b.wrapping_mul(c).wrapping_add(d)]
}
