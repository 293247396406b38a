//! The intrinsic functions that move elements about.
//!
//! Each allocates `result` and copies bytes, so it serves every type. Its caller then gives the
//! elements [components of their own](crate::derived::deepen).

use crate::descriptor::{Descriptor, MAX_RANK, Room};
use crate::element::Category;
use crate::libc::{self, Source};
use crate::number::Element;
use crate::text::Text;

fn is_true(mask: Descriptor, index: usize) -> bool {
    i64::load(mask, index) != 0
}

/// An index in array element order, taken apart at one dimension.
#[derive(Clone, Copy)]
pub struct Axis {
    /// How far apart the indices of neighbours along the dimension are.
    pub step: usize,
    pub len: usize,
}

impl Axis {
    pub fn new(array: Descriptor, dimension: usize) -> Self {
        let step = array.extents().take(dimension).product::<usize>().max(1);
        Self { step, len: array.dimension(dimension).extent }
    }

    /// The index at which a line along the dimension starts. The lines are in array element order.
    pub fn first(self, line: usize) -> usize {
        let inner = line.checked_rem(self.step).unwrap_or(0);
        inner + (line - inner) * self.len
    }
}

/// The extents of all dimensions but one.
pub fn extents_without(array: Descriptor, dimension: usize) -> impl Iterator<Item = usize> + Clone {
    array.extents().enumerate().filter(move |&(index, _)| index != dimension).map(|(_, it)| it)
}

/// What comes in at the end of a shifted line.
#[derive(Clone, Copy)]
pub enum End {
    Circular,
    /// Zero, false or blanks.
    Default,
    Boundary(Descriptor),
}

/// `cshift` and `eoshift`.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub fn shift(
    result: Descriptor,
    array: Descriptor,
    by: Descriptor,
    end: End,
    dim: i32,
    source: Source,
) {
    let dimension = array.check_dim(dim, source);
    let lines = extents_without(array, dimension);
    let fits = |it: Descriptor| it.rank() == 0 || it.extents().eq(lines.clone());
    source.require(fits(by), "SHIFT has the wrong shape");
    if let End::Boundary(boundary) = end {
        let is_alike = boundary.element_bytes() == array.element_bytes();
        source.require(fits(boundary) && is_alike, "BOUNDARY has the wrong shape or length");
    }
    result.create(array.element_type(), array.rank(), array.extents(), source);
    let axis @ Axis { step, len } = Axis::new(array, dimension);
    for line in 0..lines.clone().product() {
        let (first, mut by) = (axis.first(line), i64::load(by, line));
        if let End::Circular = end {
            by = by.checked_rem_euclid(len as i64).unwrap_or(0);
        }
        for position in 0..len {
            let (to, from) =
                (first + position * step, (position as i64).saturating_add(by) as usize);
            match end {
                _ if from < len => result.copy_element(to, array, first + from * step),
                End::Circular => result.copy_element(to, array, first + (from - len) * step),
                End::Boundary(boundary) => result.copy_element(to, boundary, line),
                End::Default if array.category() == Category::Character => {
                    Text::element(result, to).blank_from(0)
                }
                // SAFETY: the element has that many bytes.
                End::Default => unsafe {
                    result.element(to).write_bytes(0, result.element_bytes())
                },
            }
        }
    }
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub fn spread(result: Descriptor, array: Descriptor, dim: i32, copies: i64, source: Source) {
    let dimension = (dim as usize).wrapping_sub(1);
    source.require(dimension <= array.rank(), "DIM is not a dimension of the result");
    let extent = |index: usize| match index {
        _ if index == dimension => copies.max(0) as usize,
        _ => array.dimension(index - usize::from(index > dimension)).extent,
    };
    result.create(array.element_type(), array.rank() + 1, (0..=array.rank()).map(extent), source);
    let axis = Axis::new(result, dimension);
    for index in 0..array.len() {
        let first = axis.first(index);
        (0..axis.len).for_each(|copy| result.copy_element(first + copy * axis.step, array, index));
    }
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub fn transpose(result: Descriptor, matrix: Descriptor, source: Source) {
    let [rows, columns] = [0, 1].map(|index| matrix.dimension(index).extent);
    result.create(matrix.element_type(), 2, [columns, rows].into_iter(), source);
    for row in 0..rows {
        for column in 0..columns {
            result.copy_element(column + row * columns, matrix, row + column * rows);
        }
    }
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub fn pack(
    result: Descriptor,
    array: Descriptor,
    mask: Descriptor,
    rest: Option<Descriptor>,
    source: Source,
) {
    source.require(mask.conforms_to(array), "MASK and the array differ in shape");
    let chosen = (0..array.len()).filter(|&index| is_true(mask, index));
    let count = chosen.clone().count();
    let len = rest.map_or(count, Descriptor::len);
    source.require(count <= len, "VECTOR has fewer elements than MASK has true ones");
    result.create(array.element_type(), 1, [len].into_iter(), source);
    chosen.enumerate().for_each(|(to, from)| result.copy_element(to, array, from));
    if let Some(rest) = rest {
        (count..len).for_each(|index| result.copy_element(index, rest, index));
    }
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub fn unpack(
    result: Descriptor,
    vector: Descriptor,
    mask: Descriptor,
    field: Descriptor,
    source: Source,
) {
    source.require(field.conforms_to(mask), "FIELD and MASK differ in shape");
    result.create(vector.element_type(), mask.rank(), mask.extents(), source);
    let mut taken = 0;
    for index in 0..mask.len() {
        if is_true(mask, index) {
            source
                .require(taken < vector.len(), "VECTOR has fewer elements than MASK has true ones");
            result.copy_element(index, vector, taken);
            taken += 1;
        } else {
            result.copy_element(index, field, index);
        }
    }
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub fn reshape(
    result: Descriptor,
    array: Descriptor,
    shape: Descriptor,
    pad: Option<Descriptor>,
    order: Option<Descriptor>,
    source: Source,
) {
    let rank = shape.len().min(MAX_RANK);
    let extents = (0..rank).map(|index| i64::load(shape, index));
    source.require(extents.clone().all(|extent| extent >= 0), "SHAPE has a negative extent");
    result.create(array.element_type(), rank, extents.map(|extent| extent as usize), source);
    let (len, padding) = (array.len(), pad.map_or(0, Descriptor::len));
    source.require(result.len() <= len || padding != 0, "SOURCE has too few elements for SHAPE");

    // The result is filled through a view of it whose dimensions are in the order asked for.
    let mut room = Room::new();
    let view = room.copy(result);
    if let Some(order) = order {
        let mut seen = 0_u32;
        for index in 0..rank {
            let dimension = (i64::load(order, index) as usize).wrapping_sub(1);
            source
                .require(dimension < rank && seen >> dimension & 1 == 0, "ORDER is no permutation");
            seen |= 1 << dimension;
            view.set_dimension(index, result.dimension(dimension));
        }
    }
    for index in 0..result.len() {
        match pad.zip(index.checked_sub(len).and_then(|beyond| beyond.checked_rem(padding))) {
            Some((pad, from)) => view.copy_element(index, pad, from),
            None => view.copy_element(index, array, index),
        }
    }
}

/// `transfer`. Without a `size`, the mold says whether the result is a vector.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub fn transfer(
    result: Descriptor,
    array: Descriptor,
    mold: Descriptor,
    size: Option<usize>,
    source: Source,
) {
    let (bytes, each) = (array.element_bytes(), mold.element_bytes());
    let size = size.or((mold.rank() != 0).then(|| {
        source.require(each != 0 || array.len() * bytes == 0, "the elements of MOLD have no size");
        (array.len() * bytes).div_ceil(each.max(1))
    }));
    result.create(mold.element_type(), size.is_some().into(), size.into_iter(), source);
    let total = result.len() * each;
    // SAFETY: no byte beyond `total` is written.
    unsafe {
        let mut filled = 0;
        for element in array.elements() {
            let count = bytes.min(total - filled);
            libc::copy(result.base().add(filled), element, count);
            filled += count;
        }
        // The standard leaves the rest open.
        result.base().add(filled).write_bytes(0, total - filled);
    }
}
