//! `<ctype.h>`, and the tables that the GNU library's macros read in place of calling it.

use crate::class::{self, *};
use c_text::standard;

macro_rules! classes {
    ($($name:ident $bit:ident)+) => {
        standard! {$(fn $name(character: i32) -> i32 { (class::of(character) & $bit).into() })+}
    };
}

classes! {
    isalnum LETTER_OR_DIGIT isalpha LETTER isblank BLANK iscntrl CONTROL isdigit DIGIT isgraph GRAPHIC
    islower LOWER isprint PRINTING ispunct PUNCTUATION isspace SPACE isupper UPPER isxdigit HEX_DIGIT
}

/// Defines a function that gives the address of a pointer into a table, which any `char` or `EOF` may index.
macro_rules! tables {
    ($($name:ident $entry:ident $type:ty;)+) => {standard! {$(
        fn $name() -> *const *const $type {
            struct Middle(*const $type);
            // SAFETY: nothing writes the table.
            unsafe impl Sync for Middle {}
            static TABLE: [$type; 384] = {
                let (mut table, mut index) = ([0; 384], 0);
                while index < table.len() {
                    table[index] = $entry(index as i32 - 128);
                    index += 1;
                }
                table
            };
            static MIDDLE: Middle = Middle(TABLE.as_ptr().wrapping_add(128));
            &raw const MIDDLE.0
        }
    )+}};
}

tables! {
    __ctype_b_loc of u16;
    __ctype_toupper_loc upper i32;
    __ctype_tolower_loc lower i32;
}

standard! {
    fn toupper(character: i32) -> i32 { upper(character) }
    fn tolower(character: i32) -> i32 { lower(character) }
}
