//! `scanf`'s formats.

use crate::class::is_space;
use crate::input::{Input, Source};
use crate::integer::{self, Syntax};
use crate::real::{self, Format};
use c_text::format::Arguments;

/// Why a scan stops early.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stop {
    /// The input has ended.
    Ended,
    /// It does not match, or the directive is none.
    Mismatch,
    Unsupported,
}

struct Directive<'a> {
    is_stored: bool,
    width: Option<usize>,
    /// The size of an integer.
    bytes: usize,
    conversion: u8,
    /// What stands between the brackets of `%[`.
    set: &'a [u8],
}

/// What `scanf(format, arguments...)` returns, unless it meets a `long double`, a numbered argument or `%m`.
/// `has_binary` is as in [`Syntax`].
///
/// # Safety
///
/// The arguments must be what the format says.
#[inline(never)]
#[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:noinline norecurse optsize"))]
pub unsafe fn scan(
    input: &mut Input<impl Source>,
    mut format: &[u8],
    mut arguments: Arguments,
    has_binary: bool,
) -> Option<i32> {
    let mut stored = 0;
    while let Some(&byte) = format.split_off_first() {
        let outcome = match byte {
            b'%' => Directive::parse(&mut format).and_then(|directive| {
                // SAFETY: the caller vouches for the arguments.
                unsafe { directive.convert(input, &mut arguments, has_binary) }
            }),
            _ if is_space(byte) => {
                input.skip_space();
                continue;
            }
            _ => literal(input, byte),
        };
        match outcome {
            Ok(counts) => stored += i32::from(counts),
            Err(Stop::Unsupported) => return None,
            Err(Stop::Ended) if stored == 0 => return Some(-1),
            Err(_) => break,
        }
    }
    Some(stored)
}

fn literal(input: &mut Input<impl Source>, wanted: u8) -> Result<bool, Stop> {
    input.source.peek().ok_or(Stop::Ended)?;
    input.take_if(|byte| byte == wanted).map(|_| false).ok_or(Stop::Mismatch)
}

impl<'a> Directive<'a> {
    /// Takes what follows a `%`.
    fn parse(format: &mut &'a [u8]) -> Result<Self, Stop> {
        let (mut is_stored, mut width, mut bytes, mut is_long_double) = (true, 0_usize, 4, false);
        let conversion = loop {
            match *format.split_off_first().ok_or(Stop::Mismatch)? {
                b'*' => is_stored = false,
                // Grouping, of which the C locale has none.
                b'\'' => {}
                digit @ b'0'..=b'9' => {
                    width = (width * 10 + usize::from(digit - b'0')).min(1 << 40)
                }
                b'h' => bytes = (bytes / 2).max(1),
                b'l' => (bytes, is_long_double) = (8, bytes == 8),
                b'L' | b'q' => (bytes, is_long_double) = (8, true),
                b'j' | b'z' | b't' => bytes = 8,
                b'$' | b'm' => return Err(Stop::Unsupported),
                b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' if is_long_double => {
                    return Err(Stop::Unsupported);
                }
                b'a' | b'A' | b'e' | b'E' | b'F' | b'g' | b'G' => break b'f',
                conversion => break conversion,
            }
        };
        let mut set: &[u8] = &[];
        if conversion == b'[' {
            // A `]` that comes first is a member.
            let first = 1 + usize::from(format.first() == Some(&b'^'));
            let end = (first..format.len()).find(|&index| format[index] == b']');
            set = end.and_then(|end| format.split_off(..end)).ok_or(Stop::Mismatch)?;
            format.split_off_first();
        }
        Ok(Self { is_stored, width: (width != 0).then_some(width), bytes, conversion, set })
    }

    /// Says whether the directive counts as an assignment.
    ///
    /// # Safety
    ///
    /// The next argument must be what it says.
    unsafe fn convert(
        &self,
        input: &mut Input<impl Source>,
        arguments: &mut Arguments,
        has_binary: bool,
    ) -> Result<bool, Stop> {
        if !matches!(self.conversion, b'c' | b'[' | b'n') {
            input.skip_space();
        }
        if self.conversion == b'%' {
            return literal(input, b'%');
        }
        // SAFETY: every argument is a pointer.
        let target = self.is_stored.then(|| unsafe { arguments.next::<*mut u8>() });
        let store = |index: usize, bytes: usize, value: u64| {
            if let Some(target) = target {
                // SAFETY: the caller vouches for the room.
                let write = |byte| unsafe {
                    target.add(index * bytes + byte).write((value >> (8 * byte)) as u8)
                };
                (0..bytes).for_each(write);
            }
        };
        if self.conversion == b'n' {
            store(0, self.bytes, input.taken as u64);
            return Ok(false);
        }
        input.source.peek().ok_or(Stop::Ended)?;
        let width = self.width.or((self.conversion == b'c').then_some(1));
        input.limit = width.map_or(usize::MAX, |width| input.taken + width);
        let matched = match self.conversion {
            b'c' | b's' | b'[' => self.characters(input, store),
            _ => self.number(input, has_binary).map(|(bytes, bits)| store(0, bytes, bits)),
        };
        input.limit = usize::MAX;
        matched.map(|()| self.is_stored).ok_or(Stop::Mismatch)
    }

    fn characters(
        &self,
        input: &mut Input<impl Source>,
        store: impl Fn(usize, usize, u64),
    ) -> Option<()> {
        let bytes = if self.bytes == 8 { size_of::<char>() } else { 1 };
        let is_wanted = |byte| match (self.conversion, self.set) {
            (b'c', _) => true,
            (b's', _) => !is_space(byte),
            (_, [b'^', set @ ..]) => !has(set, byte),
            (_, set) => has(set, byte),
        };
        let mut count = 0;
        while let Some(byte) = input.take_if(is_wanted) {
            store(count, bytes, byte.into());
            count += 1;
        }
        if count != 0 && self.conversion != b'c' {
            store(count, bytes, 0);
        }
        (count != 0).then_some(())
    }

    /// Its size and its bits.
    fn number(&self, input: &mut Input<impl Source>, has_binary: bool) -> Option<(usize, u64)> {
        let (base, bytes) = match self.conversion {
            b'f' => {
                let (bytes, format) =
                    if self.bytes == 8 { (8, Format::DOUBLE) } else { (4, Format::SINGLE) };
                let (number, is_whole) = real::read(input, format)?;
                return is_whole.then_some((bytes, number.bits));
            }
            b'p' if input.take(b'(') => return input.take_word(b"nil)").then_some((8, 0)),
            b'p' => (16, 8),
            b'i' => (0, self.bytes),
            b'b' => (2, self.bytes),
            b'o' => (8, self.bytes),
            b'd' | b'u' => (10, self.bytes),
            b'x' | b'X' => (16, self.bytes),
            _ => return None,
        };
        let is_signed = matches!(self.conversion, b'd' | b'i');
        let has_binary = has_binary || base == 2;
        Some((bytes, integer::read(input, Syntax { base, is_signed, has_binary })?.bits))
    }
}

/// A `-` between two characters in rising order stands for all from the one to the other.
fn has(set: &[u8], byte: u8) -> bool {
    set.iter().enumerate().any(|(index, &member)| {
        match (set.get(index.wrapping_sub(1)), member, set.get(index + 1)) {
            (Some(&low), b'-', Some(&high)) if low <= high => (low..=high).contains(&byte),
            _ => member == byte,
        }
    })
}
