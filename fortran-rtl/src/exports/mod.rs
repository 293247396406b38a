//! The names that flang calls, with the signatures of the headers in its `flang/Runtime` folder.

/// Defines exported functions whose arguments are as compiled code passes them, which is the reason
/// for every unsafe operation in their bodies.
macro_rules! routines {
    ($($(#[$attribute:meta])* fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)+) => {$(
        $(#[$attribute])*
        #[unsafe(no_mangle)]
        #[allow(unsafe_op_in_unsafe_fn, reason = "the compiler's contract covers the whole body")]
        unsafe extern "C" fn $name($($parameters)*) $(-> $result)? $body
    )+};
}

mod output;
mod reductions;

use crate::assign::{Length, assign};
use crate::descriptor::Descriptor;
use crate::libc::{self, Source};
use crate::number::Complex;
use core::ffi::c_char;
use core::{ptr, slice};

/// The name of a source file, or null.
type File = *const c_char;

routines! {
    fn _FortranAAssign(to: Descriptor, from: Descriptor, file: File, line: i32) {
        assign(to, from, Length::Deferred, Source::new(file, line))
    }

    fn _FortranAAssignTemporary(to: Descriptor, from: Descriptor, file: File, line: i32) {
        assign(to, from, Length::Deferred, Source::new(file, line))
    }

    fn _FortranAAssignExplicitLengthCharacter(to: Descriptor, from: Descriptor, file: File, line: i32) {
        assign(to, from, Length::Fixed, Source::new(file, line))
    }

    fn _FortranAIsContiguous(array: Descriptor) -> bool {
        array.is_contiguous()
    }

    /// `associated(pointer, target)`. The target may be an absent optional argument.
    fn _FortranAPointerIsAssociatedWith(pointer: Descriptor, target: Option<Descriptor>) -> bool {
        target.map_or(!pointer.base().is_null(), |target| pointer.is_associated_with(target))
    }

    /// Makes a contiguous copy of an argument.
    fn _FortranACopyInAssign(copy: Descriptor, variable: Descriptor, file: File, line: i32) {
        copy.establish(variable, variable.rank());
        assign(copy, variable, Length::Deferred, Source::new(file, line))
    }

    /// Frees that copy, after copying it back unless the argument was only read.
    fn _FortranACopyOutAssign(variable: Option<Descriptor>, copy: Descriptor, file: File, line: i32) {
        if let Some(variable) = variable {
            assign(variable, copy, Length::Fixed, Source::new(file, line));
        }
        libc::free(copy.base())
    }

    fn _FortranAStopStatement(code: i32, is_error: bool, is_quiet: bool) -> ! {
        let mut digits = itoa::Buffer::new();
        let detail: [&[u8]; 2] = if code == 0 { [b"", b""] } else { [b": code ", digits.format(code).as_bytes()] };
        stop(code, is_error, is_quiet, detail)
    }

    fn _FortranAStopStatementText(text: *const u8, len: usize, is_error: bool, is_quiet: bool) -> ! {
        stop(is_error.into(), is_error, is_quiet, [b": ", bytes(text, len)])
    }

    /// Compares two strings as if the shorter were padded with blanks.
    fn _FortranACharacterCompareScalar1(left: *const u8, right: *const u8, left_len: usize, right_len: usize) -> i32 {
        let padded = |text, len| (0..left_len.max(right_len)).map(move |index| bytes(text, len).get(index).unwrap_or(&b' '));
        padded(left, left_len).cmp(padded(right, right_len)) as i32
    }

    fn _FortranATrim(result: Descriptor, string: Descriptor, file: File, line: i32) {
        let text = bytes(string.base(), string.element_bytes());
        let len = text.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1);
        result.establish(string, 0);
        result.allocate(len, [].into_iter(), Source::new(file, line));
        ptr::copy_nonoverlapping(text.as_ptr(), result.base(), len)
    }

    fn _FortranAModReal4(value: f32, by: f32, _file: File, _line: i32) -> f32 {
        value % by
    }

    fn _FortranAModReal8(value: f64, by: f64, _file: File, _line: i32) -> f64 {
        value % by
    }

    fn _FortranAModuloReal4(value: f32, by: f32, _file: File, _line: i32) -> f32 {
        modulo(value.into(), by.into()) as f32
    }

    fn _FortranAModuloReal8(value: f64, by: f64, _file: File, _line: i32) -> f64 {
        modulo(value, by)
    }

    fn __divdc3(a: f64, b: f64, c: f64, d: f64) -> Complex {
        Complex(a, b).divide(Complex(c, d))
    }
}

/// The body of `__divsc3` in `arch/complex.ll`.
#[unsafe(export_name = "gcnrt.divide_complex4")]
extern "C" fn divide_complex4(a: f32, b: f32, c: f32, d: f32) -> Complex<f32> {
    Complex(a.into(), b.into()).divide(Complex(c.into(), d.into())).narrow()
}

/// # Safety
///
/// `text` must have `len` bytes. It may be null if there are none.
unsafe fn bytes<'a>(text: *const u8, len: usize) -> &'a [u8] {
    // SAFETY: the caller vouches for the length.
    if len == 0 { &[] } else { unsafe { slice::from_raw_parts(text, len) } }
}

fn stop(status: i32, is_error: bool, is_quiet: bool, [separator, detail]: [&[u8]; 2]) -> ! {
    if !is_quiet {
        libc::say(&[
            if is_error { b"Fortran ERROR STOP" } else { b"Fortran STOP" },
            separator,
            detail,
            b"\n",
        ]);
    }
    libc::exit(status)
}

/// The remainder with the sign of `by`.
fn modulo(value: f64, by: f64) -> f64 {
    let remainder = value % by;
    if remainder != 0.0 && (remainder < 0.0) != (by < 0.0) { remainder + by } else { remainder }
}
