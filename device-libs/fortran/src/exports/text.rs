//! Strings. A routine that takes addresses has the kind in its name.

use super::{File, Optional};
use crate::descriptor::Descriptor;
use crate::element::Type;
use crate::libc::Source;
use crate::number::Element;
use crate::text::Text;

macro_rules! searches {
    ($($name:literal $search:path),+) => {$(
        searches!($name $search: 1 2 4);

        routine! { ["_FortranA", $name]
        fn(result: Descriptor, strings: Descriptor, others: Descriptor, back: Optional, kind: i32, file: File, line: i32) {
            search_each(result, [strings, others], back, kind, $search, Source::new(file, line))
        }}
    )+};
    ($name:literal $search:path: $($kind:literal)+) => {$(
        routine! { ["_FortranA", $name, $kind]
        fn(text: *const u8, len: usize, other: *const u8, other_len: usize, back: bool) -> usize {
            $search(Text::new(text, len, $kind), Text::new(other, other_len, $kind), back)
        }}
    )+};
}

searches!("Index" Text::index, "Scan" Text::scan, "Verify" Text::verify);

macro_rules! comparisons {
    ($($kind:literal)+) => {$(
        routine! { inlined ["_FortranACharacterCompareScalar", $kind]
        fn(left: *const u8, right: *const u8, left_len: usize, right_len: usize) -> i32 {
            Text::new(left, left_len, $kind).compare(Text::new(right, right_len, $kind)) as i32
        }}
    )+};
}

comparisons!(1 2 4);

routines! {
    fn _FortranATrim(result: Descriptor, string: Descriptor, file: File, line: i32) {
        let text = Text::element(string, 0);
        repeat(result, text, text.len_trim(), Source::new(file, line))
    }

    fn _FortranARepeat(result: Descriptor, string: Descriptor, copies: i64, file: File, line: i32) {
        let (text, source) = (Text::element(string, 0), Source::new(file, line));
        source.require(copies >= 0, "NCOPIES is negative");
        // The limit is beyond any memory, and keeps the size in bytes from wrapping.
        repeat(result, text, text.len().saturating_mul(copies as usize).min(1 << 60), source)
    }

    fn _FortranAAdjustl(result: Descriptor, strings: Descriptor, file: File, line: i32) {
        adjust(result, strings, false, Source::new(file, line))
    }

    fn _FortranAAdjustr(result: Descriptor, strings: Descriptor, file: File, line: i32) {
        adjust(result, strings, true, Source::new(file, line))
    }
}

/// Allocates `result` with the first `len` characters of endless copies of `text`.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn repeat(result: Descriptor, text: Text, len: usize, source: Source) {
    text.create(result, len, source).set(text.characters().cycle());
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn adjust(result: Descriptor, strings: Descriptor, to_right: bool, source: Source) {
    result.create(strings.element_type(), strings.rank(), strings.extents(), source);
    for index in 0..strings.len() {
        let (from, to) = (Text::element(strings, index), Text::element(result, index));
        if to_right { from.adjust_right(to) } else { from.adjust_left(to) }
    }
}

/// An elemental search, any of whose arguments may be an array.
fn search_each(
    result: Descriptor,
    [strings, others]: [Descriptor; 2],
    back: Optional,
    kind: i32,
    search: impl Fn(Text, Text, bool) -> usize,
    source: Source,
) {
    let arguments = [strings, others, back.unwrap_or(strings)];
    let shape = arguments.into_iter().find(|it| it.rank() != 0).unwrap_or(strings);
    source
        .require(arguments.iter().all(|it| it.conforms_to(shape)), "the arguments differ in shape");
    result.create(Type::integer(kind as usize), shape.rank(), shape.extents(), source);
    for index in 0..shape.len() {
        let back = back.is_some_and(|back| i64::load(back, index) != 0);
        let position = search(Text::element(strings, index), Text::element(others, index), back);
        (position as i64).store(result, index);
    }
}
