//! A stable sort with no heap and no recursion, for `qsort`.
//!
//! The GNU library's is stable, and programs rely on that. This one merges runs of doubling length in place, by
//! exchanging blocks.

/// A sequence whose items are named by their places.
pub trait Items {
    /// Whether the item at `earlier` belongs after the one at `later`.
    fn is_greater(&mut self, earlier: usize, later: usize) -> bool;
    /// Exchanges two items.
    fn swap(&mut self, one: usize, other: usize);
}

/// Two neighbouring runs: where the first starts, where the second starts, and where that ends.
type Runs = [usize; 3];

/// Sorts the first `count` items.
#[inline(always)]
pub fn sort(items: &mut impl Items, count: usize) {
    // The shorter half of a merge is done first, so at most one waits for each bit of an address.
    let mut waiting = [[0; 3]; 48];
    let mut length = 1;
    while length < count {
        for start in (0..count - length).step_by(2 * length) {
            let (mut runs, mut depth) = ([start, start + length, count.min(start + 2 * length)], 0);
            loop {
                if let Some([shorter, longer]) = split(items, runs) {
                    (runs, waiting[depth]) = (shorter, longer);
                    depth += 1;
                } else if depth != 0 {
                    depth -= 1;
                    runs = waiting[depth];
                } else {
                    break;
                }
            }
        }
        length *= 2;
    }
}

/// Turns a merge into two smaller ones, unless the runs are in order already.
#[inline(always)]
fn split(items: &mut impl Items, [start, middle, end]: Runs) -> Option<[Runs; 2]> {
    if start == middle || middle == end || !items.is_greater(middle - 1, middle) {
        return None;
    }
    // Finds how many of the first run's last items belong after as many of the second run's first.
    let (mut low, mut high) = (1, (middle - start).min(end - middle));
    while low < high {
        let count = (low + high).div_ceil(2);
        if items.is_greater(middle - count, middle + count - 1) {
            low = count;
        } else {
            high = count - 1;
        }
    }
    (middle..middle + low).for_each(|place| items.swap(place - low, place));
    let (left, right) = ([start, middle - low, middle], [middle, middle + low, end]);
    Some(if middle - start <= end - middle { [left, right] } else { [right, left] })
}
