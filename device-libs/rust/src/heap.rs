//! `Vec`, `Box` and the rest of `alloc`, on the runtime's heap.

use core::alloc::{GlobalAlloc, Layout};

unsafe extern "C" {
    safe fn aligned_alloc(alignment: usize, bytes: usize) -> *mut u8;
    fn free(block: *mut u8);
}

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

// SAFETY: these are C's functions, and the runtime's accept any size with any alignment.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        aligned_alloc(layout.align(), layout.size())
    }

    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: the caller got the block from `alloc`.
        unsafe { free(block) }
    }
}
