//! `<stdlib.h>`, `<errno.h>` and `<assert.h>`.

use crate::errno;
use core::ptr;
use device_rtl::memory::heap::{self, ALIGN};
use device_rtl::report::{self, Part};
use device_rtl::{arch, hostcall};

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
        report::fatal(&[Part::Text("abort was called")])
    }

    fn exit(status: i32) -> ! {
        hostcall::exit(status)
    }

    fn quick_exit(status: i32) -> ! {
        hostcall::exit_at_once(status)
    }

    fn _Exit(status: i32) -> ! {
        hostcall::exit_at_once(status)
    }

    #[unsafe(link_section = "llvm:alwaysinline")]
    fn __errno_location() -> *mut i32 {
        errno::location()
    }

    #[unsafe(link_section = "llvm:alwaysinline")]
    fn __assert_fail(assertion: *const u8, file: *const u8, line: u32, function: *const u8) -> ! {
        report::failed_assertion(assertion, file, line, function);
        arch::trap()
    }
}
