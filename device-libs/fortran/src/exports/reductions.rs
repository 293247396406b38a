//! Reductions. Those of a whole array have a name for each type; those with `dim` have one for all.

use super::{File, Optional};
use crate::complex::Complex;
use crate::descriptor::Descriptor;
use crate::element::Category;
use crate::libc::Source;
use crate::number::{Element, Ordered};
use crate::reduction::{Along, Line, UNKNOWN_TYPE, dot};
use crate::text::Text;
use core::cmp::Ordering::{self, Greater, Less};
use core::convert::identity;

/// Defines the reductions of a whole array that return `$type`.
macro_rules! whole {
    ($type:ty, $suffix:expr; $($name:literal $reduce:expr),+) => {$(
        routine! { inlined ["_FortranA", $name, $suffix] fn(array: Descriptor, file: File, line: i32, _dim: i32, mask: Optional) -> $type {
            apart(Line::whole(array, mask, Source::new(file, line)), $reduce) as $type
        }}
    )+};
}

/// Keeps one copy of a reduction for all the kinds and calls that share it.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn apart<T>(line: Line, reduce: impl Fn(Line) -> T) -> T {
    reduce(line)
}

fn maxval<T: Ordered>(line: Line) -> T {
    line.extreme_value(Greater)
}

fn minval<T: Ordered>(line: Line) -> T {
    line.extreme_value(Less)
}

fn iall(line: Line) -> i128 {
    line.fold(-1, |a, b| a & b)
}

fn iany(line: Line) -> i128 {
    line.fold(0, |a, b| a | b)
}

fn iparity(line: Line) -> i128 {
    line.fold(0, |a, b| a ^ b)
}

/// Defines `maxloc` and `minloc` of a whole array, compared as `$wide`.
macro_rules! locations {
    ($suffix:expr, $wide:ty) => {
        locations!("Maxloc" Greater, $suffix, $wide);
        locations!("Minloc" Less, $suffix, $wide);
    };
    ($name:literal $wanted:expr, $suffix:expr, $wide:ty) => {
        routine! { inlined ["_FortranA", $name, $suffix]
        fn(result: Descriptor, array: Descriptor, kind: i32, file: File, line: i32, mask: Optional, back: bool) {
            locate_extreme::<$wide>(result, array, kind, mask, $wanted, back, Source::new(file, line))
        }}
    };
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn locate_extreme<T: Element + PartialOrd>(
    result: Descriptor,
    array: Descriptor,
    kind: i32,
    mask: Optional,
    wanted: Ordering,
    back: bool,
    source: Source,
) {
    let line = Line::whole(array, mask, source);
    line.locate(result, kind, line.extreme_position::<T>(wanted, back), source)
}

/// Defines the reductions of a whole array of `$type`, computed as `$wide`.
macro_rules! ordered {
    ($($suffix:literal $type:ty as $wide:ty),+) => {$(
        whole!($type, $suffix; "Sum" Line::sum::<$wide>, "Product" Line::product::<$wide>,
            "Maxval" maxval::<$wide>, "Minval" minval::<$wide>);
        locations!($suffix, $wide);

        routine! { ["_FortranADotProduct", $suffix] fn(left: Descriptor, right: Descriptor, file: File, line: i32) -> $type {
            dot::<$wide>(left, right, identity, Source::new(file, line)) as $type
        }}
    )+};
}

ordered! {
    "Integer1" i8 as i64, "Integer2" i16 as i64, "Integer4" i32 as i64, "Integer8" i64 as i64, "Integer16" i128 as i128,
    "Real4" f32 as f64, "Real8" f64 as f64
}

locations!("Character", Text);

macro_rules! bitwise {
    ($($kind:literal $type:ty),+) => {$(whole!($type, $kind; "IAll" iall, "IAny" iany, "IParity" iparity);)+};
}

bitwise!(1 i8, 2 i16, 4 i32, 8 i64, 16 i128);

/// Defines the reductions of a whole complex array. `$narrow` gives the result its kind.
macro_rules! complex {
    ($($kind:literal $type:ty, $narrow:path;)+) => {$(
        routine! { ["_FortranACppSumComplex", $kind]
        fn(result: *mut $type, array: Descriptor, file: File, line: i32, _dim: i32, mask: Optional) {
            result.write($narrow(apart(Line::whole(array, mask, Source::new(file, line)), Line::sum)))
        }}

        routine! { ["_FortranACppProductComplex", $kind]
        fn(result: *mut $type, array: Descriptor, file: File, line: i32, _dim: i32, mask: Optional) {
            result.write($narrow(apart(Line::whole(array, mask, Source::new(file, line)), Line::product)))
        }}

        routine! { ["_FortranACppDotProductComplex", $kind]
        fn(result: *mut $type, left: Descriptor, right: Descriptor, file: File, line: i32) {
            result.write($narrow(dot(left, right, Complex::conjugate, Source::new(file, line))))
        }}
    )+};
}

complex! {
    4 Complex<f32>, Complex::narrow;
    8 Complex, identity;
}

/// Defines the reductions that take no mask.
macro_rules! unmasked {
    ($($name:literal $type:ty, $reduce:expr;)+) => {$(
        routine! { ["_FortranA", $name] fn(array: Descriptor, file: File, line: i32, _dim: i32) -> $type {
            apart(Line::whole(array, None, Source::new(file, line)), $reduce) as $type
        }}
    )+};
}

unmasked! {
    "Count" i64, Line::count; "All" bool, Line::all; "Any" bool, Line::any; "Parity" bool, Line::parity;
    "Norm2_4" f32, Line::norm2; "Norm2_8" f64, Line::norm2;
}

/// Defines reductions with `dim` whose result has the array's type. `$fill` fills it.
macro_rules! along {
    ($($name:literal($($mask:ident)?) $fill:expr;)+) => {$(
        routine! { ["_FortranA", $name, "Dim"]
        fn(result: Descriptor, array: Descriptor, dim: i32, file: File, line: i32 $(, $mask: Optional)?) {
            let mask = None$(.or($mask))?;
            fill(Along::new(result, array, None, dim, mask, Source::new(file, line)), array, $fill)
        }}
    )+};
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn fill(along: Along, array: Descriptor, fill: impl Fn(Along, Sort)) {
    let sort = match (array.category(), array.element_bytes()) {
        (Category::Integer, 16) => Sort::Huge,
        (Category::Integer | Category::Logical, _) => Sort::Integer,
        (Category::Real, _) => Sort::Real,
        (Category::Complex | Category::Character, _) => Sort::ComplexOrText,
        _ => along.source.fail(UNKNOWN_TYPE.as_bytes()),
    };
    fill(along, sort)
}

/// What to compute an array's elements as. No reduction takes both complex numbers and strings.
enum Sort {
    Integer,
    Huge,
    Real,
    ComplexOrText,
}

along! {
    "Sum"(mask) |along, sort| match sort {
        Sort::Integer => along.reduce(Line::sum::<i64>),
        Sort::Huge => along.reduce(Line::sum::<i128>),
        Sort::Real => along.reduce(Line::sum::<f64>),
        Sort::ComplexOrText => along.reduce(Line::sum::<Complex>),
    };
    "Product"(mask) |along, sort| match sort {
        Sort::Integer => along.reduce(Line::product::<i64>),
        Sort::Huge => along.reduce(Line::product::<i128>),
        Sort::Real => along.reduce(Line::product::<f64>),
        Sort::ComplexOrText => along.reduce(Line::product::<Complex>),
    };
    "Maxval"(mask) |along, sort| extreme_values(along, sort, Greater);
    "Minval"(mask) |along, sort| extreme_values(along, sort, Less);
    "IAll"(mask) |along, _| along.reduce(iall);
    "IAny"(mask) |along, _| along.reduce(iany);
    "IParity"(mask) |along, _| along.reduce(iparity);
    "All"() |along, _| along.reduce(|line| i64::from(line.all()));
    "Any"() |along, _| along.reduce(|line| i64::from(line.any()));
    "Parity"() |along, _| along.reduce(|line| i64::from(line.parity()));
    "Norm2"() |along, _| along.reduce(Line::norm2);
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn extreme_values(along: Along, sort: Sort, wanted: Ordering) {
    match sort {
        Sort::Integer | Sort::Huge => along.reduce(|line| line.extreme_value::<i128>(wanted)),
        Sort::Real => along.reduce(|line| line.extreme_value::<f64>(wanted)),
        Sort::ComplexOrText => along.lines().for_each(|(index, line)| {
            line.extreme_text(wanted, Text::element(along.result, index))
        }),
    }
}

fn extreme_positions(along: Along, array: Descriptor, wanted: Ordering, back: bool) {
    fill(along, array, |along, sort| {
        along.reduce(|line| match sort {
            Sort::Integer | Sort::Huge => line.extreme_position::<i128>(wanted, back),
            Sort::Real => line.extreme_position::<f64>(wanted, back),
            Sort::ComplexOrText => line.extreme_position::<Text>(wanted, back),
        } as i64)
    })
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn extreme_text(
    result: Descriptor,
    array: Descriptor,
    mask: Optional,
    wanted: Ordering,
    source: Source,
) {
    result.create(array.element_type(), 0, [].into_iter(), source);
    Line::whole(array, mask, source).extreme_text(wanted, Text::element(result, 0))
}

routines! {
    fn _FortranADotProductLogical(left: Descriptor, right: Descriptor, file: File, line: i32) -> bool {
        apart(Line::whole(left, Some(right), Source::new(file, line)), Line::any)
    }

    fn _FortranAMaxvalCharacter(result: Descriptor, array: Descriptor, file: File, line: i32, mask: Optional) {
        extreme_text(result, array, mask, Greater, Source::new(file, line))
    }

    fn _FortranAMinvalCharacter(result: Descriptor, array: Descriptor, file: File, line: i32, mask: Optional) {
        extreme_text(result, array, mask, Less, Source::new(file, line))
    }

    fn _FortranAMaxlocDim(
        result: Descriptor, array: Descriptor, kind: i32, dim: i32, file: File, line: i32, mask: Optional, back: bool
    ) {
        extreme_positions(Along::new(result, array, Some(kind), dim, mask, Source::new(file, line)), array, Greater, back)
    }

    fn _FortranAMinlocDim(
        result: Descriptor, array: Descriptor, kind: i32, dim: i32, file: File, line: i32, mask: Optional, back: bool
    ) {
        extreme_positions(Along::new(result, array, Some(kind), dim, mask, Source::new(file, line)), array, Less, back)
    }

    fn _FortranACountDim(result: Descriptor, array: Descriptor, dim: i32, kind: i32, file: File, line: i32) {
        fill(Along::new(result, array, Some(kind), dim, None, Source::new(file, line)), array, |along, _| along.reduce(Line::count))
    }

    fn _FortranAFindloc(
        result: Descriptor, array: Descriptor, value: Descriptor, kind: i32, file: File, line: i32, mask: Optional, back: bool
    ) {
        let source = Source::new(file, line);
        let line = Line::whole(array, mask, source);
        line.locate(result, kind, line.position_of(value, back, source), source)
    }

    fn _FortranAFindlocDim(
        result: Descriptor, array: Descriptor, value: Descriptor, kind: i32, dim: i32, file: File, line: i32, mask: Optional,
        back: bool
    ) {
        let source = Source::new(file, line);
        Along::new(result, array, Some(kind), dim, mask, source).reduce(|line| line.position_of(value, back, source) as i64)
    }
}
