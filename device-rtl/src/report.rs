//! The runtime's own messages, on standard error.
//!
//! A kernel that can fail carries this code, so it is kept small: no `core::fmt`, no `printf` and
//! no buffer. Each byte is worked out when its turn comes.

use crate::arch::{self, sync, wave};
use crate::hostcall::{self, Stream};
use c_text::format::{digit_count, pop_digit};
use core::iter::from_fn;
use core::ptr;

/// A piece of a message.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// Text of ours.
    Text(&'a str),
    /// Text of the program's, in any encoding.
    Bytes(&'a [u8]),
    /// A number in decimal.
    Unsigned(u64),
    /// A number in hexadecimal, with no prefix.
    Hex(u64),
}

impl Part<'_> {
    fn len(&self) -> usize {
        self.number().map_or(self.text().len(), |(value, radix)| digit_count(value, radix).max(1))
    }

    fn byte(&self, index: usize) -> u8 {
        match self.number() {
            Some((mut value, radix)) => {
                (index..self.len()).fold(0, |_, _| pop_digit(&mut value, radix, false))
            }
            None => self.text().get(index).copied().unwrap_or(0),
        }
    }

    fn text(&self) -> &[u8] {
        match *self {
            Self::Text(string) => string.as_bytes(),
            Self::Bytes(bytes) => bytes,
            Self::Unsigned(_) | Self::Hex(_) => &[],
        }
    }

    /// The value and its radix.
    fn number(&self) -> Option<(u64, u32)> {
        match *self {
            Self::Unsigned(value) => Some((value, 10)),
            Self::Hex(value) => Some((value, 16)),
            Self::Text(_) | Self::Bytes(_) => None,
        }
    }
}

/// Writes the parts to standard error, in one piece for each active lane.
pub fn say(parts: &[Part]) {
    write(b"", parts, b"");
}

/// Says what went wrong, once for the wave, and stops the kernel.
#[cold]
pub fn fatal(parts: &[Part]) -> ! {
    if wave::is_first() {
        write(b"gcnrt: ", parts, b"\n");
    }
    // The other lanes must not trap before the first has spoken.
    sync::wave_barrier();
    arch::trap()
}

/// Says that C's `assert` has failed, once for the wave. The caller then stops the kernel.
///
/// A function that calls another saves its return address on the stack, and an array of parts would
/// be there too. This has neither, so a kernel whose only call is an `assert` needs no scratch.
/// Nor does it take a limit on its registers, under which it would spill.
///
/// # Safety
///
/// The three pointers must be C strings.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse cold minsize")]
pub unsafe fn failed_assertion(
    assertion: *const u8,
    file: *const u8,
    line: u32,
    function: *const u8,
) {
    if wave::is_first() {
        // Each text but the line's is a C string. The line's is null.
        let text = |piece: u32| match piece {
            0 => c"gcnrt: ".as_ptr().cast(),
            1 => file,
            2 => c":".as_ptr().cast(),
            3 => ptr::null(),
            4 => c": ".as_ptr().cast(),
            5 => function,
            6 => c": Assertion `".as_ptr().cast(),
            7 => assertion,
            _ => c"' failed.\n".as_ptr().cast(),
        };
        const PIECES: u32 = 9;
        let digits = digit_count(line.into(), 10).max(1) as u32;
        // The byte at `index` of a piece, or NUL at its end.
        let byte = |piece, index: u32| match text(piece) {
            text if !text.is_null() => {
                // SAFETY: it is a C string, and `bytes` leaves it at its NUL.
                unsafe { text.add(index as usize).read() }
            }
            _ if index == digits => 0,
            _ => b'0' + ((index + 1..digits).fold(line, |rest, _| rest / 10) % 10) as u8,
        };
        let bytes = || {
            let (mut piece, mut index) = (0, 0);
            from_fn(move || {
                while piece < PIECES {
                    match byte(piece, index) {
                        0 => (piece, index) = (piece + 1, 0),
                        byte => {
                            index += 1;
                            return Some(byte);
                        }
                    }
                }
                None
            })
        };
        hostcall::last_words(bytes().count(), bytes());
    }
    // The other lanes must not trap before the first has spoken.
    sync::wave_barrier();
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse cold minsize \"gcnrt-few-registers\"")]
fn write(before: &[u8], parts: &[Part], after: &[u8]) {
    let len = before.len() + parts.iter().map(Part::len).sum::<usize>() + after.len();
    let middle = parts.iter().flat_map(|part| (0..part.len()).map(|index| part.byte(index)));
    // What the program printed before comes first, and is not lost if the kernel now traps.
    hostcall::flush();
    hostcall::write(
        Stream::Error,
        len,
        before.iter().copied().chain(middle).chain(after.iter().copied()),
    );
}
