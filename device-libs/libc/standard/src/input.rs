//! Text that is read with one character of look-ahead, which is all that a stream allows.

use crate::class::is_space;

/// A string or a stream.
pub trait Source {
    /// The next byte, unless the text has ended.
    fn peek(&mut self) -> Option<u8>;
    /// Moves past the byte that was just seen.
    fn advance(&mut self);
}

/// A C string. Its length is never measured: a program that reads one number after another from a long text would
/// take quadratic time.
pub struct Text(*const u8);

impl Text {
    /// Starts at its first byte.
    ///
    /// # Safety
    ///
    /// It must be a C string for as long as it is read.
    pub unsafe fn new(string: *const u8) -> Self {
        Self(string)
    }
}

impl Source for Text {
    fn peek(&mut self) -> Option<u8> {
        // SAFETY: `advance` does not pass the NUL.
        Some(unsafe { self.0.read() }).filter(|&byte| byte != 0)
    }

    fn advance(&mut self) {
        self.0 = self.0.wrapping_add(self.peek().is_some().into());
    }
}

/// A source, and how far it has been read.
pub struct Input<S> {
    /// What is read.
    pub source: S,
    /// The bytes that have been taken.
    pub taken: usize,
    /// How many may be taken in all.
    pub limit: usize,
}

impl<S: Source> Input<S> {
    /// Starts with no limit.
    pub fn new(source: S) -> Self {
        Self { source, taken: 0, limit: usize::MAX }
    }

    /// Takes the next byte, if `meaning` has one for it.
    pub fn take_as<T>(&mut self, meaning: impl FnOnce(u8) -> Option<T>) -> Option<T> {
        if self.taken == self.limit {
            return None;
        }
        let value = meaning(self.source.peek()?)?;
        self.source.advance();
        self.taken += 1;
        Some(value)
    }

    /// Takes the next byte, if it is wanted.
    pub fn take_if(&mut self, is_wanted: impl FnOnce(u8) -> bool) -> Option<u8> {
        self.take_as(|byte| is_wanted(byte).then_some(byte))
    }

    /// Takes this character, which is in lower case, in either case.
    pub fn take(&mut self, wanted: u8) -> bool {
        self.take_if(|byte| byte.to_ascii_lowercase() == wanted).is_some()
    }

    /// Takes as much of a word as there is, and says whether that was all.
    pub fn take_word(&mut self, word: &[u8]) -> bool {
        word.iter().all(|&letter| self.take(letter))
    }

    /// Takes a digit in a base of at most 36.
    pub fn digit(&mut self, base: u32) -> Option<u32> {
        self.take_as(|byte| char::from(byte).to_digit(36).filter(|&digit| digit < base))
    }

    /// Takes a sign if there is one, and says whether it was a minus.
    pub fn sign(&mut self) -> bool {
        self.take_if(|byte| matches!(byte, b'+' | b'-')) == Some(b'-')
    }

    /// Takes all white space.
    pub fn skip_space(&mut self) {
        while self.take_if(is_space).is_some() {}
    }
}

/// A number that has been read.
#[derive(Clone, Copy)]
pub struct Number {
    /// Its bits.
    pub bits: u64,
    /// Where it ends. More may have been taken, such as the `e` of an exponent with no digits.
    pub end: usize,
    /// Whether the type could not hold it.
    pub is_out_of_range: bool,
}
