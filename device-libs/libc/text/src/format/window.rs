//! A view of part of a text that is being written.

use super::pop_digit;

/// Keeps the bytes of a text from some offset on, as many as fit in a buffer, and counts them all.
pub struct Window {
    buffer: *mut u8,
    capacity: usize,
    offset: usize,
    len: usize,
}

impl Window {
    /// Starts an empty text, whose byte at `offset` will go to the start of `buffer`.
    ///
    /// # Safety
    ///
    /// While the window is used, `buffer` must be writable for `capacity` bytes or to the text's
    /// end. That is all that `sprintf` knows, so it cannot be a slice.
    pub unsafe fn new(buffer: *mut u8, capacity: usize, offset: usize) -> Self {
        Self { buffer, capacity, offset, len: 0 }
    }

    /// The length of the whole text so far.
    pub fn written(&self) -> usize {
        self.len
    }

    /// Writes a byte.
    pub fn push(&mut self, byte: u8) {
        self.set(self.len, byte);
        self.len += 1;
    }

    /// Writes bytes.
    pub fn extend(&mut self, bytes: &[u8]) {
        self.append(bytes.len(), |index| bytes.get(index).copied().unwrap_or(0));
    }

    /// Writes a byte `count` times.
    pub fn repeat(&mut self, byte: u8, count: usize) {
        self.append(count, |_| byte);
    }

    /// Writes the last `digits` digits of `value`, with zeros before it if it has fewer.
    pub fn number(&mut self, mut value: u64, radix: u32, digits: usize, upper_case: bool) {
        self.repeat(b'0', digits);
        let mut end = self.len;
        while value != 0 && end > self.len - digits {
            end -= 1;
            self.set(end, pop_digit(&mut value, radix, upper_case));
        }
    }

    /// Adds `count` bytes, and spends no time on those that are out of view.
    fn append(&mut self, count: usize, byte_at: impl Fn(usize) -> u8) {
        let end = self.len + count;
        for position in self.len.max(self.offset)..end.min(self.offset + self.capacity) {
            self.set(position, byte_at(position - self.len));
        }
        self.len = end;
    }

    fn set(&mut self, position: usize, byte: u8) {
        if let Some(index) =
            position.checked_sub(self.offset).filter(|&index| index < self.capacity)
        {
            // SAFETY: the byte is part of the text, and within the capacity.
            unsafe { self.buffer.add(index).write(byte) };
        }
    }
}
