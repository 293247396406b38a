//! C's strings and `printf`'s formats. They need no device, so they are tested on the host, against
//! its own C library.

#![no_std]

pub mod format;
pub mod string;

/// Defines exported functions whose callers must uphold what the C or C++ standard asks of them,
/// which is the reason for every unsafe operation in their bodies.
#[macro_export]
macro_rules! standard {
    ($($(#[$attribute:meta])* fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)+) => {$(
        $(#[$attribute])*
        #[unsafe(no_mangle)]
        #[allow(unsafe_op_in_unsafe_fn, reason = "the standard's contract covers the whole body")]
        unsafe extern "C" fn $name($($parameters)*) $(-> $result)? $body
    )+};
}
