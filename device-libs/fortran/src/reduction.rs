//! The intrinsic functions that reduce or search an array, whole or along one dimension.

use crate::complex::Complex;
use crate::descriptor::Descriptor;
use crate::element::{Category, Type};
use crate::libc::{self, Source};
use crate::number::{Element, Number, Ordered};
use crate::text::{self, Text};
use crate::transform::{Axis, extents_without};
use core::cmp::Ordering;
use core::intrinsics::sqrtf64;

pub const UNKNOWN_TYPE: &str = "the device cannot compute with this type";

/// The elements that reduce to one value: evenly spaced in array element order, and under a mask.
#[derive(Clone, Copy)]
pub struct Line {
    array: Descriptor,
    mask: Option<Descriptor>,
    first: usize,
    axis: Axis,
}

impl Line {
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn whole(array: Descriptor, mask: Option<Descriptor>, source: Source) -> Self {
        source.require(
            mask.is_none_or(|it| it.conforms_to(array)),
            "MASK and the array differ in shape",
        );
        Self { array, mask, first: 0, axis: Axis { step: 1, len: array.len() } }
    }

    /// The index in the array of the element at `position`, if the mask lets it through.
    fn index(self, position: usize) -> Option<usize> {
        let index = self.first + position * self.axis.step;
        self.mask.is_none_or(|mask| i64::load(mask, index) != 0).then_some(index)
    }

    /// The values that the mask lets through, each with its position in the line, counted from 1.
    fn values<T: Element>(self) -> impl Iterator<Item = (usize, T)> {
        (0..self.axis.len)
            .filter_map(move |it| Some((it + 1, T::load(self.array, self.index(it)?))))
    }

    pub fn fold<T: Element>(self, start: T, combine: impl Fn(T, T) -> T) -> T {
        self.values().fold(start, |so_far, (_, value)| combine(so_far, value))
    }

    pub fn sum<T: Number>(self) -> T {
        self.fold(T::ZERO, T::add)
    }

    pub fn product<T: Number>(self) -> T {
        self.fold(T::ONE, T::mul)
    }

    pub fn count(self) -> i64 {
        self.fold(0, |count, value: i64| count + i64::from(value != 0))
    }

    pub fn any(self) -> bool {
        self.count() != 0
    }

    pub fn all(self) -> bool {
        self.count() as usize == self.axis.len
    }

    pub fn parity(self) -> bool {
        self.count() & 1 != 0
    }

    /// The root of the sum of squares, which are scaled so that none overflows.
    pub fn norm2(self) -> f64 {
        let largest = self.fold(0.0, |largest, value: f64| value.abs().max(largest));
        let scale = if largest > 0.0 && largest.is_finite() { largest } else { 1.0 };
        scale * sqrtf64(self.fold(0.0, |sum, value| sum + (value / scale) * (value / scale)))
    }

    /// `maxval` for [`Ordering::Greater`], and `minval` for [`Ordering::Less`].
    pub fn extreme_value<T: Ordered>(self, wanted: Ordering) -> T {
        let (lowest, highest) = T::limits(self.array.element_bytes());
        let if_empty = if wanted == Ordering::Greater { lowest } else { highest };
        self.extreme(wanted, false).map_or(if_empty, |(_, value)| value)
    }

    /// The same for strings, stored in `result`.
    pub fn extreme_text(self, wanted: Ordering, result: Text) {
        let if_empty = if wanted == Ordering::Greater { 0 } else { u32::MAX };
        match self.extreme::<Text>(wanted, false) {
            Some((_, text)) => result.set(text.characters()),
            None => result.set(core::iter::repeat(if_empty)),
        }
    }

    /// The position of that value: of the first such element, or with `back` the last; else zero.
    pub fn extreme_position<T: Element + PartialOrd>(self, wanted: Ordering, back: bool) -> usize {
        self.extreme::<T>(wanted, back).map_or(0, |(position, _)| position)
    }

    fn extreme<T: Element + PartialOrd>(self, wanted: Ordering, back: bool) -> Option<(usize, T)> {
        let is_number = |value: T| value.partial_cmp(&value).is_some();
        self.values::<T>().reduce(|best, next| {
            let is_better = match next.1.partial_cmp(&best.1) {
                Some(order) => order == wanted || back && order.is_eq(),
                // A NaN loses to any number.
                None => is_number(next.1) || back && !is_number(best.1),
            };
            if is_better { next } else { best }
        })
    }

    /// `findloc`, in the same way.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn position_of(self, value: Descriptor, back: bool, source: Source) -> usize {
        let array = self.array;
        let category = array.category().max(value.category());
        source.require(category <= Category::Character, UNKNOWN_TYPE);
        // An integer that meets a real is converted to that real's kind.
        let is_single = [array, value].iter().all(|it| match it.category() {
            Category::Real => it.element_bytes() == 4,
            Category::Complex => it.element_bytes() == 8,
            _ => true,
        });
        let number = |of, index| match Complex::load(of, index) {
            wide if is_single => wide.narrow().widen(),
            wide => wide,
        };
        text::find(self.axis.len, back, |position| {
            self.index(position).is_some_and(|index| match category {
                Category::Integer => i128::load(array, index) == i128::load(value, 0),
                Category::Logical => (i64::load(array, index) != 0) == (i64::load(value, 0) != 0),
                Category::Character => Text::load(array, index) == Text::load(value, 0),
                _ => number(array, index) == number(value, 0),
            })
        })
    }

    /// `reduce`, in array element order. `combine(result, left, right)` stores the value of the
    /// program's operation.
    ///
    /// # Safety
    ///
    /// `result` must have room for an element, and `identity` must be null or one.
    pub unsafe fn reduce(
        self,
        result: *mut u8,
        identity: *const u8,
        combine: impl Fn(*mut u8, *const u8, *const u8),
        source: Source,
    ) {
        let bytes = self.array.element_bytes();
        let indices = (0..self.axis.len).filter_map(|position| self.index(position));
        let mut elements = indices.map(|index| self.array.element(index).cast_const());
        let first = elements.next().unwrap_or(identity);
        source.require(!first.is_null(), "REDUCE has no elements and no IDENTITY");
        // The operation may write its result before it has read its arguments.
        let so_far = source.allocate(bytes);
        // SAFETY: all are of one size, and `so_far` is ours.
        unsafe {
            libc::copy(result, first, bytes);
            for element in elements {
                libc::copy(so_far, result, bytes);
                combine(result, so_far, element);
            }
            libc::free(so_far);
        }
    }

    /// Allocates `result` with the subscripts, counted from 1, of the element of a whole array at
    /// `position`; or with zeros.
    pub fn locate(self, result: Descriptor, kind: i32, position: usize, source: Source) {
        result.create(Type::integer(kind as usize), 1, [self.array.rank()].into_iter(), source);
        let mut index = position.checked_sub(1);
        for (dim, extent) in self.array.extents().enumerate() {
            let subscript = index.and_then(|index| index.checked_rem(extent));
            subscript.map_or(0, |subscript| subscript as i64 + 1).store(result, dim);
            index = index.and_then(|index| index.checked_div(extent));
        }
    }
}

/// A reduction with a `dim` argument.
#[derive(Clone, Copy)]
pub struct Along {
    pub result: Descriptor,
    line: Line,
    pub source: Source,
}

impl Along {
    /// Allocates the result: of the array's type, or an integer of the given `kind`.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn new(
        result: Descriptor,
        array: Descriptor,
        kind: Option<i32>,
        dim: i32,
        mask: Option<Descriptor>,
        source: Source,
    ) -> Self {
        let dimension = array.check_dim(dim, source);
        let element = kind.map_or(array.element_type(), |kind| Type::integer(kind as usize));
        result.create(element, array.rank() - 1, extents_without(array, dimension), source);
        let line = Line { axis: Axis::new(array, dimension), ..Line::whole(array, mask, source) };
        Self { result, line, source }
    }

    /// Each line, with the index of its element in the result.
    pub fn lines(self) -> impl Iterator<Item = (usize, Line)> {
        let line = self.line;
        (0..self.result.len()).map(move |it| (it, Line { first: line.axis.first(it), ..line }))
    }

    /// Fills the result with each line's value.
    pub fn reduce<T: Element>(self, reduce: impl Fn(Line) -> T) {
        self.lines().for_each(|(index, line)| reduce(line).store(self.result, index));
    }
}

/// The sum of the products of two vectors' elements, with `prepare` applied to the first's.
pub fn dot<T: Number>(
    left: Descriptor,
    right: Descriptor,
    prepare: impl Fn(T) -> T,
    source: Source,
) -> T {
    source.require(left.category().max(right.category()) <= Category::Complex, UNKNOWN_TYPE);
    source.require(left.len() == right.len(), "the vectors of DOT_PRODUCT differ in size");
    (0..left.len())
        .fold(T::ZERO, |sum, index| sum + prepare(T::load(left, index)) * T::load(right, index))
}
