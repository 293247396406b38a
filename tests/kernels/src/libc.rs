//! Formatting and strings, with other arguments in each lane.

use alloc::format;
use core::ffi::{CStr, c_char};

use gcnrt_device::{grid, kernel};

use crate::support::audit;

unsafe extern "C" {
    fn snprintf(buffer: *mut c_char, size: usize, template: *const c_char, ...) -> i32;
    fn strcat(to: *mut c_char, from: *const c_char) -> *mut c_char;
    fn strchr(string: *const c_char, byte: i32) -> *const c_char;
    fn strcmp(left: *const c_char, right: *const c_char) -> i32;
}

#[kernel]
fn libc() {
    let n = grid::global_thread() as i32 - 10;
    let mut buffer = [0; 48];
    let text = buffer.as_mut_ptr();
    unsafe {
        let (template, word) = (c"%5d|%-4s|%lx|%.2f".as_ptr(), c"ab".as_ptr());
        let length = snprintf(text, 40, template, n, word, n as i64 * 9, f64::from(n.abs()) + 0.25);
        strcat(text, c"!".as_ptr());
        let expected = format!("{n:5}|ab  |{:x}|{}.25!", n as i64 * 9, n.abs());
        assert!(CStr::from_ptr(text).to_bytes() == expected.as_bytes());
        assert_eq!(length as usize + 1, expected.len());
        assert_eq!(strchr(text, b'|'.into()).offset_from(text), 5);

        // What does not fit is cut off, and still counted.
        assert_eq!(snprintf(text, 4, c"%06d".as_ptr(), n.abs() % 100 + 123_000), 6);
        assert!(strcmp(text, c"123".as_ptr()) == 0 && strcmp(text, c"124".as_ptr()) < 0);
    }
    audit::passed(grid::global_threads());
}
