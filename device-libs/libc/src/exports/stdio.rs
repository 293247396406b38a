//! `<stdio.h>`, as far as it writes.

use super::text;
use crate::stdio;
use c_text::format::Arguments;
use core::ffi::VaList;
use core::mem::transmute;
use core::{ptr, slice};
use device_rtl::hostcall::{self, Stream};
use device_rtl::report::{self, Part};
use gcnrt_abi::libc;

const EOF: i32 = -1;

/// A `FILE *`, which here is the host's, or a number for a standard stream.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct File(*const u8);

// SAFETY: it is never followed.
unsafe impl Sync for File {}

#[unsafe(export_name = "stdin")]
static STDIN: File = File(ptr::without_provenance(libc::STDIN));

#[unsafe(export_name = "stdout")]
static STDOUT: File = File(ptr::without_provenance(libc::STDOUT));

#[unsafe(export_name = "stderr")]
static STDERR: File = File(ptr::without_provenance(libc::STDERR));

impl File {
    fn stream(self) -> Stream {
        match self.0.addr() {
            0 | libc::STDIN => {
                report::fatal(&[Part::Text("device code wrote to a null stream, or to stdin")])
            }
            libc::STDOUT => Stream::Output,
            libc::STDERR => Stream::Error,
            file => Stream::File(file),
        }
    }
}

standard! {
    fn printf(template: *const u8, list: ...) -> i32 {
        length(stdio::print(Stream::Output, template, arguments(list)))
    }

    fn fprintf(file: File, template: *const u8, list: ...) -> i32 {
        length(stdio::print(file.stream(), template, arguments(list)))
    }

    fn vprintf(template: *const u8, arguments: Arguments) -> i32 {
        length(stdio::print(Stream::Output, template, arguments))
    }

    fn vfprintf(file: File, template: *const u8, arguments: Arguments) -> i32 {
        length(stdio::print(file.stream(), template, arguments))
    }

    fn snprintf(buffer: *mut u8, size: usize, template: *const u8, list: ...) -> i32 {
        store(buffer, size, template, arguments(list))
    }

    fn sprintf(buffer: *mut u8, template: *const u8, list: ...) -> i32 {
        store(buffer, usize::MAX, template, arguments(list))
    }

    fn vsnprintf(buffer: *mut u8, size: usize, template: *const u8, arguments: Arguments) -> i32 {
        store(buffer, size, template, arguments)
    }

    fn puts(line: *const u8) -> i32 {
        if stdio::write(Stream::Output, text(line), b"\n") { 1 } else { EOF }
    }

    fn fputs(string: *const u8, file: File) -> i32 {
        if stdio::write(file.stream(), text(string), b"") { 1 } else { EOF }
    }

    fn putchar(character: i32) -> i32 {
        put(character, Stream::Output)
    }

    fn putc(character: i32, file: File) -> i32 {
        put(character, file.stream())
    }

    fn fputc(character: i32, file: File) -> i32 {
        put(character, file.stream())
    }

    fn fwrite(items: *const u8, size: usize, count: usize, file: File) -> usize {
        let len = size * count;
        if len != 0 && stdio::write(file.stream(), slice::from_raw_parts(items, len), b"") { count } else { 0 }
    }

    fn fflush(file: File) -> i32 {
        if hostcall::flush_stream(file.0.addr()) { 0 } else { EOF }
    }
}

fn arguments(list: VaList) -> Arguments {
    // SAFETY: on this target a `va_list` is the address of the next argument.
    unsafe { transmute(list) }
}

fn length(len: Option<usize>) -> i32 {
    len.and_then(|len| len.try_into().ok()).unwrap_or(EOF)
}

fn put(character: i32, stream: Stream) -> i32 {
    if stdio::write(stream, &[character as u8], b"") { character & 0xff } else { EOF }
}

/// # Safety
///
/// As for `vsnprintf`.
unsafe fn store(buffer: *mut u8, size: usize, template: *const u8, arguments: Arguments) -> i32 {
    // SAFETY: the caller vouches for all of them.
    length(Some(unsafe { stdio::store(buffer, size, template, arguments) }))
}
