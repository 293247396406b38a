//! C strings, as far as Rust's slices cannot stand in for them.

use core::slice;

/// The bytes of a C string before its NUL, but no more than `limit`.
///
/// # Safety
///
/// `string` must be readable up to its NUL or for `limit` bytes, and not change during `'a`.
pub unsafe fn bytes<'a>(string: *const u8, limit: usize) -> &'a [u8] {
    // SAFETY: the search stops at the NUL or the limit.
    unsafe {
        let len = (0..limit).find(|&index| string.add(index).read() == 0).unwrap_or(limit);
        slice::from_raw_parts(string, len)
    }
}

/// All of a C string before its NUL.
///
/// # Safety
///
/// It must be one.
pub unsafe fn text<'a>(string: *const u8) -> &'a [u8] {
    // SAFETY: the caller vouches for the NUL.
    unsafe { bytes(string, usize::MAX) }
}

/// The difference between the first two bytes that differ, looking at no more than `limit` and
/// stopping after a byte that `is_last`. Comparing slices would not do: Rust calls `memcmp` for it.
///
/// # Safety
///
/// Both must be readable that far.
pub unsafe fn compare(
    left: *const u8,
    right: *const u8,
    limit: usize,
    is_last: impl Fn(u8) -> bool,
) -> i32 {
    (0..limit)
        // SAFETY: the search stops where the caller says that it must.
        .map(|index| unsafe { (left.add(index).read(), right.add(index).read()) })
        .find(|&(left, right)| left != right || is_last(left))
        .map_or(0, |(left, right)| i32::from(left) - i32::from(right))
}
