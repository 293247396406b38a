//! `matmul`, for any two types that it takes.

use crate::descriptor::{Descriptor, Dimension};
use crate::element::{Category, Type};
use crate::libc::Source;
use crate::number::Number;

/// The dimension that a vector lacks.
const SINGLE: Dimension = Dimension { lower_bound: 1, extent: 1, stride_bytes: 0 };

/// Allocates `result` with the product, computed as `T`. With `transposed`, it is that of
/// `transpose(left)`.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub fn multiply<T: Number>(
    result: Descriptor,
    left: Descriptor,
    right: Descriptor,
    transposed: bool,
    source: Source,
) {
    let (rows, inner) = match (left.rank(), transposed) {
        (1, _) => (SINGLE, left.dimension(0)),
        (_, false) => (left.dimension(0), left.dimension(1)),
        (_, true) => (left.dimension(1), left.dimension(0)),
    };
    let (down, columns) =
        (right.dimension(0), if right.rank() == 1 { SINGLE } else { right.dimension(1) });
    source.require(inner.extent == down.extent, "the arguments of MATMUL do not fit each other");
    let extents = [rows.extent, columns.extent].into_iter().skip((left.rank() == 1).into());
    result.create(result_type(left, right), left.rank() + right.rank() - 2, extents, source);

    let is_logical = left.category() == Category::Logical;
    let at = |base: *mut u8, along: Dimension, index: usize| {
        base.wrapping_offset(index as isize * along.stride_bytes)
    };
    let mut index = 0;
    for column in (0..columns.extent).map(|column| at(right.base(), columns, column)) {
        for row in (0..rows.extent).map(|row| at(left.base(), rows, row)) {
            // SAFETY: the subscripts are within the extents.
            let pairs = (0..inner.extent).map(|k| unsafe {
                (T::read(left, at(row, inner, k)), T::read(right, at(column, down, k)))
            });
            let sum = pairs.fold(T::ZERO, |sum, (a, b)| match is_logical {
                true if a != T::ZERO && b != T::ZERO => T::ONE,
                true => sum,
                false => sum + a * b,
            });
            sum.store(result, index);
            index += 1;
        }
    }
}

/// The type of a product of elements of both.
fn result_type(left: Descriptor, right: Descriptor) -> Type {
    let category = left.category().max(right.category());
    let kind = |array: Descriptor| match array.category() {
        Category::Complex => array.element_bytes() / 2,
        Category::Integer if category != Category::Integer => 0,
        _ => array.element_bytes(),
    };
    let kind = kind(left).max(kind(right));
    match category {
        Category::Integer => Type::integer(kind),
        Category::Real => Type::real(kind),
        Category::Complex => Type::complex(kind),
        _ => Type::logical(kind),
    }
}
