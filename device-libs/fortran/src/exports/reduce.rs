//! `reduce`. flang has a name for each type, and for each way in which the operation takes it.

use super::{File, Optional};
use crate::complex::Complex;
use crate::descriptor::Descriptor;
use crate::libc::Source;
use crate::reduction::{Along, Line};
use core::mem::MaybeUninit;

unsafe extern "C" {
    #[link_name = "gcnrt.combine_complex4"]
    fn combine_complex4(operation: *const (), result: *mut u8, left: *const u8, right: *const u8);
    #[link_name = "gcnrt.combine_complex4_values"]
    fn combine_complex4_values(
        operation: *const (),
        result: *mut u8,
        left: *const u8,
        right: *const u8,
    );
}

/// Defines the form with `dim`, and the form without: one that returns a `$type`, as `$finish` of it, or one that
/// is given the result's address. `$combine` stores `$op` of `$a` and `$b` at `$to`.
macro_rules! forms {
    ([$($whole:expr),+] [$($along:expr),+] $(-> $type:ty as $result:ty, $finish:expr;)?
        |$op:ident: $operation:ty, $array:ident, $to:ident, $a:ident, $b:ident| $combine:expr) => {
        routine! { [$($along),+] fn(
            result: Descriptor, $array: Descriptor, $op: $operation, file: File, line: i32, dim: i32, mask: Optional,
            identity: *const u8, _ordered: bool
        ) {
            let source = Source::new(file, line);
            for (index, line) in Along::new(result, $array, None, dim, mask, source).lines() {
                line.reduce(result.element(index), identity, |$to, $a, $b| $combine, source);
            }
        }}

        forms!(@whole [$($whole),+] $(-> $type as $result, $finish;)? |$op: $operation, $array, $to, $a, $b| $combine);
    };
    (@whole $name:tt -> $type:ty as $result:ty, $finish:expr;
        |$op:ident: $operation:ty, $array:ident, $to:ident, $a:ident, $b:ident| $combine:expr) => {
        routine! { $name fn(
            $array: Descriptor, $op: $operation, file: File, line: i32, _dim: i32, mask: Optional, identity: *const u8,
            _ordered: bool
        ) -> $result {
            let (mut result, source) = (MaybeUninit::<$type>::uninit(), Source::new(file, line));
            Line::whole($array, mask, source).reduce(result.as_mut_ptr().cast(), identity, |$to, $a, $b| $combine, source);
            $finish(result.assume_init())
        }}
    };
    (@whole $name:tt |$op:ident: $operation:ty, $array:ident, $to:ident, $a:ident, $b:ident| $combine:expr) => {
        routine! { $name fn(
            result: *mut u8, $array: Descriptor, $op: $operation, file: File, line: i32, _dim: i32, mask: Optional,
            identity: *const u8, _ordered: bool
        ) {
            let source = Source::new(file, line);
            Line::whole($array, mask, source).reduce(result, identity, |$to, $a, $b| $combine, source)
        }}
    };
}

macro_rules! scalars {
    ($($name:literal $type:ty as $result:ty, $finish:expr;)+) => {$(
        forms!(["_FortranAReduce", $name, "Ref"] ["_FortranAReduce", $name, "DimRef"] -> $type as $result, $finish;
            |op: extern "C" fn(*const u8, *const u8) -> $type, array, to, a, b| to.cast::<$type>().write(op(a, b)));
        forms!(["_FortranAReduce", $name, "Value"] ["_FortranAReduce", $name, "DimValue"] -> $type as $result, $finish;
            |op: extern "C" fn($type, $type) -> $type, array, to, a, b| to.cast::<$type>().write(op(*a.cast(), *b.cast())));
    )+};
}

fn same<T>(value: T) -> T {
    value
}

fn truth(value: impl Into<i64>) -> bool {
    value.into() != 0
}

scalars! {
    "Integer1" i8 as i8, same; "Integer2" i16 as i16, same; "Integer4" i32 as i32, same; "Integer8" i64 as i64, same;
    "Integer16" i128 as i128, same; "Real4" f32 as f32, same; "Real8" f64 as f64, same;
    "Logical1" i8 as bool, truth; "Logical2" i16 as bool, truth; "Logical4" i32 as bool, truth; "Logical8" i64 as bool, truth;
}

forms!(["_FortranACppReduceComplex4Ref"] ["_FortranACppReduceComplex4DimRef"]
    |op: *const (), array, to, a, b| combine_complex4(op, to, a, b));
forms!(["_FortranACppReduceComplex4Value"] ["_FortranACppReduceComplex4DimValue"]
    |op: *const (), array, to, a, b| combine_complex4_values(op, to, a, b));
forms!(["_FortranACppReduceComplex8Ref"] ["_FortranACppReduceComplex8DimRef"]
    |op: extern "C" fn(*const u8, *const u8) -> Complex, array, to, a, b| to.cast::<Complex>().write(op(a, b)));
forms!(["_FortranACppReduceComplex8Value"] ["_FortranACppReduceComplex8DimValue"]
|op: extern "C" fn(f64, f64, f64, f64) -> Complex, array, to, a, b| {
    let (a, b) = (a.cast::<Complex>().read(), b.cast::<Complex>().read());
    to.cast::<Complex>().write(op(a.0, a.1, b.0, b.1))
});
forms!(["_FortranAReduceDerivedType"] ["_FortranAReduceDerivedTypeDim"]
    |op: extern "C" fn(*mut u8, *const u8, *const u8), array, to, a, b| op(to, a, b));

/// A function of strings returns its result's address and length.
#[repr(C)]
struct Returned(*mut u8, usize);

macro_rules! strings {
    ($($kind:literal)+) => {$(
        forms!(["_FortranAReduceChar", $kind] ["_FortranAReduceCharacter", $kind, "Dim"]
            |op: extern "C" fn(*mut u8, usize, *const u8, *const u8, usize, usize) -> Returned, array, to, a, b| {
                let len = array.element_bytes() / $kind;
                op(to, len, a, b, len, len);
            });
    )+};
}

strings!(1 2 4);
