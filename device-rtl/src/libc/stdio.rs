//! Output to the host's streams. What one thread writes in one call arrives in one piece.

use super::format::{Arguments, Window, format};
use crate::hostcall::{self, Stream};
use core::mem::MaybeUninit;

/// The bytes of `printf`'s output that are held at once. Longer output is formatted once for each
/// part, since it cannot wait in the heap: printing must work when that is exhausted or corrupt.
const WINDOW_BYTES: usize = 256;

/// Writes the two texts as one, and says whether it could.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline cold")]
pub fn write(stream: Stream, text: &[u8], end: &[u8]) -> bool {
    hostcall::write(stream, text.len() + end.len(), text.iter().chain(end).copied())
}

/// Writes formatted text, and gives its length if it could.
///
/// # Safety
///
/// `template` must be a C string, and the arguments must be what it says.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline cold")]
pub unsafe fn print(stream: Stream, template: *const u8, arguments: Arguments) -> Option<usize> {
    let mut buffer = [MaybeUninit::uninit(); WINDOW_BYTES];
    let format_from = |buffer: &mut [MaybeUninit<u8>], offset| {
        let mut window = Window::new(buffer, offset);
        // SAFETY: the caller vouches for both.
        unsafe { format(&mut window, template, arguments) };
        window.written()
    };
    let len = format_from(&mut buffer, 0);
    let bytes = (0..len).map(|position| {
        if position != 0 && position % WINDOW_BYTES == 0 {
            format_from(&mut buffer, position);
        }
        // SAFETY: the window has just been filled up to `len`, or to its end.
        unsafe { buffer[position % WINDOW_BYTES].assume_init() }
    });
    hostcall::write(stream, len, bytes).then_some(len)
}

/// Stores as much of the formatted text as fits before a NUL, and gives the length of all of it.
///
/// # Safety
///
/// As for [`print`].
pub unsafe fn store(
    buffer: &mut [MaybeUninit<u8>],
    template: *const u8,
    arguments: Arguments,
) -> usize {
    let mut window = Window::new(buffer, 0);
    // SAFETY: the caller vouches for both.
    unsafe { format(&mut window, template, arguments) };
    let len = window.written();
    if let Some(end) = buffer.get_mut(len.min(buffer.len().saturating_sub(1))) {
        end.write(0);
    }
    len
}
