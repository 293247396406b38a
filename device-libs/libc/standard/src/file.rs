//! The host's streams, which libomptarget reads and positions for us.
//!
//! The device keeps no state of a stream, so the host's code may use it between two kernels. Lanes take turns, and
//! each call is whole before the next begins.

use crate::host;
use crate::input::Source;
use crate::runtime::Alone;
use core::ptr;
use gcnrt_abi::libc::{FileCall, Request};

pub const EOF: i32 = -1;

/// A `FILE *`: the host's own, or the number of a standard stream.
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct File(pub *const u8);

impl File {
    pub fn from_word(word: u64) -> Self {
        Self(ptr::without_provenance(word as usize))
    }

    /// Stops the kernel for a null stream, which would crash the host.
    pub fn word(self) -> u64 {
        if self.0.is_null() {
            crate::runtime::fatal(c"device code used a null stream");
        }
        self.0.addr() as u64
    }
}

/// A call whose answer is one word.
///
/// # Safety
///
/// The paths and the words must be what it takes.
pub unsafe fn call(
    alone: &Alone,
    call: FileCall,
    paths: &[&[&[u8]]],
    words: Option<[u64; 3]>,
) -> i64 {
    let request = Request { opcode: call as u32, messages: paths, words, reply: ptr::null_mut() };
    // SAFETY: the caller vouches for them.
    unsafe { alone.request(&request) as i64 }
}

/// Passes on an answer, and sets `errno` if it is negative.
pub fn noting_failure(alone: &Alone, answer: i64) -> i64 {
    if answer < 0 {
        host::fetch_errno(alone);
    }
    answer
}

/// [`FileCall::Read`] or [`FileCall::ReadLine`]. Gives the number of bytes that it has stored.
///
/// # Safety
///
/// The stream must be open, and `to` must have room for `count` bytes.
pub unsafe fn read(alone: &Alone, call: FileCall, file: File, to: *mut u8, count: usize) -> usize {
    let words = Some([count as u64, file.word(), 0]);
    // SAFETY: the caller vouches for both.
    unsafe {
        alone.request(&Request { opcode: call as u32, messages: &[], words, reply: to }) as usize
    }
}

/// A stream as `fscanf` reads it.
pub struct Reader<'a> {
    alone: &'a Alone,
    file: File,
    /// What has been read and not taken: a byte, or the end.
    ahead: Option<Option<u8>>,
}

impl<'a> Reader<'a> {
    /// # Safety
    ///
    /// The stream must stay open.
    pub unsafe fn new(alone: &'a Alone, file: File) -> Self {
        Self { alone, file, ahead: None }
    }

    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse optsize")]
    fn fetch(&self) -> Option<u8> {
        let mut byte = 0;
        // SAFETY: the stream is open.
        (unsafe { read(self.alone, FileCall::Read, self.file, &raw mut byte, 1) } == 1)
            .then_some(byte)
    }
}

impl Source for Reader<'_> {
    fn peek(&mut self) -> Option<u8> {
        let next = self.ahead.unwrap_or_else(|| self.fetch());
        *self.ahead.insert(next)
    }

    fn advance(&mut self) {
        self.ahead = None;
    }
}

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        if let Some(Some(byte)) = self.ahead {
            // SAFETY: the stream is open.
            unsafe {
                call(self.alone, FileCall::Unread, &[], Some([byte.into(), self.file.word(), 0]))
            };
        }
    }
}
