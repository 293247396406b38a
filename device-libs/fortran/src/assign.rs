//! Intrinsic assignment, `to = from`, for what flang does not compile to a loop.
//!
//! It is as if all of `from` were read first. An allocatable `to` is given `from`'s shape.

use crate::derived;
use crate::descriptor::{Descriptor, Room};
use crate::element::{Category, Type};
use crate::libc::{self, Source};
use crate::text::Text;
use core::ptr;

/// What the left side is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Left {
    /// A variable that keeps its type. An allocatable string takes the right side's length.
    Variable,
    /// One that also keeps its length.
    FixedLength,
    /// One that takes the right side's type, if it is allocatable.
    Polymorphic,
    /// The same, but it holds no value yet, and no procedure of the program's is called for it.
    Temporary,
    /// One that holds no value yet, and already has its memory, type and length.
    Allocated,
}

/// Without `DERIVED`, both sides must be of intrinsic type.
pub fn assign<const DERIVED: bool>(to: Descriptor, from: Descriptor, left: Left, source: Source) {
    let is_plain = |array: Descriptor| array.derived().is_none_or(|derived| derived.is_plain());
    if !DERIVED || is_plain(from) && (left != Left::Polymorphic || is_plain(to)) {
        bytes(to, from, left, source)
    } else {
        objects(to, from, left, source)
    }
}

/// The type that `to` must be allocated anew with, if it must.
fn new_type(to: Descriptor, from: Descriptor, left: Left, source: Source) -> Option<Type> {
    source.require(from.is_allocated(), "the right side of an assignment is not allocated");
    if !to.is_allocatable() || left == Left::Allocated {
        source.require(from.conforms_to(to), "the two sides of an assignment differ in shape");
        return None;
    }
    source.require(
        to.is_allocated() || from.rank() == to.rank(),
        "a scalar is assigned to an array that is not allocated",
    );
    let takes_type = match left {
        Left::Variable => to.category() == Category::Character,
        _ => left != Left::FixedLength,
    };
    let (old, new) = (to.element_type(), if takes_type { from } else { to }.element_type());
    let identity = |it: Type| (it.code, it.bytes, it.derived.map(ptr::from_ref));
    // An array that is not allocated has no extents yet.
    let fits = to.is_allocated() && from.conforms_to(to) && identity(old) == identity(new);
    (!fits).then_some(new)
}

/// Gives `to` new memory. The caller frees the old.
fn reallocate(to: Descriptor, from: Descriptor, element: Type, source: Source) {
    to.set_type(element);
    to.set_dimensions(from.dimensions());
    to.allocate(source);
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn bytes(to: Descriptor, from: Descriptor, left: Left, source: Source) {
    // Up to two blocks are freed, and only at the end, since `from` may be part of either.
    let (mut old, mut saved) = (ptr::null_mut(), ptr::null_mut());
    if let Some(element) = new_type(to, from, left, source) {
        old = to.base();
        reallocate(to, from, element, source);
    }
    let (written, read) = (to.span(), from.span());
    let (len, bytes) = (to.len(), from.element_bytes());
    let step = if from.rank() == 0 { 0 } else { bytes };
    let copied = bytes.min(to.element_bytes());
    // SAFETY: both sides have these elements, and where they overlap the copy goes through new
    // memory.
    unsafe {
        if len != 0 && written.start < read.end && read.start < written.end {
            saved = source.allocate(from.len() * bytes);
            for (index, element) in from.elements().enumerate() {
                libc::copy(saved.add(index * bytes), element, bytes);
            }
        }
        for index in 0..len {
            let element = to.element(index);
            let value = if saved.is_null() { from.element(index) } else { saved.add(index * step) };
            libc::copy(element, value, copied);
            if copied < to.element_bytes() {
                Text::at(to, element).blank_from(copied);
            }
        }
        [saved, old].into_iter().filter(|block| !block.is_null()).for_each(|it| libc::free(it));
    }
}

/// For types with allocatable components, final subroutines or defined assignments.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline")]
fn objects(to: Descriptor, from: Descriptor, left: Left, source: Source) {
    let element = new_type(to, from, left, source);
    // The right side may be owned by the left, so it is copied before anything is freed.
    let mut room = Room::new();
    let value = room.copy(if from.rank() == 0 { to } else { from });
    value.set_type(element.unwrap_or_else(|| to.element_type()));
    value.allocate_copy(from, source);
    derived::deepen(value, source);

    let has_value = !matches!(left, Left::Temporary | Left::Allocated);
    if has_value {
        derived::retire(to, source);
    }
    if let Some(element) = element {
        to.free();
        reallocate(to, value, element, source);
    }
    match to.derived().filter(|it| has_value && !it.has_no_defined_assignment) {
        None => to.copy_elements(value),
        Some(derived) => {
            if element.is_some() {
                derived::initialise(to);
            }
            for (to, from) in to.elements().zip(value.elements()) {
                derived::assign_components(to, from, derived, source);
            }
            derived::destroy(value, source);
        }
    }
    value.free();
}
