//! The ends of a program.

use super::File;
use crate::host;
use crate::libc::{self, Source, bytes};
use core::ffi::{CStr, c_char};

routines! { inlined
    fn _FortranAStopStatement(code: i32, is_error: bool, is_quiet: bool) -> ! {
        stop(code, is_error, is_quiet, None)
    }

    fn _FortranAStopStatementText(text: *const u8, len: usize, is_error: bool, is_quiet: bool) -> ! {
        stop(is_error.into(), is_error, is_quiet, Some(bytes(text, len)))
    }

    /// flang tells those two no place. A pass calls this straight before either.
    fn __gcnrt_fortran_stop_at(file: File, line: i32, is_error: bool, is_quiet: bool) {
        if is_error && !is_quiet {
            Source::new(file, line).say(b"Fortran ERROR STOP at ", b"", b"");
        }
    }

    fn _FortranAExit(status: i32) -> ! {
        stop(status, false, true, None)
    }

    fn _FortranAAbort() -> ! {
        host::flush();
        libc::abort()
    }

    /// An error that compiled code has found.
    fn _FortranAReportFatalUserError(message: *const c_char, file: File, line: i32) -> ! {
        fail(message, Source::new(file, line))
    }
}

/// # Safety
///
/// `message` must be a C string.
#[cold]
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
unsafe fn fail(message: *const c_char, source: Source) -> ! {
    // SAFETY: the caller vouches for it.
    source.fail(unsafe { CStr::from_ptr(message) }.to_bytes())
}

#[cold]
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn stop(status: i32, is_error: bool, is_quiet: bool, text: Option<&[u8]>) -> ! {
    let mut digits = itoa::Buffer::new();
    let [separator, detail]: [&[u8]; 2] = match text {
        Some(text) => [b": ", text],
        None if status == 0 => [b"", b""],
        None => [b": code ", digits.format(status).as_bytes()],
    };
    let name: &[u8] = if is_error { b"Fortran ERROR STOP" } else { b"Fortran STOP" };
    if is_quiet {
        host::flush()
    } else {
        libc::say(&[name, separator, detail, b"\n"])
    }
    libc::exit(status)
}
