//! Intrinsic assignment, `to = from`, for what flang does not compile to a loop.

use crate::descriptor::{Category, Descriptor};
use crate::libc::{self, Source};
use core::ptr;

/// Whether an allocatable character variable takes the length of what is assigned to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Deferred,
    Fixed,
}

/// Assigns, as if all of `from` were read first. An allocatable `to` is given `from`'s shape.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub fn assign(to: Descriptor, from: Descriptor, length: Length, source: Source) {
    if !to.is_plain() {
        source.fail(
            "the device cannot assign a type with allocatable components or a defined assignment",
        );
    }
    if from.base().is_null() {
        source.fail("the right side of an assignment is not allocated");
    }
    // An array that is not allocated has no extents yet.
    let conforms = !to.base().is_null() && (from.rank() == 0 || to.extents().eq(from.extents()));
    let element_bytes = if length == Length::Deferred { from } else { to }.element_bytes();
    let mut old = ptr::null_mut();
    if to.is_allocatable() && (!conforms || element_bytes != to.element_bytes()) {
        old = to.base();
        if old.is_null() && from.rank() != to.rank() {
            source.fail("a scalar is assigned to an array that is not allocated");
        }
        let shape = if from.rank() == 0 { to } else { from };
        to.allocate(
            element_bytes,
            shape.dimensions().map(|each| (each.lower_bound, each.extent)),
            source,
        );
    } else if !conforms {
        source.fail("the two sides of an assignment differ in shape");
    }

    let (written, read) = (to.span(), from.span());
    let bytes = from.element_bytes();
    // SAFETY: both sides have these elements, and where they overlap the copy goes through new
    // memory.
    unsafe {
        if to.len() != 0 && written.start < read.end && read.start < written.end {
            let saved = source.allocate(from.len() * bytes);
            (0..from.len()).for_each(|index| {
                saved.add(index * bytes).copy_from_nonoverlapping(from.element(index), bytes)
            });
            let step = if from.rank() == 0 { 0 } else { bytes };
            fill(to, bytes, |index| saved.add(index * step));
            libc::free(saved);
        } else {
            fill(to, bytes, |index| from.element(index));
        }
        // Only now, since `from` may have been part of it.
        libc::free(old);
    }
}

/// Sets each element from `bytes` at `value(index)`, cut short or padded with blanks.
///
/// # Safety
///
/// The values must be readable, and lie outside `to`.
unsafe fn fill(to: Descriptor, bytes: usize, value: impl Fn(usize) -> *mut u8) {
    let copied = bytes.min(to.element_bytes());
    let blanks = if to.category() == Category::Character { to.element_bytes() - copied } else { 0 };
    for index in 0..to.len() {
        let element = to.element(index);
        // SAFETY: the element has `copied + blanks` bytes, and the caller vouches for the value.
        unsafe {
            element.copy_from_nonoverlapping(value(index), copied);
            element.add(copied).write_bytes(b' ', blanks);
        }
    }
}
