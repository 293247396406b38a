//! What this crate takes from the C library in `device-rtl`.

use core::ffi::{CStr, c_char, c_void};

/// A `FILE *`.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct File(*mut c_void);

unsafe extern "C" {
    pub safe static stdout: File;
    pub safe static stderr: File;
    pub safe fn exit(status: i32) -> !;
    pub fn free(block: *mut u8);
    safe fn malloc(size: usize) -> *mut u8;
    safe fn abort() -> !;
    fn fwrite(items: *const u8, size: usize, count: usize, file: File) -> usize;
}

/// Writes `text` in one piece.
pub fn write(file: File, text: &[u8]) {
    // SAFETY: the slice has that many bytes.
    unsafe { fwrite(text.as_ptr(), 1, text.len(), file) };
}

/// The place in the program that called a routine.
#[derive(Clone, Copy)]
pub struct Source {
    file: *const c_char,
    line: i32,
}

impl Source {
    /// # Safety
    ///
    /// `file` must be null or a C string that outlives the result.
    pub unsafe fn new(file: *const c_char, line: i32) -> Self {
        Self { file, line }
    }

    /// Stops the kernel, saying where and why.
    #[cold]
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse")]
    pub fn fail(self, why: &str) -> ! {
        // SAFETY: `new`'s caller vouched for the string.
        let file = if self.file.is_null() { c"" } else { unsafe { CStr::from_ptr(self.file) } };
        let mut line = itoa::Buffer::new();
        let line = line.format(self.line).as_bytes();
        say(&[
            b"fatal Fortran runtime error(",
            file.to_bytes(),
            b":",
            line,
            b"): ",
            why.as_bytes(),
            b"\n",
        ]);
        abort()
    }

    /// Memory from the heap, or else a failure.
    pub fn allocate(self, bytes: usize) -> *mut u8 {
        let block = malloc(bytes);
        if block.is_null() { self.fail("out of memory") } else { block }
    }
}

/// Writes the parts to standard error: in one piece, unless they are very long.
pub fn say(parts: &[&[u8]]) {
    let mut bytes = parts.iter().copied().flatten().peekable();
    while bytes.peek().is_some() {
        let mut buffer = [0; 256];
        let len = buffer.iter_mut().zip(&mut bytes).map(|(slot, byte)| *slot = *byte).count();
        write(stderr, &buffer[..len]);
    }
}
