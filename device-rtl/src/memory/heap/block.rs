//! A block as its user has it: a pointer, with a header just before it that leads back to where it
//! came from.

use core::ptr::NonNull;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::slab::Slab;

/// The alignment of every block, and the unit of every size.
pub const ALIGN: usize = 16;

/// The room that a block's header takes.
pub const HEADER_BYTES: usize = size_of::<Header>();

/// Where a block came from.
#[derive(Clone, Copy)]
pub enum Home {
    /// The block with this index in a slab.
    Slab(&'static Slab, u32),
    /// Memory of its own.
    Large(Large),
}

/// The memory of a block that is in no slab. It begins with its own size and its heap.
#[derive(Clone, Copy)]
pub struct Large(pub NonNull<u8>);

impl Large {
    /// The room that those take. Freed memory begins with a link of this size, which so spares
    /// the header.
    pub const PREFIX_BYTES: usize = ALIGN;

    /// # Safety
    /// The caller must own `bytes` aligned bytes at `start`, more than the prefix and a header.
    pub unsafe fn new(start: NonNull<u8>, bytes: usize, heap: *const ()) -> Self {
        // SAFETY: the caller owns the memory.
        unsafe {
            start.cast().write(bytes);
            start.cast().add(1).write(heap);
        }
        Self(start)
    }

    pub fn bytes(self) -> usize {
        // SAFETY: `new` wrote it, and a `Large` is not used once its memory is freed.
        unsafe { self.0.cast().read() }
    }

    /// The allocator that it came from, which may be another image's.
    pub fn heap(self) -> *const () {
        // SAFETY: as above.
        unsafe { self.0.cast().add(1).read() }
    }
}

impl Home {
    /// The memory that the block may use for its header, its alignment and its bytes.
    fn room(self) -> NonNull<[u8]> {
        match self {
            Self::Slab(slab, index) => slab.block(index),
            Self::Large(large) => {
                // SAFETY: the memory is longer than its prefix.
                let start = unsafe { large.0.add(Large::PREFIX_BYTES) };
                NonNull::slice_from_raw_parts(start, large.bytes() - Large::PREFIX_BYTES)
            }
        }
    }

    /// Writes the header, and gives the pointer for the user.
    ///
    /// # Safety
    /// The caller must own this home, which must have `align - ALIGN` bytes to spare.
    pub unsafe fn hand_out(self, align: usize) -> NonNull<u8> {
        let (owner, index) = match self {
            Self::Slab(slab, index) => (NonNull::from(slab).cast(), index),
            Self::Large(large) => (large.0, Header::LARGE),
        };
        // SAFETY: the header and the padding fit in the room, which the caller owns.
        unsafe {
            let earliest = self.room().cast::<u8>().add(HEADER_BYTES);
            let block = earliest.add(earliest.addr().get().wrapping_neg() & (align - 1));
            block.cast().sub(1).write(Header { owner, index, mark: AtomicU32::new(Header::LIVE) });
            block
        }
    }
}

#[repr(C, align(16))]
pub struct Header {
    /// The slab, or the start of a large block's memory.
    owner: NonNull<u8>,
    /// The index in the slab, or `LARGE`.
    index: u32,
    /// `LIVE`, until a free that checks makes it `FREED`.
    mark: AtomicU32,
}

/// Why a pointer cannot be freed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misuse {
    FreedTwice,
    NotFromTheHeap,
}

impl Header {
    const LARGE: u32 = u32::MAX;
    const LIVE: u32 = u32::from_le_bytes(*b"live");
    const FREED: u32 = u32::from_le_bytes(*b"free");

    /// # Safety
    /// `block` must be from [`Home::hand_out`], and stay allocated while the result is used.
    pub unsafe fn of<'a>(block: NonNull<u8>) -> &'a Self {
        // SAFETY: `hand_out` wrote a header there.
        unsafe { block.cast::<Self>().sub(1).as_ref() }
    }

    pub fn home(&self) -> Home {
        match self.index {
            Self::LARGE => Home::Large(Large(self.owner)),
            // SAFETY: `hand_out` stored a `&'static Slab`.
            index => Home::Slab(unsafe { self.owner.cast().as_ref() }, index),
        }
    }

    /// How many bytes the user may use: at least as many as were asked for.
    pub fn capacity(&self) -> usize {
        let room = self.home().room();
        room.addr().get() + room.len() - (NonNull::from(self).addr().get() + HEADER_BYTES)
    }

    /// Marks the block as freed. The swap lets only one of several threads that free it at once
    /// succeed.
    pub fn mark_freed(&self) -> Result<(), Misuse> {
        match self.mark.swap(Self::FREED, Relaxed) {
            Self::LIVE => Ok(()),
            Self::FREED => Err(Misuse::FreedTwice),
            _ => Err(Misuse::NotFromTheHeap),
        }
    }
}
