//! One `%` directive of a format, and the padding that it asks for.

use super::Window;

#[derive(Default)]
pub struct Directive {
    left: bool,
    plus: bool,
    space: bool,
    zeros: bool,
    pub alternate: bool,
    width: u32,
    pub precision: Option<u32>,
    /// The size of an integer argument.
    pub bits: u32,
    pub conversion: u8,
}

impl Directive {
    /// Reads the directive that follows a `%`, and gives the text after it too. `star` fetches the
    /// value of a `*`.
    pub fn parse(mut text: &[u8], mut star: impl FnMut() -> i32) -> Option<(Self, &[u8])> {
        let mut directive = Self { bits: 32, ..Self::default() };
        loop {
            match text.first()? {
                b'-' => directive.left = true,
                b'+' => directive.plus = true,
                b' ' => directive.space = true,
                b'0' => directive.zeros = true,
                b'#' => directive.alternate = true,
                // Grouping, of which the C locale has none.
                b'\'' => {}
                _ => break,
            }
            text.split_off_first();
        }

        let width = number(&mut text, &mut star)?;
        directive.left |= width < 0;
        directive.width = width.unsigned_abs();
        if let [b'.', rest @ ..] = text {
            text = rest;
            directive.precision = number(&mut text, &mut star)?.try_into().ok();
        }

        loop {
            match *text.split_off_first()? {
                b'h' => directive.bits = (directive.bits / 2).max(8),
                b'l' | b'j' | b'z' | b't' | b'L' | b'q' => directive.bits = 64,
                conversion @ (b'%' | b'c' | b's' | b'p' | b'n' | b'd' | b'i' | b'u' | b'o'
                | b'x' | b'X' | b'b' | b'B' | b'a' | b'A' | b'e' | b'E' | b'f'
                | b'F' | b'g' | b'G') => {
                    return Some((Self { conversion, ..directive }, text));
                }
                _ => return None,
            }
        }
    }

    /// What stands before a signed number.
    pub fn sign(&self, negative: bool) -> Option<u8> {
        negative.then_some(b'-').or(self.plus.then_some(b'+')).or(self.space.then_some(b' '))
    }

    /// Writes all that comes before a body of `len` bytes, and says how many spaces must follow it.
    #[inline(never)]
    #[cfg_attr(target_arch = "amdgpu", unsafe(link_section = "llvm:noinline norecurse cold"))]
    pub fn begin(
        &self,
        out: &mut Window,
        sign: Option<u8>,
        prefix: &[u8],
        may_zero_pad: bool,
        len: usize,
    ) -> usize {
        let padding =
            (self.width as usize).saturating_sub(usize::from(sign.is_some()) + prefix.len() + len);
        let (before, zeros, after) = match (self.left, self.zeros && may_zero_pad) {
            (true, _) => (0, 0, padding),
            (false, true) => (0, padding, 0),
            (false, false) => (padding, 0, 0),
        };
        out.repeat(b' ', before);
        if let Some(sign) = sign {
            out.push(sign);
        }
        out.extend(prefix);
        out.repeat(b'0', zeros);
        after
    }
}

/// Reads a `*` or any number of digits, unless they are too many for an `int`.
fn number(text: &mut &[u8], star: impl FnOnce() -> i32) -> Option<i32> {
    if let [b'*', rest @ ..] = text {
        *text = rest;
        return Some(star());
    }
    let mut value = 0_i32;
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        value = value.checked_mul(10)?.checked_add((digit - b'0').into())?;
        *text = rest;
    }
    Some(value)
}
