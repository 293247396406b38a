//! Inquiries about arrays, and the functions that rearrange or multiply them.

use super::{File, Optional};
use crate::complex::Complex;
use crate::derived;
use crate::descriptor::{Descriptor, Dimension, Room};
use crate::element::Type;
use crate::libc::Source;
use crate::matmul::multiply;
use crate::number::Element;
use crate::transform::{self, End};

routines! {
    fn _FortranAIsContiguous(array: Descriptor) -> bool {
        array.is_contiguous()
    }

    fn _FortranAIsContiguousUpTo(array: Descriptor, rank: i32) -> bool {
        array.is_contiguous_up_to(rank as usize)
    }

    fn _FortranAIsAssumedSize(array: Descriptor) -> bool {
        array.extents().last() == Some(usize::MAX)
    }

    fn _FortranASize(array: Descriptor, _file: File, _line: i32) -> usize {
        array.len()
    }

    fn _FortranASizeDim(array: Descriptor, dim: i32, file: File, line: i32) -> usize {
        array.dimension(array.check_dim(dim, Source::new(file, line))).extent
    }

    fn _FortranALboundDim(array: Descriptor, dim: i32, file: File, line: i32) -> isize {
        lbound(array.dimension(array.check_dim(dim, Source::new(file, line))))
    }

    fn _FortranALbound(result: *mut u8, array: Descriptor, kind: i32, _file: File, _line: i32) {
        each_dimension(result, array, kind, lbound)
    }

    fn _FortranAUbound(result: *mut u8, array: Descriptor, kind: i32, _file: File, _line: i32) {
        each_dimension(result, array, kind, |it| if it.extent == 0 { 0 } else { it.upper_bound() })
    }

    fn _FortranAShape(result: *mut u8, array: Descriptor, kind: i32, _file: File, _line: i32) {
        each_dimension(result, array, kind, |it| it.extent as isize)
    }

    fn _FortranATransfer(result: Descriptor, array: Descriptor, mold: Descriptor, file: File, line: i32) {
        transform::transfer(result, array, mold, None, Source::new(file, line))
    }

    fn _FortranATransferSize(result: Descriptor, array: Descriptor, mold: Descriptor, file: File, line: i32, size: i64) {
        transform::transfer(result, array, mold, Some(size.max(0) as usize), Source::new(file, line))
    }
}

by_type! {
    array => ["_FortranACshift"] fn(result: Descriptor, array: Descriptor, by: Descriptor, dim: i32, file: File, line: i32) {
        moved::<DERIVED>(result, Source::new(file, line), |at| transform::shift(result, array, by, End::Circular, dim, at))
    }

    array => ["_FortranACshiftVector"] fn(result: Descriptor, array: Descriptor, by: i64, file: File, line: i32) {
        shift_vector::<DERIVED>(result, array, by, End::Circular, Source::new(file, line))
    }

    array => ["_FortranAEoshift"] fn(
        result: Descriptor, array: Descriptor, by: Descriptor, boundary: Optional, dim: i32, file: File, line: i32
    ) {
        let end = boundary.map_or(End::Default, End::Boundary);
        moved::<DERIVED>(result, Source::new(file, line), |at| transform::shift(result, array, by, end, dim, at))
    }

    array => ["_FortranAEoshiftVector"] fn(result: Descriptor, array: Descriptor, by: i64, boundary: Optional, file: File, line: i32) {
        shift_vector::<DERIVED>(result, array, by, boundary.map_or(End::Default, End::Boundary), Source::new(file, line))
    }

    array => ["_FortranASpread"] fn(result: Descriptor, array: Descriptor, dim: i32, copies: i64, file: File, line: i32) {
        moved::<DERIVED>(result, Source::new(file, line), |at| transform::spread(result, array, dim, copies, at))
    }

    matrix => ["_FortranATranspose"] fn(result: Descriptor, matrix: Descriptor, file: File, line: i32) {
        moved::<DERIVED>(result, Source::new(file, line), |at| transform::transpose(result, matrix, at))
    }

    array => ["_FortranAPack"] fn(result: Descriptor, array: Descriptor, mask: Descriptor, rest: Optional, file: File, line: i32) {
        moved::<DERIVED>(result, Source::new(file, line), |at| transform::pack(result, array, mask, rest, at))
    }

    vector => ["_FortranAUnpack"] fn(result: Descriptor, vector: Descriptor, mask: Descriptor, field: Descriptor, file: File, line: i32) {
        moved::<DERIVED>(result, Source::new(file, line), |at| transform::unpack(result, vector, mask, field, at))
    }

    array => ["_FortranAReshape"] fn(
        result: Descriptor, array: Descriptor, shape: Descriptor, pad: Optional, order: Optional, file: File, line: i32
    ) {
        moved::<DERIVED>(result, Source::new(file, line), |at| transform::reshape(result, array, shape, pad, order, at))
    }
}

fn lbound(dimension: Dimension) -> isize {
    if dimension.extent == 0 { 1 } else { dimension.lower_bound }
}

/// Stores an integer of `kind` for each dimension at `result`.
fn each_dimension(
    result: *mut u8,
    array: Descriptor,
    kind: i32,
    value: impl Fn(Dimension) -> isize,
) {
    let mut room = Room::<1>::new();
    let vector = room.describe(result, Type::integer(kind as usize), [array.rank()].into_iter());
    array.dimensions().enumerate().for_each(|(index, it)| (value(it) as i64).store(vector, index));
}

/// Has `fill` copy elements to `result`, and makes those copies deep.
fn moved<const DERIVED: bool>(result: Descriptor, source: Source, fill: impl FnOnce(Source)) {
    fill(source);
    if DERIVED {
        derived::deepen(result, source);
    }
}

fn shift_vector<const DERIVED: bool>(
    result: Descriptor,
    array: Descriptor,
    mut by: i64,
    end: End,
    source: Source,
) {
    moved::<DERIVED>(result, source, |source| {
        let mut room = Room::<0>::new();
        let by = room.scalar((&raw mut by).cast(), Type::integer(8));
        transform::shift(result, array, by, end, 1, source)
    })
}

/// Defines `matmul` and its transposed form for each pair of a type on the left and one on the
/// right, computed as `$wide`. flang has a name for each.
macro_rules! products {
    ($wide:ty: [$($left:literal)+] by $rights:tt) => { $(products!($wide: $left by $rights);)+ };
    ($wide:ty: $left:literal by [$($right:literal)+]) => {$(
        routine! { inlined ["_FortranAMatmul", $left, $right] fn(result: Descriptor, x: Descriptor, y: Descriptor, file: File, line: i32) {
            multiply::<$wide>(result, x, y, false, Source::new(file, line))
        }}

        routine! { inlined ["_FortranAMatmulTranspose", $left, $right]
        fn(result: Descriptor, x: Descriptor, y: Descriptor, file: File, line: i32) {
            multiply::<$wide>(result, x, y, true, Source::new(file, line))
        }}
    )+};
}

products!(i64: ["Logical1" "Logical2" "Logical4" "Logical8"] by ["Logical1" "Logical2" "Logical4" "Logical8"]);
products!(i64: ["Integer1" "Integer2" "Integer4" "Integer8"] by ["Integer1" "Integer2" "Integer4" "Integer8"]);
products!(i128: ["Integer1" "Integer2" "Integer4" "Integer8"] by ["Integer16"]);
products!(i128: ["Integer16"] by ["Integer1" "Integer2" "Integer4" "Integer8" "Integer16"]);
products!(f64: ["Integer1" "Integer2" "Integer4" "Integer8" "Integer16"] by ["Real4" "Real8"]);
products!(f64: ["Real4" "Real8"] by ["Integer1" "Integer2" "Integer4" "Integer8" "Integer16" "Real4" "Real8"]);
products!(Complex: ["Integer1" "Integer2" "Integer4" "Integer8" "Integer16" "Real4" "Real8"] by ["Complex4" "Complex8"]);
products!(Complex: ["Complex4" "Complex8"]
    by ["Integer1" "Integer2" "Integer4" "Integer8" "Integer16" "Real4" "Real8" "Complex4" "Complex8"]);
