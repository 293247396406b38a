//! `allocate`, `deallocate` and `move_alloc`, with the `stat` values of the host's runtime.
//!
//! Without `DERIVED`, an object must be of intrinsic type.

use crate::assign::{Left, assign};
use crate::derived;
use crate::descriptor::Descriptor;
use crate::libc::{self, Source};
use crate::text::Text;

/// Why a statement failed: its `stat` and its `errmsg`.
pub struct Failure(i32, &'static str);

const NOT_ALLOCATED: &Failure = &Failure(11, "the object is not allocated");
const ALREADY_ALLOCATED: &Failure = &Failure(12, "the object is already allocated");
const OTHER_SHAPE: &Failure = &Failure(17, "the object and SOURCE= differ in shape");
const NO_MEMORY: &Failure = &Failure(19, "out of memory");
const SAME_OBJECT: &Failure = &Failure(109, "MOVE_ALLOC is given one object twice");
const NOT_WHOLE: &Failure =
    &Failure(110, "the pointer is not to the whole of what ALLOCATE gave a pointer");

pub type Outcome = Result<(), &'static Failure>;

/// The value for `stat`. Without one, a failure stops the kernel.
pub fn report(
    outcome: Outcome,
    has_stat: bool,
    message: Option<Descriptor>,
    source: Source,
) -> i32 {
    outcome.map_or_else(|failure| explain(failure, has_stat, message, source), |()| 0)
}

#[cold]
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn explain(failure: &Failure, has_stat: bool, message: Option<Descriptor>, source: Source) -> i32 {
    let &Failure(stat, why) = failure;
    source.require(has_stat, why);
    if let Some(message) = message {
        Text::element(message, 0).set(why.bytes().map(u32::from));
    }
    stat
}

/// Where the word after a pointer's target lies. It holds the target's address, inverted, by which
/// `deallocate` knows a whole target. Compiled code lays pointers out so too.
fn seal_offset(bytes: usize) -> usize {
    bytes.saturating_add(7) & !7
}

/// Allocates an object whose type and bounds are set.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn reserve(object: Descriptor) -> Outcome {
    let is_pointer = !object.is_allocatable();
    if !is_pointer && object.is_allocated() {
        return Err(ALREADY_ALLOCATED);
    }
    // A negative length is zero.
    object.set_element_bytes((object.element_bytes() as isize).max(0) as usize);
    let bytes = object.pack();
    let seal = seal_offset(bytes);
    let block = libc::try_allocate(if is_pointer { seal.saturating_add(8) } else { bytes });
    let block = block.ok_or(NO_MEMORY)?;
    if is_pointer {
        // SAFETY: the block has that word.
        unsafe { block.add(seal).cast::<usize>().write(!block.addr()) };
    }
    object.set_base(block);
    Ok(())
}

pub fn allocate<const DERIVED: bool>(object: Descriptor) -> Outcome {
    reserve(object)?;
    if DERIVED {
        derived::initialise(object);
    }
    Ok(())
}

pub fn allocate_from<const DERIVED: bool>(
    object: Descriptor,
    value: Descriptor,
    source: Source,
) -> Outcome {
    if object.is_allocatable() && object.is_allocated() {
        return Err(ALREADY_ALLOCATED);
    } else if !value.conforms_to(object) {
        return Err(OTHER_SHAPE);
    }
    reserve(object)?;
    assign::<DERIVED>(object, value, Left::Allocated, source);
    Ok(())
}

#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
fn check_whole(object: Descriptor) -> Outcome {
    if !object.is_allocated() {
        return Err(NOT_ALLOCATED);
    }
    let seal = object.base().wrapping_add(seal_offset(object.len() * object.element_bytes()));
    // SAFETY: only a pointer of a program in error has no such word, and then the host reads it too.
    let is_sealed = || unsafe { seal.cast::<usize>().read_unaligned() } == !object.base().addr();
    if object.is_allocatable() || is_sealed() { Ok(()) } else { Err(NOT_WHOLE) }
}

pub fn deallocate<const DERIVED: bool>(object: Descriptor, source: Source) -> Outcome {
    check_whole(object)?;
    if DERIVED {
        derived::retire(object, source);
    }
    object.free();
    Ok(())
}

pub fn move_allocation<const DERIVED: bool>(
    to: Descriptor,
    from: Descriptor,
    source: Source,
) -> Outcome {
    if to.is_allocated() {
        if to.base() == from.base() {
            return Err(SAME_OBJECT);
        }
        deallocate::<DERIVED>(to, source)?;
    }
    if from.is_allocated() {
        to.point_to(from);
        from.set_base(core::ptr::null_mut());
    }
    Ok(())
}
