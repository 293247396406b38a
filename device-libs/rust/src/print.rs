//! Printing on the host's streams.

use alloc::fmt::{Arguments, format};

use crate::sys::{self, Stream};

/// Writes one piece, which no other thread's text breaks up. Errors are the host's to notice.
#[inline]
pub fn write(stream: Stream, text: &[u8]) {
    // SAFETY: the slice has that many bytes, and the stream is one of the runtime's two.
    unsafe { sys::fwrite(text.as_ptr(), 1, text.len(), stream) };
}

#[inline]
fn print(stream: Stream, text: Arguments) {
    match text.as_str() {
        Some(literal) => write(stream, literal.as_bytes()),
        None => write(stream, format(text).as_bytes()),
    }
}

/// Prints on stdout.
#[inline]
pub fn stdout(text: Arguments) {
    print(sys::stdout, text);
}

/// Prints on stderr.
#[inline]
pub fn stderr(text: Arguments) {
    print(sys::stderr, text);
}

/// Prints on the host's stdout. Each thread's text stays in one piece.
#[macro_export]
macro_rules! print {
    ($($text:tt)+) => { $crate::__macro::stdout(::core::format_args!($($text)+)) };
}

/// [`print!`](crate::print), and a line end.
#[macro_export]
macro_rules! println {
    () => { $crate::print!("\n") };
    ($($text:tt)+) => { $crate::print!("{}\n", ::core::format_args!($($text)+)) };
}

/// Prints on the host's stderr. Each thread's text stays in one piece.
#[macro_export]
macro_rules! eprint {
    ($($text:tt)+) => { $crate::__macro::stderr(::core::format_args!($($text)+)) };
}

/// [`eprint!`](crate::eprint), and a line end.
#[macro_export]
macro_rules! eprintln {
    () => { $crate::eprint!("\n") };
    ($($text:tt)+) => { $crate::eprint!("{}\n", ::core::format_args!($($text)+)) };
}
