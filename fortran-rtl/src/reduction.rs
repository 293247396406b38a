//! The intrinsic functions that reduce an array, whole or along one dimension.

use crate::descriptor::Descriptor;
use crate::libc::Source;
use crate::number::{Number, Ordered};
use core::cmp::Ordering;
use core::intrinsics::sqrtf64;

/// The elements that reduce to one value: evenly spaced in array element order, and under a mask.
#[derive(Clone, Copy)]
pub struct Line {
    array: Descriptor,
    mask: Option<Descriptor>,
    first: usize,
    step: usize,
    len: usize,
}

impl Line {
    pub fn whole(array: Descriptor, mask: Option<Descriptor>) -> Self {
        Self { array, mask, first: 0, step: 1, len: array.len() }
    }

    /// The values that the mask lets through, each with its position in the line.
    fn values<T: Number>(self) -> impl Iterator<Item = (usize, T)> {
        (0..self.len).filter_map(move |position| {
            let index = self.first + position * self.step;
            self.mask
                .is_none_or(|mask| i64::load(mask, index) != 0)
                .then(|| (position, T::load(self.array, index)))
        })
    }

    pub fn sum<T: Number>(self) -> T {
        self.values().fold(T::ZERO, |sum, (_, value)| sum + value)
    }

    pub fn product<T: Number>(self) -> T {
        self.values().fold(T::ONE, |product, (_, value)| product * value)
    }

    pub fn count(self) -> i64 {
        self.values::<i64>().filter(|&(_, value)| value != 0).count() as i64
    }

    pub fn any(self) -> bool {
        self.count() != 0
    }

    pub fn all(self) -> bool {
        self.count() as usize == self.len
    }

    /// The root of the sum of squares, which are scaled so that none overflows.
    pub fn norm2(self) -> f64 {
        let largest =
            self.values::<f64>().fold(0.0, |largest, (_, value)| value.abs().max(largest));
        let scale = if largest > 0.0 && largest.is_finite() { largest } else { 1.0 };
        scale
            * sqrtf64(
                self.values::<f64>().map(|(_, value)| (value / scale) * (value / scale)).sum(),
            )
    }

    /// `maxval` for [`Ordering::Greater`], and `minval` for [`Ordering::Less`].
    pub fn extreme_value<T: Ordered>(self, wanted: Ordering) -> T {
        let (lowest, highest) = T::limits(self.array.element_bytes());
        let if_empty = if wanted == Ordering::Greater { lowest } else { highest };
        self.extreme(wanted, false).map_or(if_empty, |(_, value)| value)
    }

    /// The position of that value: of the first such element, or with `back` the last.
    pub fn extreme_position<T: Ordered>(self, wanted: Ordering, back: bool) -> Option<usize> {
        self.extreme::<T>(wanted, back).map(|(position, _)| position)
    }

    fn extreme<T: Ordered>(self, wanted: Ordering, back: bool) -> Option<(usize, T)> {
        self.values::<T>().reduce(|best, next| {
            let is_better = match next.1.partial_cmp(&best.1) {
                Some(order) => order == wanted || back && order.is_eq(),
                // A NaN loses to any number.
                None => next.1.partial_cmp(&next.1).is_some(),
            };
            if is_better { next } else { best }
        })
    }
}

/// A reduction with a `dim` argument.
pub struct Along {
    result: Descriptor,
    pub array: Descriptor,
    dim: i32,
    mask: Option<Descriptor>,
    pub source: Source,
}

impl Along {
    /// One whose result has the array's type.
    pub fn new(
        result: Descriptor,
        array: Descriptor,
        dim: i32,
        mask: Option<Descriptor>,
        source: Source,
    ) -> Self {
        result.establish(array, array.rank() - 1);
        Self { result, array, dim, mask, source }
    }

    /// Makes the result an integer of this kind instead.
    pub fn of_kind(self, kind: i32) -> Self {
        self.result.make_integer(kind as usize);
        self
    }

    /// Allocates the result, and fills it with each line's value.
    pub fn reduce<T: Number>(self, reduce: impl Fn(Line) -> T) {
        let Self { result, array, mask, source, .. } = self;
        let dim = (self.dim as usize).wrapping_sub(1);
        let Some(len) = array.extents().nth(dim) else {
            source.fail("DIM is not a dimension of the array")
        };
        let others = array.extents().enumerate().filter(|&(index, _)| index != dim);
        result.allocate(result.element_bytes(), others.map(|(_, extent)| (1, extent)), source);

        let step = array.extents().take(dim).product::<usize>().max(1);
        for index in 0..result.len() {
            let first = index % step + index / step * step * len;
            reduce(Line { array, mask, first, step, len }).store(result, index);
        }
    }
}

/// Allocates `result` with the subscripts, counted from 1, of the element at `position`; or zeros.
pub fn locate(
    result: Descriptor,
    array: Descriptor,
    kind: usize,
    mut position: Option<usize>,
    source: Source,
) {
    result.establish(array, 1);
    result.make_integer(kind);
    result.allocate(kind, [(1, array.rank())].into_iter(), source);
    for (dim, extent) in array.extents().enumerate() {
        let subscript = position.and_then(|position| position.checked_rem(extent));
        subscript.map_or(0, |subscript| subscript as i64 + 1).store(result, dim);
        position = position.and_then(|position| position.checked_div(extent));
    }
}

/// The sum of the products of two vectors' elements, with `prepare` applied to the first's.
pub fn dot<T: Number>(
    left: Descriptor,
    right: Descriptor,
    prepare: impl Fn(T) -> T,
    source: Source,
) -> T {
    if left.len() != right.len() {
        source.fail("the vectors of DOT_PRODUCT differ in size");
    }
    (0..left.len())
        .fold(T::ZERO, |sum, index| sum + prepare(T::load(left, index)) * T::load(right, index))
}
