//! Strings of any kind, and the intrinsic functions that search and rearrange them.

use crate::descriptor::Descriptor;
use crate::element::Type;
use crate::libc::Source;
use core::cmp::Ordering;
use core::iter::repeat;

const BLANK: u32 = b' ' as u32;

/// A string in the program's memory.
#[derive(Clone, Copy)]
pub struct Text {
    start: *mut u8,
    len: usize,
    /// The bytes in a character.
    kind: usize,
}

impl Text {
    /// # Safety
    ///
    /// There must be `len` characters of `kind` bytes at `start`, for as long as this is used.
    pub unsafe fn new(start: *const u8, len: usize, kind: usize) -> Self {
        Self { start: start.cast_mut(), len, kind }
    }

    /// # Safety
    ///
    /// `element` must be one of the array's.
    pub unsafe fn at(array: Descriptor, element: *mut u8) -> Self {
        let kind = array.character_kind();
        Self { start: element, len: array.element_bytes() >> kind.trailing_zeros(), kind }
    }

    pub fn element(array: Descriptor, index: usize) -> Self {
        // SAFETY: the array gives the address.
        unsafe { Self::at(array, array.element(index)) }
    }

    /// Allocates `result` as one string of `len` characters of this one's kind.
    pub fn create(self, result: Descriptor, len: usize, source: Source) -> Self {
        result.create(Type::character(self.kind, len), 0, [].into_iter(), source);
        Self { start: result.base(), len, ..self }
    }

    pub fn len(self) -> usize {
        self.len
    }

    /// The character at `index`, or a blank beyond the end.
    fn get(self, index: usize) -> u32 {
        // SAFETY: see `new`.
        unsafe {
            match self.kind {
                _ if index >= self.len => BLANK,
                1 => self.start.add(index).read().into(),
                2 => self.start.cast::<u16>().add(index).read().into(),
                _ => self.start.cast::<u32>().add(index).read(),
            }
        }
    }

    pub fn characters(self) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + Clone {
        (0..self.len).map(move |index| self.get(index))
    }

    /// Stores the characters, cut short or padded with blanks.
    pub fn set(self, characters: impl Iterator<Item = u32>) {
        for (index, character) in (0..self.len).zip(characters.chain(repeat(BLANK))) {
            // SAFETY: see `new`.
            unsafe {
                match self.kind {
                    1 => self.start.add(index).write(character as u8),
                    2 => self.start.cast::<u16>().add(index).write(character as u16),
                    _ => self.start.cast::<u32>().add(index).write(character),
                }
            }
        }
    }

    /// Blanks all but the first `bytes`.
    pub fn blank_from(self, bytes: usize) {
        let len = self.len.saturating_sub(bytes >> self.kind.trailing_zeros());
        Self { start: self.start.wrapping_add(bytes), len, ..self }.set([].into_iter());
    }

    pub fn len_trim(self) -> usize {
        self.characters().rposition(|it| it != BLANK).map_or(0, |last| last + 1)
    }

    pub fn adjust_left(self, result: Self) {
        result.set(self.characters().skip_while(|&it| it == BLANK));
    }

    pub fn adjust_right(self, result: Self) {
        let shift = self.len - self.len_trim();
        result.set((0..self.len).map(|index| self.get(index.wrapping_sub(shift))));
    }

    pub fn index(self, part: Self, back: bool) -> usize {
        let starts = (self.len + 1).saturating_sub(part.len);
        find(starts, back, |start| (0..part.len).all(|it| self.get(start + it) == part.get(it)))
    }

    pub fn scan(self, set: Self, back: bool) -> usize {
        find(self.len, back, |index| set.contains(self.get(index)))
    }

    pub fn verify(self, set: Self, back: bool) -> usize {
        find(self.len, back, |index| !set.contains(self.get(index)))
    }

    fn contains(self, character: u32) -> bool {
        self.characters().any(|it| it == character)
    }

    /// Compares as if the shorter were padded with blanks.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn compare(self, other: Self) -> Ordering {
        let mut orders = (0..self.len.max(other.len)).map(|it| self.get(it).cmp(&other.get(it)));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.compare(*other).is_eq()
    }
}

impl PartialOrd for Text {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.compare(*other))
    }
}

/// The first index below `len` that passes, or with `back` the last, counted from 1; else zero.
pub fn find(len: usize, back: bool, passes: impl Fn(usize) -> bool) -> usize {
    let mut indices = (0..len).map(|step| if back { len - 1 - step } else { step });
    indices.find(|&index| passes(index)).map_or(0, |index| index + 1)
}
