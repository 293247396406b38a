//! Tells a checked run where blocks begin and end their lives, and what a barrier is for. A note is no instruction.
//!
//! **Contract.** Each function here that takes a closure wraps an allocator's work, in which a thread may touch any of the heap. Where they
//! nest, only the outermost counts, so an allocator that builds on another describes the block as its user sees it.

unsafe extern "C" {
    #[link_name = "gcnrt.note.allocating"]
    safe fn note_allocating(bytes: usize, owner: Owner);
    #[link_name = "gcnrt.note.resizing"]
    safe fn note_resizing(block: *mut u8, bytes: usize);
    #[link_name = "gcnrt.note.allocated"]
    safe fn note_allocated(block: *mut u8);
    #[link_name = "gcnrt.note.freeing"]
    safe fn note_freeing(block: *mut u8);
    #[link_name = "gcnrt.note.freed"]
    safe fn note_freed();
    /// Says that the wave's other lanes, which stand still meanwhile, may rely on what the active ones have done.
    #[link_name = "gcnrt.note.published"]
    pub safe fn published();
    /// Says that the workgroup's first `threads` must all come here.
    #[link_name = "gcnrt.note.team"]
    pub safe fn team(threads: u32);
}

/// Whose a block is. The checker knows these by their numbers.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Owner {
    /// The program asked for it, and has to free it.
    Program = 0,
    /// It holds one of the program's variables, and ends with that.
    Variable = 1,
    /// The program never sees it.
    Runtime = 2,
}

/// The block of `bytes` that `allocate` gives, or null.
#[inline(always)]
pub fn allocation(bytes: usize, owner: Owner, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    note_allocating(bytes, owner);
    let block = allocate();
    note_allocated(block);
    block
}

/// The block of `bytes` that `resize` gives in place of `block`. If that is null, `block` stays, unless `bytes` is 0.
#[inline(always)]
pub fn resizing(block: *mut u8, bytes: usize, resize: impl FnOnce() -> *mut u8) -> *mut u8 {
    note_resizing(block, bytes);
    let block = resize();
    note_allocated(block);
    block
}

/// Has `free` end the life of `block`.
#[inline(always)]
pub fn release(block: *mut u8, free: impl FnOnce()) {
    note_freeing(block);
    free();
    note_freed();
}
