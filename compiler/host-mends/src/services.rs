//! The host's half of the device's C library, for what libomptarget does not serve. [`gcnrt_abi::libc`] describes it.

use core::ffi::{c_char, c_int, c_void};
use core::mem::transmute;
use core::ptr::null_mut;

use gcnrt_abi::libc::{Order, STDERR, STDIN, STDOUT, Service};

use crate::dlsym;

type File = *mut c_void;

unsafe extern "C" {
    static stdin: File;
    static stdout: File;
    static stderr: File;
    fn __errno_location() -> *mut c_int;
    fn strlen(text: *const c_char) -> usize;
    fn strncpy(to: *mut c_char, from: *const c_char, bytes: usize) -> *mut c_char;
    fn getenv(name: *const c_char) -> *const c_char;
    fn strerror(code: c_int) -> *const c_char;
    fn tmpfile() -> File;
    fn freopen(path: *const c_char, mode: *const c_char, file: File) -> File;
    fn setvbuf(file: File, buffer: *mut c_char, mode: c_int, bytes: usize) -> c_int;
}

/// libomptarget's server thread runs this, and all of the device's other calls for files.
///
/// # Safety
///
/// The order must be as the device's half makes them.
pub unsafe extern "C" fn serve(order: *const Order) -> u64 {
    // SAFETY: so its words and texts are what each function takes.
    unsafe {
        let Order { service, words: [first, second] } = order.read_unaligned();
        let text = order.add(1).cast::<c_char>();
        let stream = || match first as usize {
            STDIN => stdin,
            STDOUT => stdout,
            STDERR => stderr,
            file => file as File,
        };
        match service {
            Service::LastError => __errno_location().read() as u64,
            Service::Length => strlen(first as _) as u64,
            Service::Peek => {
                let mut word = 0_u64;
                strncpy((&raw mut word).cast(), first as _, size_of::<u64>());
                word
            }
            Service::Variable => getenv(text) as u64,
            Service::ErrorText => strerror(first as c_int) as u64,
            Service::TemporaryName => {
                // GNU ld warns every program that names this function.
                let tmpnam: Option<unsafe extern "C" fn(*mut c_char) -> *const c_char> =
                    transmute(dlsym(null_mut(), c"tmpnam".as_ptr()));
                tmpnam.map_or(0, |tmpnam| tmpnam(null_mut()) as u64)
            }
            Service::TemporaryFile => tmpfile() as u64,
            Service::Reopen => {
                let path = if second == 0 { null_mut() } else { text.add(strlen(text) + 1) };
                freopen(path, text, stream()) as u64
            }
            Service::Buffer => setvbuf(stream(), null_mut(), second as c_int, 0) as u64,
        }
    }
}
