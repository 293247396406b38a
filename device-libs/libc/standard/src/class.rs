//! The classes of characters, as the bits that the GNU library's `<ctype.h>` tests in a table.

/// The bit of `isupper`.
pub const UPPER: u16 = 0x100;
/// The bit of `islower`.
pub const LOWER: u16 = 0x200;
/// The bit of `isalpha`.
pub const LETTER: u16 = 0x400;
/// The bit of `isdigit`.
pub const DIGIT: u16 = 0x800;
/// The bit of `isxdigit`.
pub const HEX_DIGIT: u16 = 0x1000;
/// The bit of `isspace`.
pub const SPACE: u16 = 0x2000;
/// The bit of `isprint`.
pub const PRINTING: u16 = 0x4000;
/// The bit of `isgraph`.
pub const GRAPHIC: u16 = 0x8000;
/// The bit of `isblank`.
pub const BLANK: u16 = 0x1;
/// The bit of `iscntrl`.
pub const CONTROL: u16 = 0x2;
/// The bit of `ispunct`.
pub const PUNCTUATION: u16 = 0x4;
/// The bit of `isalnum`.
pub const LETTER_OR_DIGIT: u16 = 0x8;

/// Rust's own test leaves out the vertical tab.
pub const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// All the classes of a character.
#[inline(always)]
pub const fn of(character: i32) -> u16 {
    if character as u32 > 127 {
        return 0;
    }
    let byte = character as u8;
    (byte.is_ascii_uppercase() as u16 * UPPER)
        | (byte.is_ascii_lowercase() as u16 * LOWER)
        | (byte.is_ascii_alphabetic() as u16 * LETTER)
        | (byte.is_ascii_digit() as u16 * DIGIT)
        | (byte.is_ascii_hexdigit() as u16 * HEX_DIGIT)
        | (is_space(byte) as u16 * SPACE)
        | (!byte.is_ascii_control() as u16 * PRINTING)
        | (byte.is_ascii_graphic() as u16 * GRAPHIC)
        | (matches!(byte, b' ' | b'\t') as u16 * BLANK)
        | (byte.is_ascii_control() as u16 * CONTROL)
        | (byte.is_ascii_punctuation() as u16 * PUNCTUATION)
        | (byte.is_ascii_alphanumeric() as u16 * LETTER_OR_DIGIT)
}

/// `toupper`. A negative `char` other than `EOF` becomes unsigned.
pub const fn upper(character: i32) -> i32 {
    match character {
        -128..=-2 | 0..128 => (character as u8).to_ascii_uppercase() as i32,
        _ => character,
    }
}

/// `tolower`, in the same way.
pub const fn lower(character: i32) -> i32 {
    match character {
        -128..=-2 | 0..128 => (character as u8).to_ascii_lowercase() as i32,
        _ => character,
    }
}
