//! `printf`'s formats, with the output of the GNU C library in the C locale.
//!
//! Formatting happens on the device, so a host only has to write bytes, every loader prints the
//! same ones, and `snprintf` needs no host at all. Nothing here allocates: text goes to a
//! [`Window`], which keeps the part that its caller has room for and counts the rest.

mod decimal;
mod directive;
mod float;
#[cfg(test)]
mod tests;
mod window;

use core::ptr;

use super::string;
use directive::Directive;
pub use window::Window;

/// A `va_list` of this target: the arguments end to end, each in a whole number of 4-byte slots.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Arguments(pub *const u32);

impl Arguments {
    /// Takes the next argument.
    ///
    /// # Safety
    /// It must have the size of `T`.
    pub unsafe fn next<T>(&mut self) -> T {
        let argument = self.0.cast::<T>();
        // SAFETY: the caller knows that there is such an argument.
        unsafe {
            self.0 = argument.add(1).cast();
            argument.read_unaligned()
        }
    }
}

/// Writes what `printf(format, arguments...)` prints.
///
/// After a directive that is not understood nobody can tell which argument is next, so the format
/// is written as it stands from there on.
///
/// # Safety
/// `format` must be a C string, and the arguments must be what it says.
#[inline(never)]
#[cfg_attr(
    target_arch = "amdgpu",
    unsafe(link_section = "llvm:noinline norecurse cold \"gcnrt-few-registers\"")
)]
pub unsafe fn format(out: &mut Window, format: *const u8, mut arguments: Arguments) {
    // SAFETY: the caller passes a C string.
    let mut rest = unsafe { string::bytes(format, usize::MAX) };
    while let [byte, after @ ..] = rest {
        if *byte != b'%' {
            out.push(*byte);
            rest = after;
            continue;
        }
        // SAFETY: a `*` stands for an `int`.
        let parsed = Directive::parse(after, || unsafe { arguments.next() });
        let Some((directive, after)) = parsed else { return out.extend(rest) };
        // SAFETY: the arguments are what the format says.
        unsafe { convert(out, &directive, &mut arguments) };
        rest = after;
    }
}

/// # Safety
/// The next argument must be what the directive says.
unsafe fn convert(out: &mut Window, directive: &Directive, arguments: &mut Arguments) {
    let conversion = directive.conversion;
    if conversion == b'%' {
        return out.push(b'%');
    }
    let is_long = directive.bits == 64 && conversion != b'c';
    // SAFETY: the argument is an `int`, or else a `long`, a pointer or a `double`.
    let value = unsafe {
        match conversion {
            b'c' | b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'b' | b'B' if !is_long => {
                arguments.next::<u32>().into()
            }
            _ => arguments.next::<u64>(),
        }
    };
    let pointer = ptr::with_exposed_provenance_mut::<u8>(value as usize);
    let limit = directive.precision.map_or(usize::MAX, |precision| precision as usize);
    let text: &[u8] = match conversion {
        b'c' => {
            let padding = directive.begin(out, None, b"", false, 1);
            out.push(value as u8);
            return out.repeat(b' ', padding);
        }
        b's' if value == 0 && limit < 6 => b"",
        b's' if value == 0 => b"(null)",
        // SAFETY: the argument is a wide string, or an array as long as the precision.
        b's' if is_long => return unsafe { wide_string(out, directive, pointer.cast(), limit) },
        // SAFETY: the argument is a C string, or an array as long as the precision.
        b's' => unsafe { string::bytes(pointer, limit) },
        b'p' if value == 0 => b"(nil)",
        b'n' => {
            let count = out.written().to_le_bytes();
            // SAFETY: the argument points to an integer of this many bits.
            return unsafe { pointer.copy_from(count.as_ptr(), directive.bits as usize / 8) };
        }
        b'a' | b'A' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => {
            return float::write(out, directive, f64::from_bits(value));
        }
        _ => return integer(out, directive, value),
    };
    let padding = directive.begin(out, None, b"", false, text.len());
    out.extend(text);
    out.repeat(b' ', padding);
}

/// The C locale has only ASCII. A `?` stands for any other character.
///
/// # Safety
/// `string` must be readable up to its NUL or for `limit` characters.
unsafe fn wide_string(out: &mut Window, directive: &Directive, string: *const u32, limit: usize) {
    // SAFETY: the search stops at the NUL or the limit.
    let characters =
        (0..limit).map(|index| unsafe { string.add(index).read() }).take_while(|&it| it != 0);
    let padding = directive.begin(out, None, b"", false, characters.clone().count());
    characters.for_each(|it| out.push(if it < 128 { it as u8 } else { b'?' }));
    out.repeat(b' ', padding);
}

fn integer(out: &mut Window, directive: &Directive, raw: u64) {
    let conversion = directive.conversion;
    let unused_bits = if conversion == b'p' { 0 } else { 64 - directive.bits };
    let signed = (raw << unused_bits) as i64 >> unused_bits;
    let (sign, value) = match conversion {
        b'd' | b'i' => (directive.sign(signed < 0), signed.unsigned_abs()),
        b'p' => (directive.sign(false), raw),
        _ => (None, raw << unused_bits >> unused_bits),
    };
    let (radix, prefix): (_, &[u8]) = match conversion {
        b'x' | b'p' => (16, b"0x"),
        b'X' => (16, b"0X"),
        b'b' => (2, b"0b"),
        b'B' => (2, b"0B"),
        b'o' => (8, b""),
        _ => (10, b""),
    };
    let prefix =
        if value != 0 && (directive.alternate || conversion == b'p') { prefix } else { b"" };
    let significant = digit_count(value, radix);
    let leading_zero = usize::from(radix == 8 && directive.alternate);
    let digits = (significant + leading_zero).max(directive.precision.unwrap_or(1) as usize);

    let padding = directive.begin(out, sign, prefix, directive.precision.is_none(), digits);
    out.number(value, radix, digits, conversion == b'X');
    out.repeat(b' ', padding);
}

/// Divides by a radix of 2, 8, 10 or 16. The device has no divider, and a division by a variable is
/// a long routine.
fn divide(value: u64, radix: u32) -> u64 {
    if radix == 10 { value / 10 } else { value >> radix.trailing_zeros() }
}

/// The number of digits in `value`; none for zero.
pub fn digit_count(mut value: u64, radix: u32) -> usize {
    let mut count = 0;
    while value != 0 {
        value = divide(value, radix);
        count += 1;
    }
    count
}

/// Takes the last digit off `value`.
pub fn pop_digit(value: &mut u64, radix: u32, upper_case: bool) -> u8 {
    let quotient = divide(*value, radix);
    let digit = (*value - quotient * u64::from(radix)) as u8;
    *value = quotient;
    match digit {
        0..10 => b'0' + digit,
        _ if upper_case => b'A' + digit - 10,
        _ => b'a' + digit - 10,
    }
}
