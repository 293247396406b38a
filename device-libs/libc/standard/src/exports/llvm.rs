//! What LLVM's own device runtime defines and no compiler calls, and what clang's headers name by mistake. Here it
//! costs other programs' links nothing.

use c_text::standard;
use core::ffi::c_void;
use core::ptr::null;

type Pointer = *const c_void;

unsafe extern "C" {
    fn __assert_fail(assertion: Pointer, file: Pointer, line: u32, function: Pointer) -> !;
    fn __kmpc_global_thread_num(location: Pointer) -> i32;
    fn __kmpc_parallel_60(
        location: Pointer,
        context: i32,
        condition: i32,
        threads: i32,
        binding: i32,
        body: Pointer,
        wrapper: Pointer,
        captured: Pointer,
        count: usize,
        is_strict: i32,
    );
}

standard! {
    /// A region of an SPMD kernel, which needs no wrapper.
    fn __kmpc_parallel_spmd(location: Pointer, threads: i32, body: Pointer, captured: Pointer, count: usize) {
        let context = __kmpc_global_thread_num(location);
        __kmpc_parallel_60(location, context, 1, threads, -1, body, null(), captured, count, 0)
    }

    /// The launch has settled both numbers.
    fn __kmpc_push_num_teams(_location: Pointer, _context: i32, _teams: i32, _thread_limit: i32) {}

    // Instrumented code calls these, but the host reads the counters from the image by their names.
    fn __llvm_profile_register_function(_data: Pointer) {}
    fn __llvm_profile_register_names_function(_names: Pointer, _bytes: usize) {}
    fn __llvm_profile_instrument_memop(_value: u64, _data: Pointer, _counter: u32) {}

    fn __assert_fail_internal(assertion: Pointer, _message: Pointer, file: Pointer, line: u32, function: Pointer) -> ! {
        __assert_fail(assertion, file, line, function)
    }

    fn __assert_assume(condition: bool) {
        core::hint::assert_unchecked(condition)
    }

    /// In C before C23, the `nan` of clang's `<math.h>` calls this as a function, to compare two equal sizes.
    fn static_assert() {}
}
