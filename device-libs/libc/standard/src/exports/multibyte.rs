//! The conversions of `<stdlib.h>` between bytes and wide characters. The C locale has only ASCII.

use crate::runtime::{EILSEQ, set_errno};
use c_text::standard;
use core::ptr;

standard! {
    /// `MB_CUR_MAX`
    fn __ctype_get_mb_cur_max() -> usize { 1 }

    fn mblen(bytes: *const u8, size: usize) -> i32 {
        mbtowc(ptr::null_mut(), bytes, size)
    }

    fn mbtowc(wide: *mut u32, bytes: *const u8, size: usize) -> i32 {
        match (bytes.is_null(), size) {
            (true, _) => 0,
            (false, 0) => -1,
            (false, _) => convert(wide, bytes, 1, |byte| byte.into()) as i32,
        }
    }

    fn wctomb(bytes: *mut u8, wide: u32) -> i32 {
        if bytes.is_null() { 0 } else { wcstombs(bytes, &raw const wide, 1) as i32 | 1 }
    }

    fn mbstowcs(wide: *mut u32, bytes: *const u8, size: usize) -> usize {
        convert(wide, bytes, if wide.is_null() { usize::MAX } else { size }, |byte| byte.into())
    }

    fn wcstombs(bytes: *mut u8, wide: *const u32, size: usize) -> usize {
        convert(bytes, wide, if bytes.is_null() { usize::MAX } else { size }, |wide| wide as u8)
    }
}

/// Copies at most `limit` characters up to a NUL, unless `to` is null. Gives their number without it, or -1.
///
/// # Safety
///
/// Both must reach that far.
unsafe fn convert<A: Copy + Into<u32>, B>(
    to: *mut B,
    from: *const A,
    limit: usize,
    change: fn(A) -> B,
) -> usize {
    for index in 0..limit {
        // SAFETY: no NUL has come.
        let character = unsafe { from.add(index).read() };
        if character.into() > 127 {
            set_errno(EILSEQ);
            return usize::MAX;
        }
        if !to.is_null() {
            // SAFETY: the caller vouches for the room.
            unsafe { to.add(index).write(change(character)) };
        }
        if character.into() == 0 {
            return index;
        }
    }
    limit
}
