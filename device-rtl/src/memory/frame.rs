//! Variable-length arrays and `alloca`: from the stack while it has room, and else from the heap.
//!
//! **Contract.** The plugin gives a [`Frame`] to each call of a function that has such variables, and
//! [opens](Frame::open) it first. After each [`take`](Frame::take), the function raises its stack
//! pointer to [`stack_pointer`](Frame::stack_pointer), and leaves it there until it returns. Where a
//! scope ends it [releases](Frame::release) to an earlier [`mark`](Frame::mark), and on return to 0.
//! Any lanes may call, each with a size of its own.

use super::heap::{self, ALIGN};
use super::stack::MARGIN_BYTES;
use crate::arch::memory;
use crate::fault;
use core::ptr;

/// What one thread has taken in one call of a function. The plugin makes room for 16 bytes.
#[repr(C)]
pub struct Frame {
    /// The position in the stack up to which it is in use. A block on the heap counts as one byte, so
    /// that this also tells which of those came after a mark.
    top: u32,
    /// The latest block on the heap.
    spilled: *mut Spill,
}

const _: () = assert!(size_of::<Frame>() == 16);

/// The start of a block on the heap.
struct Spill {
    earlier: *mut Spill,
    /// The frame's `top` when it was taken.
    position: u32,
}

/// How far up the stack a block may reach.
///
/// The calls that follow need as much as the kernel's deepest chain of frames, at most. A recursion
/// needs more, and nobody knows how much, so it gets half of the stack.
fn limit() -> u32 {
    let size = memory::stack_bytes();
    size.saturating_sub(memory::fixed_stack_bytes() + MARGIN_BYTES as u32).min(size / 2)
}

impl Frame {
    /// A frame that has taken nothing.
    #[inline(always)]
    pub fn open() -> Self {
        Self { top: memory::stack_position(), spilled: ptr::null_mut() }
    }

    /// A block of `bytes`. If there is no memory for it, the kernel stops.
    pub fn take(&mut self, bytes: usize, alignment: usize) -> *mut u8 {
        let start = (self.top as usize + alignment - 1) & !(alignment - 1);
        if start.saturating_add(bytes) <= limit() as usize {
            self.top = (start + bytes) as u32;
            return memory::stack_address(start as u32).cast();
        }
        let (header, fault) =
            (alignment.max(ALIGN), "the heap has no room for a variable-length array or an alloca");
        let block = fault::allocate(bytes.saturating_add(header), header, fault);
        // SAFETY: the block is aligned for a `Spill`, and has room for one before the variable.
        unsafe { block.cast::<Spill>().write(Spill { earlier: self.spilled, position: self.top }) };
        (self.top, self.spilled) = (self.top + 1, block.cast());
        block.wrapping_add(header)
    }

    /// What the wave's stack pointer must at least be, for the active lanes' blocks.
    pub fn stack_pointer(&self) -> u32 {
        memory::stack_pointer_past(self.top.min(limit()))
    }

    /// Stands for the blocks that have been taken so far.
    pub fn mark(&self) -> u32 {
        self.top
    }

    /// Gives back the blocks that were taken since `mark`.
    ///
    /// # Safety
    ///
    /// Nothing may use them afterwards.
    pub unsafe fn release(&mut self, mark: u32) {
        // SAFETY: the list holds live blocks of the heap's, and the caller is done with these.
        unsafe {
            while !self.spilled.is_null() && (*self.spilled).position >= mark {
                let earlier = (*self.spilled).earlier;
                heap::free(core::mem::replace(&mut self.spilled, earlier).cast());
            }
        }
        self.top = mark;
    }
}
