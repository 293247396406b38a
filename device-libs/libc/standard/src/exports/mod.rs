//! The C names. The build makes them weak, so a program's own definition wins.

use c_text::format::Arguments;
use c_text::string::text;
use core::ffi::VaList;

/// [`c_text::standard`] for a function that the GNU library's headers call by several names.
macro_rules! aliases {
    ($(fn [$($name:ident)+] $parameters:tt -> $result:ty $body:block)+) => {
        $($(c_text::standard! { fn $name $parameters -> $result $body })+)+
    };
}

mod ctype;
mod fortify;
mod llvm;
mod multibyte;
mod scan;
mod stdio;
mod stdlib;
mod string;

fn arguments(list: VaList) -> Arguments {
    // SAFETY: on this target a `va_list` is the address of the next argument.
    unsafe { core::mem::transmute(list) }
}

/// A C string with its NUL.
///
/// # Safety
///
/// It must be one.
unsafe fn terminated<'a>(string: *const u8) -> &'a [u8] {
    // SAFETY: the caller vouches for the NUL.
    unsafe { core::slice::from_raw_parts(string, text(string).len() + 1) }
}
