//! Reductions. Those of a whole array have a name for each type; those with `dim` have one for all.

use super::File;
use crate::descriptor::{Category, Descriptor};
use crate::libc::Source;
use crate::number::{Complex, Number};
use crate::reduction::{Along, Line, dot, locate};
use core::cmp::Ordering::{self, Greater, Less};
use core::convert::identity;

type Mask = Option<Descriptor>;

/// Defines the reductions of a whole array of `$type`, computed as `$wide`.
macro_rules! ordered {
    ($($type:ty, $wide:ty: $sum:ident $product:ident $maxval:ident $minval:ident $maxloc:ident $minloc:ident $dot:ident;)+) => {
        routines! {$(
            fn $sum(array: Descriptor, _file: File, _line: i32, _dim: i32, mask: Mask) -> $type {
                Line::whole(array, mask).sum::<$wide>() as $type
            }

            fn $product(array: Descriptor, _file: File, _line: i32, _dim: i32, mask: Mask) -> $type {
                Line::whole(array, mask).product::<$wide>() as $type
            }

            fn $maxval(array: Descriptor, _file: File, _line: i32, _dim: i32, mask: Mask) -> $type {
                Line::whole(array, mask).extreme_value::<$wide>(Greater) as $type
            }

            fn $minval(array: Descriptor, _file: File, _line: i32, _dim: i32, mask: Mask) -> $type {
                Line::whole(array, mask).extreme_value::<$wide>(Less) as $type
            }

            fn $maxloc(result: Descriptor, array: Descriptor, kind: i32, file: File, line: i32, mask: Mask, back: bool) {
                let position = Line::whole(array, mask).extreme_position::<$wide>(Greater, back);
                locate(result, array, kind as usize, position, Source::new(file, line))
            }

            fn $minloc(result: Descriptor, array: Descriptor, kind: i32, file: File, line: i32, mask: Mask, back: bool) {
                let position = Line::whole(array, mask).extreme_position::<$wide>(Less, back);
                locate(result, array, kind as usize, position, Source::new(file, line))
            }

            fn $dot(left: Descriptor, right: Descriptor, file: File, line: i32) -> $type {
                dot::<$wide>(left, right, identity, Source::new(file, line)) as $type
            }
        )+}
    };
}

ordered! {
    i8, i64: _FortranASumInteger1 _FortranAProductInteger1 _FortranAMaxvalInteger1 _FortranAMinvalInteger1
        _FortranAMaxlocInteger1 _FortranAMinlocInteger1 _FortranADotProductInteger1;
    i16, i64: _FortranASumInteger2 _FortranAProductInteger2 _FortranAMaxvalInteger2 _FortranAMinvalInteger2
        _FortranAMaxlocInteger2 _FortranAMinlocInteger2 _FortranADotProductInteger2;
    i32, i64: _FortranASumInteger4 _FortranAProductInteger4 _FortranAMaxvalInteger4 _FortranAMinvalInteger4
        _FortranAMaxlocInteger4 _FortranAMinlocInteger4 _FortranADotProductInteger4;
    i64, i64: _FortranASumInteger8 _FortranAProductInteger8 _FortranAMaxvalInteger8 _FortranAMinvalInteger8
        _FortranAMaxlocInteger8 _FortranAMinlocInteger8 _FortranADotProductInteger8;
    f32, f64: _FortranASumReal4 _FortranAProductReal4 _FortranAMaxvalReal4 _FortranAMinvalReal4
        _FortranAMaxlocReal4 _FortranAMinlocReal4 _FortranADotProductReal4;
    f64, f64: _FortranASumReal8 _FortranAProductReal8 _FortranAMaxvalReal8 _FortranAMinvalReal8
        _FortranAMaxlocReal8 _FortranAMinlocReal8 _FortranADotProductReal8;
}

/// Defines the reductions of a whole complex array. `$narrow` gives the result its kind.
macro_rules! complex {
    ($($type:ty, $narrow:path: $sum:ident $product:ident $dot:ident;)+) => {
        routines! {$(
            fn $sum(result: *mut $type, array: Descriptor, _file: File, _line: i32, _dim: i32, mask: Mask) {
                result.write($narrow(Line::whole(array, mask).sum()))
            }

            fn $product(result: *mut $type, array: Descriptor, _file: File, _line: i32, _dim: i32, mask: Mask) {
                result.write($narrow(Line::whole(array, mask).product()))
            }

            fn $dot(result: *mut $type, left: Descriptor, right: Descriptor, file: File, line: i32) {
                result.write($narrow(dot(left, right, Complex::conjugate, Source::new(file, line))))
            }
        )+}
    };
}

complex! {
    Complex<f32>, Complex::narrow: _FortranACppSumComplex4 _FortranACppProductComplex4 _FortranACppDotProductComplex4;
    Complex, identity: _FortranACppSumComplex8 _FortranACppProductComplex8 _FortranACppDotProductComplex8;
}

routines! {
    fn _FortranACount(array: Descriptor, _file: File, _line: i32, _dim: i32) -> i64 {
        Line::whole(array, None).count()
    }

    fn _FortranAAll(array: Descriptor, _file: File, _line: i32, _dim: i32) -> bool {
        Line::whole(array, None).all()
    }

    fn _FortranAAny(array: Descriptor, _file: File, _line: i32, _dim: i32) -> bool {
        Line::whole(array, None).any()
    }

    fn _FortranADotProductLogical(left: Descriptor, right: Descriptor, _file: File, _line: i32) -> bool {
        Line::whole(left, Some(right)).any()
    }

    fn _FortranANorm2_4(array: Descriptor, _file: File, _line: i32, _dim: i32) -> f32 {
        Line::whole(array, None).norm2() as f32
    }

    fn _FortranANorm2_8(array: Descriptor, _file: File, _line: i32, _dim: i32) -> f64 {
        Line::whole(array, None).norm2()
    }

    fn _FortranASumDim(result: Descriptor, array: Descriptor, dim: i32, file: File, line: i32, mask: Mask) {
        let along = Along::new(result, array, dim, mask, Source::new(file, line));
        arithmetic(along, Line::sum, Line::sum, Line::sum)
    }

    fn _FortranAProductDim(result: Descriptor, array: Descriptor, dim: i32, file: File, line: i32, mask: Mask) {
        let along = Along::new(result, array, dim, mask, Source::new(file, line));
        arithmetic(along, Line::product, Line::product, Line::product)
    }

    fn _FortranAMaxvalDim(result: Descriptor, array: Descriptor, dim: i32, file: File, line: i32, mask: Mask) {
        extreme_values(Along::new(result, array, dim, mask, Source::new(file, line)), Greater)
    }

    fn _FortranAMinvalDim(result: Descriptor, array: Descriptor, dim: i32, file: File, line: i32, mask: Mask) {
        extreme_values(Along::new(result, array, dim, mask, Source::new(file, line)), Less)
    }

    fn _FortranAMaxlocDim(
        result: Descriptor, array: Descriptor, kind: i32, dim: i32, file: File, line: i32, mask: Mask, back: bool
    ) {
        extreme_positions(Along::new(result, array, dim, mask, Source::new(file, line)).of_kind(kind), Greater, back)
    }

    fn _FortranAMinlocDim(
        result: Descriptor, array: Descriptor, kind: i32, dim: i32, file: File, line: i32, mask: Mask, back: bool
    ) {
        extreme_positions(Along::new(result, array, dim, mask, Source::new(file, line)).of_kind(kind), Less, back)
    }

    fn _FortranACountDim(result: Descriptor, array: Descriptor, dim: i32, kind: i32, file: File, line: i32) {
        Along::new(result, array, dim, None, Source::new(file, line)).of_kind(kind).reduce(Line::count)
    }

    fn _FortranAAllDim(result: Descriptor, array: Descriptor, dim: i32, file: File, line: i32) {
        Along::new(result, array, dim, None, Source::new(file, line)).reduce(|line| i64::from(line.all()))
    }

    fn _FortranAAnyDim(result: Descriptor, array: Descriptor, dim: i32, file: File, line: i32) {
        Along::new(result, array, dim, None, Source::new(file, line)).reduce(|line| i64::from(line.any()))
    }

    fn _FortranANorm2Dim(result: Descriptor, array: Descriptor, dim: i32, file: File, line: i32) {
        Along::new(result, array, dim, None, Source::new(file, line)).reduce(Line::norm2)
    }
}

fn arithmetic(
    along: Along,
    integer: impl Fn(Line) -> i64,
    real: impl Fn(Line) -> f64,
    complex: impl Fn(Line) -> Complex,
) {
    if along.array.category() == Category::Complex {
        along.reduce(complex)
    } else {
        by_category(along, integer, real)
    }
}

fn extreme_values(along: Along, wanted: Ordering) {
    by_category(
        along,
        |line| line.extreme_value::<i64>(wanted),
        |line| line.extreme_value::<f64>(wanted),
    );
}

fn extreme_positions(along: Along, wanted: Ordering, back: bool) {
    let subscript = |position: Option<usize>| position.map_or(0, |position| position as i64 + 1);
    by_category(
        along,
        |line| subscript(line.extreme_position::<i64>(wanted, back)),
        |line| subscript(line.extreme_position::<f64>(wanted, back)),
    );
}

fn by_category<I: Number, R: Number>(
    along: Along,
    integer: impl Fn(Line) -> I,
    real: impl Fn(Line) -> R,
) {
    match along.array.category() {
        Category::Integer => along.reduce(integer),
        Category::Real => along.reduce(real),
        _ => along.source.fail("the device cannot reduce an array of this type"),
    }
}
