//! The `scanf` family. Which names a program calls depends on its dialect and on the GNU library's release.

use super::{arguments, text};
use crate::file::{File, Reader};
use crate::input::{Input, Source, Text};
use crate::runtime::{alone, fatal};
use c_text::format::Arguments;
use c_text::standard;
use gcnrt_abi::libc::STDIN;

macro_rules! family {
    ($($has_binary:literal $s:ident $f:ident $plain:ident $vs:ident $vf:ident $v:ident;)+) => {standard! {$(
        fn $vs(string: *const u8, format: *const u8, arguments: Arguments) -> i32 {
            scan(Text::new(string), format, arguments, $has_binary)
        }

        fn $vf(file: File, format: *const u8, arguments: Arguments) -> i32 {
            scan_file(file, format, arguments, $has_binary)
        }

        fn $v(format: *const u8, arguments: Arguments) -> i32 {
            $vf(File::from_word(STDIN as u64), format, arguments)
        }

        fn $s(string: *const u8, format: *const u8, list: ...) -> i32 { $vs(string, format, arguments(list)) }
        fn $f(file: File, format: *const u8, list: ...) -> i32 { $vf(file, format, arguments(list)) }
        fn $plain(format: *const u8, list: ...) -> i32 { $v(format, arguments(list)) }
    )+}};
}

family! {
    false sscanf fscanf scanf vsscanf vfscanf vscanf;
    false __isoc99_sscanf __isoc99_fscanf __isoc99_scanf __isoc99_vsscanf __isoc99_vfscanf __isoc99_vscanf;
    true __isoc23_sscanf __isoc23_fscanf __isoc23_scanf __isoc23_vsscanf __isoc23_vfscanf __isoc23_vscanf;
}

/// # Safety
///
/// As for `vfscanf`.
unsafe fn scan_file(file: File, format: *const u8, arguments: Arguments, has_binary: bool) -> i32 {
    // SAFETY: the caller vouches for all of them.
    alone(|alone| unsafe { scan(Reader::new(alone, file), format, arguments, has_binary) })
}

/// # Safety
///
/// `format` must be a C string, and the arguments must be what it says.
unsafe fn scan(
    source: impl Source,
    format: *const u8,
    arguments: Arguments,
    has_binary: bool,
) -> i32 {
    // SAFETY: the caller vouches for both.
    unsafe { crate::scan::scan(&mut Input::new(source), text(format), arguments, has_binary) }
        .unwrap_or_else(|| {
            fatal(c"scanf on a device has no `long double`, numbered arguments or `%m`")
        })
}
