//! `print *` and `write (unit, *)`: one call to begin, one for each item, and one to end.

use super::{File, bytes};
use crate::descriptor::{Category, Descriptor};
use crate::libc::{self, Source};
use crate::list_output::{Record, Sink};
use crate::number::{Complex, Number};

impl Sink for libc::File {
    fn write(&mut self, line: &[u8]) {
        libc::write(*self, line);
    }
}

/// A statement in progress, on the heap.
struct Statement {
    record: Record<libc::File>,
    source: Source,
}

/// Defines routines that add an item and report success.
macro_rules! items {
    ($(fn $name:ident($record:ident, $($parameter:ident: $type:ty),+) $body:block)+) => {
        routines! {$(
            fn $name(statement: &mut Statement, $($parameter: $type),+) -> bool {
                let $record = &mut statement.record;
                $body;
                true
            }
        )+}
    };
}

items! {
    fn _FortranAioOutputInteger8(record, value: i8) { record.integer(value.into()) }
    fn _FortranAioOutputInteger16(record, value: i16) { record.integer(value.into()) }
    fn _FortranAioOutputInteger32(record, value: i32) { record.integer(value.into()) }
    fn _FortranAioOutputInteger64(record, value: i64) { record.integer(value) }
    fn _FortranAioOutputReal32(record, value: f32) { record.real(value) }
    fn _FortranAioOutputReal64(record, value: f64) { record.real(value) }
    fn _FortranAioOutputComplex32(record, real: f32, imaginary: f32) { record.complex(real, imaginary) }
    fn _FortranAioOutputComplex64(record, real: f64, imaginary: f64) { record.complex(real, imaginary) }
    fn _FortranAioOutputLogical(record, value: bool) { record.logical(value) }
    fn _FortranAioOutputAscii(record, text: *const u8, len: usize) { record.characters(bytes(text, len)) }
}

routines! {
    fn _FortranAioBeginExternalListOutput(unit: i32, file: File, line: i32) -> *mut Statement {
        let source = Source::new(file, line);
        let stream = match unit {
            0 => libc::stderr,
            6 => libc::stdout,
            _ => source.fail("the device can write only to units 6 and 0"),
        };
        let statement = source.allocate(size_of::<Statement>()).cast::<Statement>();
        statement.write(Statement { record: Record::new(stream), source });
        statement
    }

    fn _FortranAioOutputDescriptor(statement: &mut Statement, array: Descriptor) -> bool {
        let Statement { record, source } = statement;
        for index in 0..array.len() {
            match (array.category(), array.element_bytes()) {
                (Category::Integer, _) => record.integer(i64::load(array, index)),
                (Category::Logical, _) => record.logical(i64::load(array, index) != 0),
                (Category::Real, 4) => record.real(f64::load(array, index) as f32),
                (Category::Real, _) => record.real(f64::load(array, index)),
                (Category::Complex, size) => {
                    let Complex(real, imaginary) = Complex::load(array, index);
                    if size == 8 { record.complex(real as f32, imaginary as f32) } else { record.complex(real, imaginary) }
                }
                (Category::Character, len) => record.characters(bytes(array.element(index), len)),
                (Category::Other, _) => source.fail("the device cannot print this type"),
            }
        }
        true
    }

    fn _FortranAioEndIoStatement(statement: *mut Statement) -> i32 {
        (*statement).record.end();
        libc::free(statement.cast());
        0
    }
}
