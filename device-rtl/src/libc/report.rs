//! The runtime's own messages, on standard error.
//!
//! A kernel that can fail carries this code, so it is kept small: no `core::fmt`, no `printf` and
//! no buffer. Each byte is worked out when its turn comes.

use super::format::{digit_count, pop_digit};
use crate::arch::{self, sync, wave};
use crate::hostcall::{self, Stream};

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
    /// The length of the part as text, and the byte at `index` if that is less.
    fn at(self, index: usize) -> (usize, u8) {
        let text = |bytes: &[u8]| (bytes.len(), bytes.get(index).copied().unwrap_or(0));
        let (mut value, radix) = match self {
            Self::Text(string) => return text(string.as_bytes()),
            Self::Bytes(bytes) => return text(bytes),
            Self::Unsigned(value) => (value, 10),
            Self::Hex(value) => (value, 16),
        };
        let len = digit_count(value, radix).max(1);
        (len, (index..len).fold(0, |_, _| pop_digit(&mut value, radix, false)))
    }
}

/// Writes the parts to standard error, in one piece for each active lane.
pub fn report(parts: &[Part]) {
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

#[inline(never)]
#[unsafe(link_section = "llvm:noinline cold minsize")]
fn write(before: &[u8], parts: &[Part], after: &[u8]) {
    let part = |number: usize| match parts.get(number.wrapping_sub(1)) {
        Some(&part) => part,
        None => Part::Bytes(if number == 0 { before } else { after }),
    };
    let len = (0..parts.len() + 2).map(|number| part(number).at(usize::MAX).0).sum();
    let (mut number, mut index) = (0, 0);
    let next_byte = || {
        loop {
            let (len, byte) = part(number).at(index);
            if index < len {
                index += 1;
                return byte;
            }
            (number, index) = (number + 1, 0);
        }
    };
    // What the program printed before comes first, and is not lost if the kernel now traps.
    hostcall::flush();
    hostcall::write(Stream::Error, len, core::iter::repeat_with(next_byte));
}
