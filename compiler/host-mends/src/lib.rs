//! Mends for libomptarget's faults, the host's half of the device's C library, and the way to `gcnrt run` for a
//! program that a test suite starts.
//!
//! This becomes one object in each program. The linker's `--wrap` sends the program's calls of libomptarget here
//! first, so the mends also hold for objects that were compiled without the plugin. `gcnrt-errata` describes the faults.

#![no_std]

mod devices;
mod entries;
mod firstprivate;
mod fork;
mod images;
mod launcher;
mod leaks;
mod services;

use core::ffi::{c_char, c_int, c_void};

use gcnrt_abi::hostcall::Client;
use gcnrt_abi::offload::{Binary, KernelArguments};

unsafe extern "C" {
    safe fn abort() -> !;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<extern "C" fn()>;
    fn memmem(text: *const u8, length: usize, part: *const u8, part_length: usize) -> *const u8;
    fn setenv(name: *const c_char, value: *const c_char, replaces: c_int) -> c_int;
    fn __real___tgt_register_lib(binary: &Binary);
    fn __real___tgt_unregister_lib(binary: &Binary);
    fn __real___tgt_target_kernel(
        place: *const c_void,
        device: i64,
        teams: i32,
        threads: i32,
        kernel: *const c_void,
        arguments: *mut KernelArguments,
    ) -> c_int;
}

/// Called before `main`, and before HSA starts.
#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap___tgt_register_lib(binary: &Binary) {
    fork::watch();
    if binary.images().any(|image| has_text(image, Client::SYMBOL.as_bytes())) {
        // When the heap cannot grow, ROCr would wait for the scratch of the very kernel that has asked.
        // SAFETY: the texts are C strings.
        unsafe { setenv(c"HSA_ENABLE_SCRATCH_ASYNC_RECLAIM".as_ptr(), c"0".as_ptr(), 0) };
    }
    // SAFETY: it is the program's own call, with the same descriptor or its equal.
    entries::register(binary, |binary| unsafe { __real___tgt_register_lib(binary) });
}

fn has_text(image: &[u8], text: &[u8]) -> bool {
    // SAFETY: both have those lengths.
    !unsafe { memmem(image.as_ptr(), image.len(), text.as_ptr(), text.len()) }.is_null()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap___tgt_unregister_lib(binary: &Binary) {
    if !fork::is_child() {
        leaks::check_now();
        // SAFETY: it is the program's own call.
        unsafe { __real___tgt_unregister_lib(entries::registered(binary)) };
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap___tgt_target_kernel(
    place: *const c_void,
    device: i64,
    teams: i32,
    threads: i32,
    kernel: *const c_void,
    arguments: *mut KernelArguments,
) -> c_int {
    fork::refuse_child(device);
    // SAFETY: it is the program's own call, with the same arguments or their equal.
    unsafe {
        firstprivate::unpacked(arguments, |arguments| {
            __real___tgt_target_kernel(place, device, teams, threads, kernel, arguments)
        })
    }
}

#[cfg(panic = "abort")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    abort()
}
