//! `<stdlib.h>` and `<assert.h>`.

use super::text;
use crate::hostcall;
use crate::libc::{self, Part};
use crate::memory::heap::{self, ALIGN};
use core::ptr;

standard! {
    fn malloc(size: usize) -> *mut u8 {
        heap::allocate(size, ALIGN)
    }

    fn calloc(count: usize, size: usize) -> *mut u8 {
        heap::zeroed(count, size, |bytes| heap::allocate(bytes, ALIGN))
    }

    fn realloc(block: *mut u8, size: usize) -> *mut u8 {
        heap::reallocate(block, size)
    }

    fn aligned_alloc(align: usize, size: usize) -> *mut u8 {
        if align.is_power_of_two() { heap::allocate(size, align) } else { ptr::null_mut() }
    }

    fn free(block: *mut u8) {
        heap::free(block)
    }

    fn abs(value: i32) -> i32 { value.wrapping_abs() }
    fn labs(value: i64) -> i64 { value.wrapping_abs() }
    fn llabs(value: i64) -> i64 { value.wrapping_abs() }

    fn abort() -> ! {
        libc::fatal(&[Part::Text("abort was called")])
    }

    fn exit(status: i32) -> ! {
        hostcall::exit(status)
    }

    fn __assert_fail(assertion: *const u8, file: *const u8, line: u32, function: *const u8) -> ! {
        libc::fatal(&[
            Part::Bytes(text(file)),
            Part::Text(":"),
            Part::Unsigned(line.into()),
            Part::Text(": "),
            Part::Bytes(text(function)),
            Part::Text(": Assertion `"),
            Part::Bytes(text(assertion)),
            Part::Text("' failed."),
        ])
    }
}
