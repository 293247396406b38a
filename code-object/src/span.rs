//! Bytes that know where in the file they are. Every read is checked here.

use object::Pod;

use crate::{Error, ErrorKind, Position};

/// A piece of the input.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span<'a> {
    pub bytes: &'a [u8],
    pub start: Position,
}

impl<'a> Span<'a> {
    pub fn file(bytes: &'a [u8]) -> Self {
        Self { bytes, start: Position::default() }
    }

    pub fn len(self) -> u64 {
        self.bytes.len() as u64
    }

    fn position(self, offset: u64) -> Position {
        Position { offset: self.start.offset.saturating_add(offset), ..self.start }
    }

    pub fn error(self, offset: u64, kind: ErrorKind) -> Error {
        Error { position: self.position(offset), kind }
    }

    /// The error for a field at `offset` whose value is not the `expected` one.
    pub fn bad_value(
        self,
        offset: u64,
        field: &'static str,
        value: impl Into<u64>,
        expected: &'static str,
    ) -> Error {
        self.error(offset, ErrorKind::Value { field, value: value.into(), expected })
    }

    /// The error for a span that does not start as `expected`.
    pub fn bad_magic(self, expected: &'static str) -> Error {
        self.error(0, ErrorKind::Magic { expected, found: self.sample(0) })
    }

    /// Refuses a size that the start of this span asks for, if it is past its limit.
    pub fn limit(self, what: &'static str, size: u64, limit: u64) -> Result<(), Error> {
        if size > limit {
            Err(self.error(0, ErrorKind::Limit { what, size, limit }))
        } else {
            Ok(())
        }
    }

    /// The few bytes at `offset`, to show in an error.
    pub fn sample(self, offset: u64) -> Vec<u8> {
        self.from(offset).bytes.iter().take(8).copied().collect()
    }

    /// What lies from `offset` on, which may be nothing.
    pub fn from(self, offset: u64) -> Self {
        let offset = offset.min(self.len());
        Self { bytes: &self.bytes[offset as usize..], start: self.position(offset) }
    }

    pub fn slice(self, what: &'static str, offset: u64, size: u64) -> Result<Self, Error> {
        if offset.checked_add(size).is_none_or(|end| end > self.len()) {
            let end = self.position(self.len()).offset;
            return Err(self.error(offset, ErrorKind::Truncated { what, size, end }));
        }
        let rest = self.from(offset);
        Ok(Self { bytes: &rest.bytes[..size as usize], ..rest })
    }

    /// `count` records of a type that needs no alignment, as all of `object`'s raw types are.
    pub fn table<T: Pod>(
        self,
        what: &'static str,
        offset: u64,
        count: u64,
    ) -> Result<&'a [T], Error> {
        let span = self.slice(what, offset, count.saturating_mul(size_of::<T>() as u64))?;
        Ok(object::pod::slice_from_all_bytes(span.bytes).expect("the size was checked"))
    }

    pub fn record<T: Pod>(self, what: &'static str, offset: u64) -> Result<&'a T, Error> {
        Ok(&self.table(what, offset, 1)?[0])
    }

    /// A little-endian number of `size` bytes, eight at most.
    pub fn number(self, what: &'static str, offset: u64, size: u64) -> Result<u64, Error> {
        let bytes = self.slice(what, offset, size)?.bytes;
        Ok(bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    /// The bytes from `offset` up to the next zero.
    pub fn string(self, what: &'static str, offset: u64) -> Result<&'a [u8], Error> {
        let rest = self.from(offset);
        let length = rest.bytes.iter().take_while(|&&byte| byte != 0).count();
        Ok(&self.slice(what, offset, length as u64 + 1)?.bytes[..length])
    }
}

/// A running total of bytes, which keeps a small file from causing much work.
pub(crate) struct Allowance {
    what: &'static str,
    limit: u64,
    spent: u64,
}

impl Allowance {
    pub fn new(what: &'static str, limit: u64) -> Self {
        Self { what, limit, spent: 0 }
    }

    /// Counts `size` bytes, which the start of `cause` asks for.
    pub fn spend(&mut self, size: u64, cause: Span<'_>) -> Result<(), Error> {
        self.spent = self.spent.saturating_add(size);
        cause.limit(self.what, self.spent, self.limit)
    }
}
