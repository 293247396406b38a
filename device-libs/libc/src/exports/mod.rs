//! The C and C++ libraries' names. The build makes them weak, so a program's own definition wins.

/// Defines exported functions whose callers must uphold what the C or C++ standard asks of them,
/// which is the reason for every unsafe operation in their bodies.
macro_rules! standard {
    ($($(#[$attribute:meta])* fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)+) => {$(
        $(#[$attribute])*
        #[unsafe(no_mangle)]
        #[allow(unsafe_op_in_unsafe_fn, reason = "the standard's contract covers the whole body")]
        unsafe extern "C" fn $name($($parameters)*) $(-> $result)? $body
    )+};
}

mod atomic;
mod complex;
mod cxx;
mod host;
mod stdio;
mod stdlib;
mod string;

/// All of a C string before its NUL.
///
/// # Safety
///
/// It must be one.
unsafe fn text<'a>(string: *const u8) -> &'a [u8] {
    // SAFETY: the caller vouches for the NUL.
    unsafe { c_text::string::bytes(string, usize::MAX) }
}
