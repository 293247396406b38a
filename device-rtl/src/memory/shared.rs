//! Variables that a team's threads share: a stack in LDS, which spills to the heap.
//!
//! No thread can reach another's private stack, so the compiler moves a variable whose address
//! might go to another thread to `__kmpc_alloc_shared`. Each thread frees its own in reverse order,
//! giving the size again. An optimised kernel rarely keeps any such call; at `-O0` every thread
//! makes them.
//!
//! The stack belongs to the thread that runs the team's sequential code. Its variables are the ones
//! that parallel regions really share, and with one user the stack needs no atomic operation and no
//! bookkeeping for each thread. The other threads' variables go to the heap.

use super::heap::{self, ALIGN};
use crate::arch::note::{self, Owner};
use crate::arch::{grid, lds, memory};
use crate::errata;
use crate::report::{self, Part};
use core::cell::{Cell, UnsafeCell};

const SPACE_BYTES: usize = 1024;

#[repr(C, align(16))]
struct Space(UnsafeCell<[u8; SPACE_BYTES]>);

#[repr(C, align(4))]
struct State {
    /// Written before the barrier that starts the kernel, and only read after it.
    owner: Cell<u16>,
    /// The bytes in use. Only the owner touches it.
    top: Cell<u16>,
}

lds::variables! {
    shared_state: State;
    shared_space: Space;
}

/// Empties the stack and gives it to the calling thread. A barrier must follow.
///
/// This only stores, so in a kernel that never allocates the optimiser removes it and the LDS.
#[inline(always)]
pub fn reset() {
    shared_state().owner.set(grid::thread() as u16);
    shared_state().top.set(0);
}

/// Memory that the whole team can reach, aligned to 16 bytes. If there is none, the kernel stops.
#[inline(always)]
pub fn allocate(size: usize) -> *mut u8 {
    memory::as_allocation(size, push)
}

extern "C" fn push(size: usize) -> *mut u8 {
    errata::keep_generic_mode();
    note::allocation(size, Owner::Variable, || take(size))
}

/// The room that a block takes on the stack. At least a byte follows it, where a checked run sees an overrun.
const fn room(size: usize) -> usize {
    (size + ALIGN) & !(ALIGN - 1)
}

#[inline(always)]
fn take(size: usize) -> *mut u8 {
    // A constructor is a launch of one thread, which has no LDS at all.
    let may_be_constructor = grid::threads() == 1 && grid::workgroups() == 1;
    // SAFETY: the pointer is to a variable. The read is volatile so that it is not made before the
    // test.
    let owner = || u32::from(unsafe { shared_state().owner.as_ptr().read_volatile() });
    if !may_be_constructor && owner() == grid::thread() {
        let top = usize::from(shared_state().top.get());
        if size < SPACE_BYTES.saturating_sub(top) {
            shared_state().top.set((top + room(size)) as u16);
            return shared_space().0.get().cast::<u8>().wrapping_add(top);
        }
    }
    let block = heap::allocate(size, ALIGN);
    if block.is_null() {
        report::fatal(&[Part::Text("the heap has no room for a variable that a team shares")]);
    }
    block
}

/// Frees the calling thread's latest block.
///
/// # Safety
///
/// `block` must be what [`allocate`] gave for `size`, and nothing may use it afterwards.
#[inline(always)]
pub unsafe fn free(block: *mut u8, size: usize) {
    // SAFETY: the caller vouches for the block.
    unsafe { memory::as_deallocation(block, size, pop) }
}

/// # Safety
///
/// As for [`free`].
unsafe extern "C" fn pop(block: *mut u8, size: usize) {
    note::release(block, || {
        if block.addr().wrapping_sub(shared_space().0.get().addr()) < SPACE_BYTES {
            shared_state().top.update(|top| top - room(size) as u16);
        } else {
            // SAFETY: it is not from the stack, so it is from the heap.
            unsafe { heap::free(block) };
        }
    });
}
