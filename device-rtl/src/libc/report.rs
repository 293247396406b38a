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
#[unsafe(link_section = "llvm:noinline norecurse cold minsize")]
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
