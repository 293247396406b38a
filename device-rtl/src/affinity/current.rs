//! The device's affinity format, and what it says about the calling thread.
//!
//! **Contract.** Any lanes may call, inside a target region. Setting the format races with its use.

use super::Position;
use crate::arch::grid;
use crate::fault;
use crate::report::{self, Part};
use crate::state::team::{self, Context, Team};
use core::ffi::{CStr, c_char};
use core::ptr;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

const DEFAULT_FORMAT: &CStr = c"team %t of %T, level %L, thread %n of %N";

/// The bytes, with the final zero, of the longest stored format and the longest displayed line.
const LINE: usize = 256;

/// The device's format, as a C string. While it is empty, the default holds.
static FORMAT: [AtomicU8; LINE] = [const { AtomicU8::new(0) }; LINE];

/// # Safety
///
/// `format` must be null or a C string.
unsafe fn or_current<'a>(format: *const c_char) -> &'a [u8] {
    let mut choices = [format, FORMAT.as_ptr().cast()].into_iter();
    // SAFETY: `FORMAT` always ends in a zero.
    unsafe {
        let chosen = choices.find(|choice| !choice.is_null() && **choice != 0);
        chosen.map_or(DEFAULT_FORMAT, |text| CStr::from_ptr(text)).to_bytes()
    }
}

fn position() -> Position {
    let (team, level) = (Context::UNKNOWN.team(), team::level() as i32);
    Position {
        team: grid::workgroup() as i32,
        teams: grid::workgroups() as i32,
        level,
        thread: team.thread as i32,
        threads: team.size as i32,
        ancestor: Team::at_level(level - 1).map_or(-1, |team| team.thread as i32),
    }
}

/// Stores as much of a text as fits, as a C string. Returns the length of the whole text.
///
/// # Safety
///
/// `buffer` must be null, or have room for `size` bytes.
unsafe fn fill(buffer: *mut u8, size: usize, text: impl FnOnce(&mut dyn FnMut(u8))) -> usize {
    let size = if buffer.is_null() { 0 } else { size };
    let store = |index: usize, byte: u8| {
        if index < size {
            // SAFETY: the index is inside the buffer.
            unsafe { buffer.add(index).write(byte) };
        }
    };
    let mut length = 0;
    text(&mut |byte| {
        store(length, byte);
        length += 1;
    });
    store(length.min(size.saturating_sub(1)), 0);
    length
}

/// Expands `format`, or the stored one, into a C string. Returns the length of the whole text.
///
/// # Safety
///
/// `buffer` must be null or have room for `size` bytes, and `format` be null or a C string.
pub unsafe fn capture(buffer: *mut u8, size: usize, format: *const c_char) -> usize {
    // SAFETY: passed on from the caller.
    unsafe { fill(buffer, size, |put| position().expand(or_current(format), put)) }
}

/// Prints what [`capture`] gives, as a line.
///
/// # Safety
///
/// `format` must be null or a C string.
pub unsafe fn display(format: *const c_char) {
    let mut line = [0; LINE];
    // SAFETY: the buffer has that size.
    let length = unsafe { capture(line.as_mut_ptr(), LINE, format) };
    report::say(&[Part::Bytes(&line[..length.min(LINE - 1)]), Part::Text("\n")]);
}

/// Stores the format, or stops the kernel if it is too long.
pub fn set_format(format: &CStr) {
    let format = format.to_bytes_with_nul();
    if format.len() > LINE {
        fault::fail("an affinity format may have at most 255 bytes");
    }
    FORMAT.iter().zip(format).for_each(|(stored, &byte)| stored.store(byte, Relaxed));
}

/// Copies the stored format, as [`capture`] does its text.
///
/// # Safety
///
/// `buffer` must be null, or have room for `size` bytes.
pub unsafe fn copy_format(buffer: *mut u8, size: usize) -> usize {
    // SAFETY: passed on from the caller.
    unsafe { fill(buffer, size, |put| or_current(ptr::null()).iter().copied().for_each(put)) }
}
