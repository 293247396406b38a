//! `<string.h>`. The backend expands Rust's copies and fills in place, so these do not call
//! themselves.

use super::text;
use c_text::string::{bytes, compare};
use core::ptr;
use device_rtl::memory::heap;

standard! {
    fn memcpy(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
        to.copy_from_nonoverlapping(from, len);
        to
    }

    fn memmove(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
        to.copy_from(from, len);
        to
    }

    fn memset(to: *mut u8, byte: i32, len: usize) -> *mut u8 {
        to.write_bytes(byte as u8, len);
        to
    }

    fn memcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
        compare(left, right, len, |_| false)
    }

    fn memchr(memory: *const u8, byte: i32, len: usize) -> *const u8 {
        found(memory, (0..len).find(|&index| memory.add(index).read() == byte as u8))
    }

    fn strlen(string: *const u8) -> usize {
        text(string).len()
    }

    fn strnlen(string: *const u8, limit: usize) -> usize {
        bytes(string, limit).len()
    }

    fn strcmp(left: *const u8, right: *const u8) -> i32 {
        compare(left, right, usize::MAX, |byte| byte == 0)
    }

    fn strncmp(left: *const u8, right: *const u8, limit: usize) -> i32 {
        compare(left, right, limit, |byte| byte == 0)
    }

    fn strcpy(to: *mut u8, from: *const u8) -> *mut u8 {
        store(to, text(from), 1);
        to
    }

    fn strncpy(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
        let from = bytes(from, len);
        store(to, from, len - from.len());
        to
    }

    fn strcat(to: *mut u8, from: *const u8) -> *mut u8 {
        store(to.add(text(to).len()), text(from), 1);
        to
    }

    fn strncat(to: *mut u8, from: *const u8, limit: usize) -> *mut u8 {
        store(to.add(text(to).len()), bytes(from, limit), 1);
        to
    }

    fn strdup(string: *const u8) -> *mut u8 {
        let string = text(string);
        let copy = heap::allocate(string.len() + 1, 1);
        if !copy.is_null() {
            store(copy, string, 1);
        }
        copy
    }

    fn strchr(string: *const u8, byte: i32) -> *const u8 {
        found(string, (0..=text(string).len()).find(|&index| string.add(index).read() == byte as u8))
    }

    fn strrchr(string: *const u8, byte: i32) -> *const u8 {
        found(string, (0..=text(string).len()).rfind(|&index| string.add(index).read() == byte as u8))
    }

    fn strstr(string: *const u8, part: *const u8) -> *const u8 {
        let len = text(part).len();
        let starts_at = |index: &usize| compare(string.add(*index), part, len, |byte| byte == 0) == 0;
        found(string, (0..=text(string).len()).find(starts_at))
    }

    fn strspn(string: *const u8, accepted: *const u8) -> usize {
        let accepted = text(accepted);
        text(string).iter().take_while(|byte| accepted.contains(byte)).count()
    }

    fn strcspn(string: *const u8, rejected: *const u8) -> usize {
        let rejected = text(rejected);
        text(string).iter().take_while(|byte| !rejected.contains(byte)).count()
    }
}

fn found(start: *const u8, index: Option<usize>) -> *const u8 {
    index.map_or(ptr::null(), |index| start.wrapping_add(index))
}

/// Writes `string` and then so many NULs.
///
/// # Safety
///
/// `to` must have room for them, apart from `string`.
unsafe fn store(to: *mut u8, string: &[u8], nuls: usize) {
    // SAFETY: the caller vouches for the room.
    unsafe {
        to.copy_from_nonoverlapping(string.as_ptr(), string.len());
        to.add(string.len()).write_bytes(0, nuls);
    }
}
