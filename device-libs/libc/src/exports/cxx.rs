//! C++'s language support, under the Itanium ABI's names. With no exceptions, a throw stops the
//! kernel.

use super::text;
use crate::once;
use core::ffi::c_void;
use core::sync::atomic::AtomicU32;
use device_rtl::memory::allocators::out_of_memory;
use device_rtl::memory::heap::{self, ALIGN};
use device_rtl::report::{self, Part};

/// A reference to `std::nothrow`.
type Nothrow = *const u8;

#[unsafe(export_name = "_ZSt7nothrow")]
static NOTHROW: u8 = 0;

/// Defines an operator for single objects and for arrays.
macro_rules! operators {
    ($(fn $single:ident, $array:ident $parameters:tt $(-> $result:ty)? $body:block)+) => {
        standard! {$(
            fn $single $parameters $(-> $result)? $body
            fn $array $parameters $(-> $result)? $body
        )+}
    };
}

operators! {
    fn _Znwm, _Znam(size: usize) -> *mut u8 { new(size, ALIGN) }
    fn _ZnwmSt11align_val_t, _ZnamSt11align_val_t(size: usize, align: usize) -> *mut u8 { new(size, align) }
    fn _ZnwmRKSt9nothrow_t, _ZnamRKSt9nothrow_t(size: usize, _tag: Nothrow) -> *mut u8 {
        heap::allocate(size, ALIGN)
    }
    fn _ZnwmSt11align_val_tRKSt9nothrow_t, _ZnamSt11align_val_tRKSt9nothrow_t(
        size: usize, align: usize, _tag: Nothrow
    ) -> *mut u8 {
        heap::allocate(size, align)
    }

    fn _ZdlPv, _ZdaPv(block: *mut u8) { heap::free(block) }
    fn _ZdlPvm, _ZdaPvm(block: *mut u8, _size: usize) { heap::free(block) }
    fn _ZdlPvSt11align_val_t, _ZdaPvSt11align_val_t(block: *mut u8, _align: usize) { heap::free(block) }
    fn _ZdlPvmSt11align_val_t, _ZdaPvmSt11align_val_t(block: *mut u8, _size: usize, _align: usize) {
        heap::free(block)
    }
}

standard! {
    fn __cxa_pure_virtual() -> ! {
        report::fatal(&[Part::Text("a pure virtual function was called")])
    }

    fn __cxa_deleted_virtual() -> ! {
        report::fatal(&[Part::Text("a deleted virtual function was called")])
    }

    fn __cxa_guard_acquire(guard: &AtomicU32) -> i32 {
        once::begin(guard).into()
    }

    fn __cxa_guard_release(guard: &AtomicU32) {
        once::finish(guard)
    }

    /// Accepts the destructor of a function's static variable, and never runs it: that would take a
    /// destructor of the runtime's own, and so one more kernel in every image. Those of globals do
    /// not come here, and do run.
    fn __cxa_atexit(_destructor: *const c_void, _object: *const c_void, _library: *const c_void) -> i32 {
        0
    }

    // What libstdc++'s containers call in place of a `throw`.

    fn _ZSt17__throw_bad_allocv() -> ! {
        thrown("bad_alloc", b"")
    }

    fn _ZSt28__throw_bad_array_new_lengthv() -> ! {
        thrown("bad_array_new_length", b"")
    }

    fn _ZSt25__throw_bad_function_callv() -> ! {
        thrown("bad_function_call", b"")
    }

    fn _ZSt20__throw_length_errorPKc(what: *const u8) -> ! {
        thrown("length_error: ", text(what))
    }

    fn _ZSt24__throw_out_of_range_fmtPKcz(_template: *const u8, _arguments: ...) -> ! {
        thrown("out_of_range", b"")
    }

    /// A check of `-D_GLIBCXX_ASSERTIONS` has failed. With `_GLIBCXX_VERBOSE_ASSERT` off, the texts are null.
    fn _ZSt21__glibcxx_assert_failPKciS0_S0_(_file: *const u8, _line: i32, function: *const u8, condition: *const u8) -> ! {
        let [function, condition] = [function, condition].map(|it| if it.is_null() { b"" } else { text(it) });
        report::fatal(&[Part::Bytes(function), Part::Text(": the C++ library's assertion failed: "), Part::Bytes(condition)])
    }
}

/// The third argument of `__cxa_atexit`.
#[unsafe(export_name = "__dso_handle")]
static LIBRARY: u8 = 0;

fn new(size: usize, align: usize) -> *mut u8 {
    let block = heap::allocate(size, align);
    if block.is_null() { out_of_memory(size) } else { block }
}

fn thrown(exception: &str, what: &[u8]) -> ! {
    report::fatal(&[
        Part::Text("device code threw std::"),
        Part::Text(exception),
        Part::Bytes(what),
    ])
}
