//! The rest of `<string.h>`.

use super::text;
use crate::host;
use crate::runtime::{Guarded, alone};
use c_text::standard;
use c_text::string::compare;
use core::ptr;
use gcnrt_abi::libc::Service;

/// Where `strtok` goes on, for all threads.
static REST: Guarded<*mut u8> = Guarded::new(ptr::null_mut());

standard! {
    fn strcoll(left: *const u8, right: *const u8) -> i32 {
        compare(left, right, usize::MAX, |byte| byte == 0)
    }

    fn strxfrm(to: *mut u8, from: *const u8, size: usize) -> usize {
        let len = text(from).len();
        (0..size.min(len + 1)).for_each(|index| to.add(index).write(from.add(index).read()));
        len
    }

    fn stpcpy(to: *mut u8, from: *const u8) -> *mut u8 {
        let len = text(from).len();
        to.copy_from_nonoverlapping(from, len + 1);
        to.add(len)
    }

    fn strpbrk(string: *const u8, wanted: *const u8) -> *const u8 {
        let found = skip(string.cast_mut(), text(wanted), false);
        if found.read() == 0 { ptr::null() } else { found }
    }

    fn strtok(string: *mut u8, separators: *const u8) -> *mut u8 {
        alone(|alone| token(string, text(separators), &mut *REST.get(alone)))
    }

    fn strtok_r(string: *mut u8, separators: *const u8, rest: *mut *mut u8) -> *mut u8 {
        token(string, text(separators), &mut *rest)
    }

    fn strerror(code: i32) -> *mut u8 {
        host::text(Service::ErrorText, code as u64, &[])
    }
}

/// The first place in a C string that is its end, or whose being in `set` is not `is_member`.
///
/// # Safety
///
/// It must be one.
unsafe fn skip(mut string: *mut u8, set: &[u8], is_member: bool) -> *mut u8 {
    // SAFETY: this stops at the NUL.
    unsafe {
        while string.read() != 0 && set.contains(&string.read()) == is_member {
            string = string.add(1);
        }
    }
    string
}

/// # Safety
///
/// As for `strtok_r`.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse optsize")]
unsafe fn token(string: *mut u8, separators: &[u8], rest: &mut *mut u8) -> *mut u8 {
    // SAFETY: the caller vouches for the string, or for what is left of the last.
    unsafe {
        let start = skip(if string.is_null() { *rest } else { string }, separators, true);
        let end = skip(start, separators, false);
        *rest = end;
        if end.read() != 0 {
            end.write(0);
            *rest = end.add(1);
        }
        if start == end { ptr::null_mut() } else { start }
    }
}
