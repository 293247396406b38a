//! What the GNU library's headers call under `-D_FORTIFY_SOURCE`. Each function also gets the `room` that the compiler
//! knows its buffer to have, or all ones, and stops the kernel if that is too little.

use super::{arguments, text};
use crate::file::File;
use crate::runtime::{fatal, vfprintf, vsnprintf};
use c_text::format::Arguments;
use c_text::standard;
use c_text::string::bytes;
use core::ptr;
use gcnrt_abi::libc::STDOUT;

unsafe extern "C" {
    fn strcpy(to: *mut u8, from: *const u8) -> *mut u8;
    fn stpcpy(to: *mut u8, from: *const u8) -> *mut u8;
    fn strncpy(to: *mut u8, from: *const u8, len: usize) -> *mut u8;
    fn strcat(to: *mut u8, from: *const u8) -> *mut u8;
    fn strncat(to: *mut u8, from: *const u8, limit: usize) -> *mut u8;
    fn fgets(line: *mut u8, size: i32, file: File) -> *mut u8;
    fn fread(items: *mut u8, size: usize, count: usize, file: File) -> usize;
    fn mbstowcs(wide: *mut u32, bytes: *const u8, size: usize) -> usize;
    fn wcstombs(bytes: *mut u8, wide: *const u32, size: usize) -> usize;
    fn wctomb(bytes: *mut u8, wide: u32) -> i32;
}

#[inline(always)]
fn require(needed: usize, room: usize) {
    if needed > room {
        fatal(c"buffer overflow detected");
    }
}

standard! {
    #[unsafe(link_section = "llvm:alwaysinline")]
    fn __memcpy_chk(to: *mut u8, from: *const u8, len: usize, room: usize) -> *mut u8 {
        require(len, room);
        to.copy_from_nonoverlapping(from, len);
        to
    }

    #[unsafe(link_section = "llvm:alwaysinline")]
    fn __memmove_chk(to: *mut u8, from: *const u8, len: usize, room: usize) -> *mut u8 {
        require(len, room);
        to.copy_from(from, len);
        to
    }

    #[unsafe(link_section = "llvm:alwaysinline")]
    fn __memset_chk(to: *mut u8, byte: i32, len: usize, room: usize) -> *mut u8 {
        require(len, room);
        to.write_bytes(byte as u8, len);
        to
    }

    fn __strcpy_chk(to: *mut u8, from: *const u8, room: usize) -> *mut u8 {
        require(text(from).len() + 1, room);
        strcpy(to, from)
    }

    fn __stpcpy_chk(to: *mut u8, from: *const u8, room: usize) -> *mut u8 {
        require(text(from).len() + 1, room);
        stpcpy(to, from)
    }

    fn __strncpy_chk(to: *mut u8, from: *const u8, len: usize, room: usize) -> *mut u8 {
        require(len, room);
        strncpy(to, from, len)
    }

    fn __strcat_chk(to: *mut u8, from: *const u8, room: usize) -> *mut u8 {
        require(text(to).len() + text(from).len() + 1, room);
        strcat(to, from)
    }

    fn __strncat_chk(to: *mut u8, from: *const u8, limit: usize, room: usize) -> *mut u8 {
        require(text(to).len() + bytes(from, limit).len() + 1, room);
        strncat(to, from, limit)
    }

    fn __vfprintf_chk(file: File, _level: i32, template: *const u8, arguments: Arguments) -> i32 {
        vfprintf(file.0, template, arguments)
    }

    fn __vprintf_chk(_level: i32, template: *const u8, arguments: Arguments) -> i32 {
        vfprintf(ptr::without_provenance(STDOUT), template, arguments)
    }

    fn __vsnprintf_chk(
        buffer: *mut u8, size: usize, _level: i32, room: usize, template: *const u8, arguments: Arguments
    ) -> i32 {
        require(size, room);
        vsnprintf(buffer, size, template, arguments)
    }

    fn __vsprintf_chk(buffer: *mut u8, _level: i32, room: usize, template: *const u8, arguments: Arguments) -> i32 {
        let len = vsnprintf(buffer, room, template, arguments);
        require(len.max(0) as usize + 1, room);
        len
    }

    fn __fprintf_chk(file: File, level: i32, template: *const u8, list: ...) -> i32 {
        __vfprintf_chk(file, level, template, arguments(list))
    }

    fn __printf_chk(level: i32, template: *const u8, list: ...) -> i32 {
        __vprintf_chk(level, template, arguments(list))
    }

    fn __snprintf_chk(buffer: *mut u8, size: usize, level: i32, room: usize, template: *const u8, list: ...) -> i32 {
        __vsnprintf_chk(buffer, size, level, room, template, arguments(list))
    }

    fn __sprintf_chk(buffer: *mut u8, level: i32, room: usize, template: *const u8, list: ...) -> i32 {
        __vsprintf_chk(buffer, level, room, template, arguments(list))
    }

    /// A large `size` is no fault until a line fills the room.
    fn __fgets_chk(line: *mut u8, room: usize, size: i32, file: File) -> *mut u8 {
        let limit = (size.max(0) as usize).min(room);
        let result = fgets(line, limit as i32, file);
        if !result.is_null() && limit < size as usize && text(line).last() != Some(&b'\n') {
            require(text(line).len() + 2, room);
        }
        result
    }

    fn __fread_chk(items: *mut u8, room: usize, size: usize, count: usize, file: File) -> usize {
        require(size.saturating_mul(count), room);
        fread(items, size, count, file)
    }

    fn __mbstowcs_chk(wide: *mut u32, bytes: *const u8, size: usize, room: usize) -> usize {
        require(size, room);
        mbstowcs(wide, bytes, size)
    }

    fn __wcstombs_chk(bytes: *mut u8, wide: *const u32, size: usize, room: usize) -> usize {
        require(size, room);
        wcstombs(bytes, wide, size)
    }

    fn __wctomb_chk(bytes: *mut u8, wide: u32, room: usize) -> i32 {
        require(1, room);
        wctomb(bytes, wide)
    }
}
