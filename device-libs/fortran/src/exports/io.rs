//! Input and output. A statement is a series of calls: one to begin, one for each specifier and each
//! item, and one to end. Each but the last says whether the statement can go on.

use super::{File, Optional};
use crate::complex::Complex;
use crate::descriptor::{Descriptor, Room};
use crate::element::Type;
use crate::io::{Cookie, DefinedProcedures, Format, Namelist, Unit};
use crate::libc::{Source, bytes};
use crate::text::Text;
use gcnrt_abi::fortran::{Kind, Op};

/// Memory that compiled code offers to an internal statement.
type Scratch = *mut u8;

/// # Safety
///
/// Without an array that holds the format, `text` must have `len` bytes.
unsafe fn format(text: *const u8, len: usize, array: Optional) -> Format {
    // SAFETY: the caller vouches for the text.
    array.map_or_else(|| Format::Text(unsafe { bytes(text, len) }), Format::Array)
}

/// Gives the value for `iostat`.
fn check_unit(unit: i128, is_handled: bool, message: Text, source: Source) -> i32 {
    const WHY: &str = "the number of the unit is out of range";
    const UNIT_OVERFLOW: i32 = 1029;
    if i32::try_from(unit).is_ok() {
        return 0;
    }
    source.require(is_handled, WHY);
    message.set(WHY.bytes().map(u32::from));
    UNIT_OVERFLOW
}

macro_rules! internal {
    ($($direction:literal $list:expr, $formatted:expr;)+) => {$(
        routine! { ["_FortranAioBeginInternalList", $direction]
        fn(text: *mut u8, len: usize, _scratch: Scratch, _bytes: usize, file: File, line: i32) -> Cookie {
            let mut room = Room::<0>::new();
            let unit = Unit::Internal(room.scalar(text, Type::character(1, len)));
            Cookie::begin($list, unit, Format::None, Source::new(file, line))
        }}

        routine! { ["_FortranAioBeginInternalArrayList", $direction]
        fn(records: Descriptor, _scratch: Scratch, _bytes: usize, file: File, line: i32) -> Cookie {
            Cookie::begin($list, Unit::Internal(records), Format::None, Source::new(file, line))
        }}

        routine! { ["_FortranAioBeginInternalFormatted", $direction] fn(
            text: *mut u8, len: usize, edits: *const u8, edits_len: usize, array: Optional, _scratch: Scratch, _bytes: usize,
            file: File, line: i32
        ) -> Cookie {
            let mut room = Room::<0>::new();
            let unit = Unit::Internal(room.scalar(text, Type::character(1, len)));
            Cookie::begin($formatted, unit, format(edits, edits_len, array), Source::new(file, line))
        }}

        routine! { ["_FortranAioBeginInternalArrayFormatted", $direction] fn(
            records: Descriptor, edits: *const u8, edits_len: usize, array: Optional, _scratch: Scratch, _bytes: usize,
            file: File, line: i32
        ) -> Cookie {
            Cookie::begin($formatted, Unit::Internal(records), format(edits, edits_len, array), Source::new(file, line))
        }}

        routine! { ["_FortranAio", $direction, "Descriptor"] fn(cookie: Cookie, array: Descriptor) -> bool { cookie.item(array) } }
        routine! { ["_FortranAio", $direction, "Namelist"] fn(cookie: Cookie, group: &Namelist) -> bool { cookie.namelist(group) } }

        routine! { ["_FortranAio", $direction, "Ascii"] fn(cookie: Cookie, text: *mut u8, len: usize) -> bool {
            cookie.scalar(text, Type::character(1, len))
        }}

        routine! { ["_FortranAio", $direction, "DerivedType"]
        fn(cookie: Cookie, objects: Descriptor, defined: Option<&DefinedProcedures>) -> bool {
            cookie.objects(objects, defined)
        }}
    )+};
}

internal! {
    "Output" Kind::WriteListToText, Kind::WriteFormattedToText;
    "Input" Kind::ReadListFromText, Kind::ReadFormattedFromText;
}

/// Defines the routines that write a value.
macro_rules! values {
    ($($name:literal($($parameter:ident: $type:ty),+) $value:expr, $element:expr;)+) => {$(
        routine! { ["_FortranAioOutput", $name] fn(cookie: Cookie, $($parameter: $type),+) -> bool {
            let mut value = $value;
            cookie.scalar((&raw mut value).cast(), $element)
        }}
    )+};
}

values! {
    "Integer8"(value: i8) value, Type::integer(1);
    "Integer16"(value: i16) value, Type::integer(2);
    "Integer32"(value: i32) value, Type::integer(4);
    "Integer64"(value: i64) value, Type::integer(8);
    "Integer128"(value: i128) value, Type::integer(16);
    "Real32"(value: f32) value, Type::real(4);
    "Real64"(value: f64) value, Type::real(8);
    "Complex32"(real: f32, imaginary: f32) Complex(real, imaginary), Type::complex(4);
    "Complex64"(real: f64, imaginary: f64) Complex(real, imaginary), Type::complex(8);
    "Logical"(value: bool) value, Type::logical(1);
}

/// Defines the routines that read a variable.
macro_rules! variables {
    ($($name:literal($($kind:ident)?) $element:expr;)+) => {$(
        routine! { ["_FortranAioInput", $name] fn(cookie: Cookie, variable: *mut u8 $(, $kind: i32)?) -> bool {
            cookie.scalar(variable, $element)
        }}
    )+};
}

variables! {
    "Integer"(kind) Type::integer(kind as usize);
    "Real32"() Type::real(4);
    "Real64"() Type::real(8);
    "Complex32"() Type::complex(4);
    "Complex64"() Type::complex(8);
    "Logical"() Type::logical(1);
}

macro_rules! specifiers {
    ($($name:ident)+) => {$(
        routine! { ["_FortranAioSet", stringify!($name)] fn(cookie: Cookie, word: *const u8, len: usize) -> bool {
            cookie.specify(Op::$name, 0, bytes(word, len))
        }}
    )+};
}

specifiers!(Advance Blank Decimal Delim Pad Round Sign);

routines! {
    fn _FortranAioBeginExternalListOutput(unit: i32, file: File, line: i32) -> Cookie {
        Cookie::begin(Kind::WriteList, Unit::External(unit), Format::None, Source::new(file, line))
    }

    fn _FortranAioBeginExternalFormattedOutput(
        edits: *const u8, len: usize, array: Optional, unit: i32, file: File, line: i32
    ) -> Cookie {
        Cookie::begin(Kind::WriteFormatted, Unit::External(unit), format(edits, len, array), Source::new(file, line))
    }

    fn _FortranAioBeginUnformattedOutput(unit: i32, file: File, line: i32) -> Cookie {
        Cookie::begin(Kind::WriteUnformatted, Unit::External(unit), Format::None, Source::new(file, line))
    }

    fn _FortranAioBeginFlush(unit: i32, file: File, line: i32) -> Cookie {
        Cookie::begin(Kind::Flush, Unit::External(unit), Format::None, Source::new(file, line))
    }

    /// Compiled code calls these before a statement whose unit is an integer of a larger kind.
    fn _FortranAioCheckUnitNumberInRange64(
        unit: i64, is_handled: bool, message: *mut u8, len: usize, file: File, line: i32
    ) -> i32 {
        check_unit(unit.into(), is_handled, Text::new(message, len, 1), Source::new(file, line))
    }

    fn _FortranAioCheckUnitNumberInRange128(
        unit: i128, is_handled: bool, message: *mut u8, len: usize, file: File, line: i32
    ) -> i32 {
        check_unit(unit, is_handled, Text::new(message, len, 1), Source::new(file, line))
    }

    fn _FortranAioEnableHandlers(cookie: Cookie, stat: bool, err: bool, end: bool, eor: bool, message: bool) {
        cookie.specify(Op::Handlers, 0, &[stat, err, end, eor, message].map(u8::from));
    }

    fn _FortranAioSetPos(cookie: Cookie, position: i64) -> bool {
        cookie.specify(Op::Pos, position, &[])
    }

    fn _FortranAioSetRec(cookie: Cookie, record: i64) -> bool {
        cookie.specify(Op::Rec, record, &[])
    }

    /// Compiled code calls this last before the end.
    fn _FortranAioGetIoMsg(cookie: Cookie, message: *mut u8, len: usize) {
        cookie.get_message(Room::<0>::new().scalar(message, Type::character(1, len)))
    }

    fn _FortranAioEndIoStatement(cookie: Cookie) -> i32 {
        cookie.end()
    }
}
