//! What this crate takes from the C library, and how it stops a kernel.

use crate::host;
use core::ffi::{CStr, c_char, c_void};
use core::{ptr, slice};

/// A `FILE *`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct File(*mut c_void);

unsafe extern "C" {
    pub safe static stdout: File;
    pub safe static stderr: File;
    pub safe fn exit(status: i32) -> !;
    pub safe fn abort() -> !;
    pub fn free(block: *mut u8);
    safe fn malloc(size: usize) -> *mut u8;
    fn fwrite(items: *const u8, size: usize, count: usize, file: File) -> usize;
    safe fn gcnrt_stack_remaining() -> usize;
}

/// Writes `text` in one piece.
pub fn write(file: File, text: &[u8]) {
    // SAFETY: the slice has that many bytes.
    unsafe { fwrite(text.as_ptr(), 1, text.len(), file) };
}

/// Copies bytes. The code generator would expand each `memcpy` of unknown length to several loops.
///
/// # Safety
///
/// Both must have that many, and be the same or not overlap.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub unsafe fn copy(to: *mut u8, from: *const u8, bytes: usize) {
    // SAFETY: the caller vouches for the bytes, and words are only used where all is aligned.
    unsafe {
        if (to.addr() | from.addr() | bytes).is_multiple_of(4) {
            let (to, from) = (to.cast::<u32>(), from.cast::<u32>());
            (0..bytes / 4).for_each(|index| to.add(index).write(from.add(index).read()));
        } else {
            (0..bytes).for_each(|index| to.add(index).write(from.add(index).read()));
        }
    }
}

/// Memory from the heap. Even a block of no bytes has an address.
pub fn try_allocate(bytes: usize) -> Option<*mut u8> {
    Some(malloc(bytes.max(1))).filter(|block| !block.is_null())
}

/// The place in the program that called a routine.
#[derive(Clone, Copy)]
pub struct Source {
    file: *const c_char,
    pub line: i32,
}

impl Source {
    /// For the few routines that flang tells nothing.
    pub const UNKNOWN: Self = Self { file: ptr::null(), line: 0 };

    /// # Safety
    ///
    /// `file` must be null or a C string that outlives the result.
    pub unsafe fn new(file: *const c_char, line: i32) -> Self {
        Self { file, line }
    }

    pub fn file(self) -> &'static CStr {
        // SAFETY: `new`'s caller vouched for the string.
        if self.file.is_null() { c"unknown" } else { unsafe { CStr::from_ptr(self.file) } }
    }

    /// Writes `FILE:LINE` between two texts, and one more, as a line of standard error.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse cold")]
    pub fn say(self, before: &[u8], after: &[u8], last: &[u8]) {
        let mut line = itoa::Buffer::new();
        let line = line.format(self.line).as_bytes();
        say(&[before, self.file().to_bytes(), b":", line, after, last, b"\n"]);
    }

    /// Stops the kernel, saying where and why.
    #[cold]
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn fail(self, why: &[u8]) -> ! {
        self.say(b"fatal Fortran runtime error(", b"): ", why);
        abort()
    }

    /// Fails unless the condition `holds`.
    #[inline(always)]
    pub fn require(self, holds: bool, why: &str) {
        if !holds {
            self.fail(why.as_bytes());
        }
    }

    /// Fails if a recursion over the program's data is about to pass the stack's end, which hardware
    /// would not notice. The margin is for the heap, or for saying so.
    pub fn require_stack(self) {
        const MARGIN: usize = 3072;
        self.require(
            gcnrt_stack_remaining() >= MARGIN,
            "components are nested too deeply for the stack; raise LIBOMPTARGET_STACK_SIZE",
        );
    }

    /// Memory from the heap, or else a failure.
    pub fn allocate(self, bytes: usize) -> *mut u8 {
        try_allocate(bytes).unwrap_or_else(|| self.fail(b"out of memory"))
    }
}

/// Writes the parts to standard error, after all that Fortran has written: in one piece, unless
/// they are very long.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse cold minsize")]
pub fn say(parts: &[&[u8]]) {
    host::flush();
    let mut bytes = parts.iter().copied().flatten().peekable();
    while bytes.peek().is_some() {
        let mut buffer = [0; 256];
        let len = buffer.iter_mut().zip(&mut bytes).map(|(slot, byte)| *slot = *byte).count();
        write(stderr, &buffer[..len]);
    }
}

/// Bytes on the heap that can be added to. They are aligned as a block of the heap is.
pub struct Buffer {
    start: *mut u8,
    len: usize,
    capacity: usize,
}

impl Buffer {
    pub const EMPTY: Self = Self { start: ptr::null_mut(), len: 0, capacity: 0 };

    /// Adds `bytes`, which are not set, and gives their address. That lasts until the next call.
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn extend(&mut self, bytes: usize, source: Source) -> *mut u8 {
        let len = self.len.saturating_add(bytes);
        if len > self.capacity || self.start.is_null() {
            self.capacity = len.max(2 * self.capacity).max(512);
            let start = source.allocate(self.capacity);
            // SAFETY: both blocks have the bytes in use, and the old one is ours.
            unsafe {
                copy(start, self.start, self.len);
                free(self.start);
            }
            self.start = start;
        }
        self.start.wrapping_add(core::mem::replace(&mut self.len, len))
    }

    pub fn start(&self) -> *mut u8 {
        self.start
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    pub fn free(&mut self) {
        // SAFETY: the block is ours.
        unsafe { free(self.start) };
        *self = Self::EMPTY;
    }
}

/// # Safety
///
/// `text` must have `len` bytes. It may be null if there are none.
pub unsafe fn bytes<'a>(text: *const u8, len: usize) -> &'a [u8] {
    // SAFETY: the caller vouches for the length.
    if len == 0 { &[] } else { unsafe { slice::from_raw_parts(text, len) } }
}
