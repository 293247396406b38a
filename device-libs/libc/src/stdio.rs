//! Output to the host's streams. What one thread writes in one call arrives in one piece.

use c_text::format::{Arguments, Window, format};
use core::mem::MaybeUninit;
use device_rtl::hostcall::{self, Stream};

/// The bytes of `printf`'s output that are held at once. Longer output is formatted once for each
/// part, since it cannot wait in the heap: printing must work when that is exhausted or corrupt.
const WINDOW_BYTES: usize = 256;

/// Writes the two texts as one, and says whether it could.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse cold \"gcnrt-few-registers\"")]
pub fn write(stream: Stream, text: &[u8], end: &[u8]) -> bool {
    hostcall::write(stream, text.len() + end.len(), text.iter().chain(end).copied())
}

/// Writes formatted text, and gives its length if it could.
///
/// # Safety
///
/// `template` must be a C string, and the arguments must be what it says.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse cold \"gcnrt-few-registers\"")]
pub unsafe fn print(stream: Stream, template: *const u8, arguments: Arguments) -> Option<usize> {
    let mut buffer = MaybeUninit::<[u8; WINDOW_BYTES]>::uninit();
    let buffer = buffer.as_mut_ptr().cast::<u8>();
    // SAFETY: the window is on our buffer, and the caller vouches for the rest.
    let format_from = |offset| unsafe {
        let mut window = Window::new(buffer, WINDOW_BYTES, offset);
        format(&mut window, template, arguments);
        window.written()
    };
    let len = format_from(0);
    let bytes = (0..len).map(|position| {
        if position != 0 && position % WINDOW_BYTES == 0 {
            format_from(position);
        }
        // SAFETY: the window has been filled up to `len`, or to its end.
        unsafe { buffer.add(position % WINDOW_BYTES).read() }
    });
    hostcall::write(stream, len, bytes).then_some(len)
}

/// Stores as much of the formatted text as fits before a NUL, and gives the length of all of it.
///
/// # Safety
///
/// As for [`print`], and `buffer` must have room for the text or for `size` bytes.
pub unsafe fn store(
    buffer: *mut u8,
    size: usize,
    template: *const u8,
    arguments: Arguments,
) -> usize {
    // SAFETY: the caller vouches for the room, the template and the arguments.
    unsafe {
        let mut window = Window::new(buffer, size.saturating_sub(1), 0);
        format(&mut window, template, arguments);
        if size != 0 {
            buffer.add(window.written().min(size - 1)).write(0);
        }
        window.written()
    }
}
