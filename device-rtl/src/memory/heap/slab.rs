//! A slab: 64 blocks of one class, with a word that has a bit set for each free one.
//!
//! Whoever clears a bit owns that block, and one atomic operation can clear a bit for every lane of
//! a wave. No lock is held around that, so a wave may be about to claim from a slab at the moment
//! that it is retired. That is safe because a [`Slab`] is only a record, kept apart from the blocks
//! and never used for anything else: the late wave finds no free bit, or finds a new slab there,
//! whose class it checks.

use core::cell::Cell;
use core::ptr::NonNull;
use core::sync::atomic::AtomicU64;

use super::class::Class;
use super::platform::Atomics;

/// The number of blocks in a slab.
pub const BLOCKS: u32 = u64::BITS;

/// The memory that a slab of this class takes.
pub const fn bytes(class: Class) -> usize {
    BLOCKS as usize * class.stride()
}

pub struct Slab {
    /// Zero while the slab is retired.
    free: AtomicU64,
    /// These two are written before any bit is free, and read by owners of blocks and under the
    /// heap's lock.
    start: Cell<NonNull<u8>>,
    class: Cell<Class>,
    /// The link of a [`Queue`], used under the heap's lock.
    next: Cell<Option<&'static Slab>>,
}

impl Slab {
    /// Makes a slab with every block free.
    ///
    /// # Safety
    /// `record` must be unused or retired, and never be anything but a `Slab`. The caller must hold
    /// the heap's lock and own the [`bytes`] at `start`.
    pub unsafe fn create<A: Atomics>(
        record: NonNull<Self>,
        start: NonNull<u8>,
        class: Class,
    ) -> &'static Self {
        let record = record.as_ptr();
        // SAFETY: late waves read nothing of a retired record but `free`, which is written
        // atomically.
        let slab = unsafe {
            (&raw mut (*record).start).write(Cell::new(start));
            (&raw mut (*record).class).write(Cell::new(class));
            (&raw mut (*record).next).write(Cell::new(None));
            A::store(&(*record).free, 0);
            &*record
        };
        // Pairs with the fence in `accept`: whoever wins a bit sees the fields. And a wave that
        // learns of this record before the bits are free finds the zero, not what the memory held
        // before.
        A::release();
        A::store(&slab.free, u64::MAX);
        slab
    }

    pub fn free_bits<A: Atomics>(&self) -> u64 {
        A::load(&self.free)
    }

    /// Tries for `count` of the blocks that were `seen` free, and gives the bits that it won.
    ///
    /// The search starts at a bit that `seed` picks, so that waves which share a slab rarely try
    /// for the same ones.
    pub fn claim<A: Atomics>(&self, seen: u64, count: u32, seed: u32) -> u64 {
        let turned = seen.rotate_right(seed);
        let last = nth_set_bit(turned, count - 1).unwrap_or(BLOCKS - 1);
        let wanted = (turned & (u64::MAX >> (BLOCKS - 1 - last))).rotate_left(seed);
        A::fetch_and(&self.free, !wanted) & wanted
    }

    /// Takes over a block that was claimed, or frees it again if the record now describes another
    /// class.
    pub fn accept<A: Atomics>(&self, index: u32, class: Class) -> bool {
        // Pairs with the fence in `free`: the last owner's accesses to the block are over.
        A::acquire();
        let suits = self.class.get() == class;
        if !suits {
            self.free::<A>(index);
        }
        suits
    }

    pub fn free<A: Atomics>(&self, index: u32) {
        // Keeps a late write of ours from landing on the next owner's data.
        A::release();
        A::fetch_or(&self.free, 1 << index);
    }

    /// Takes every block for good, if all are free. The memory is then the caller's.
    pub fn retire<A: Atomics>(&self) -> bool {
        let retired = A::replace(&self.free, u64::MAX, 0);
        if retired {
            // Pairs with the fence in `free`, as in `accept`.
            A::acquire();
        }
        retired
    }

    /// The memory of all the blocks.
    pub fn memory(&self) -> NonNull<[u8]> {
        NonNull::slice_from_raw_parts(self.start.get(), bytes(self.class.get()))
    }

    /// The memory of one block, header included.
    pub fn block(&self, index: u32) -> NonNull<[u8]> {
        let stride = self.class.get().stride();
        // SAFETY: an index is a bit's position, so it is below `BLOCKS`.
        let start = unsafe { self.start.get().add((index * stride as u32) as usize) };
        NonNull::slice_from_raw_parts(start, stride)
    }
}

/// The position of the set bit that has `rank` set bits below it.
///
/// A binary search takes every lane the same few steps, where clearing bits one by one would take
/// the wave 64.
pub fn nth_set_bit(bits: u64, mut rank: u32) -> Option<u32> {
    if rank >= bits.count_ones() {
        return None;
    }
    let mut position = 0;
    for width in [32, 16, 8, 4, 2, 1] {
        let below = ((bits >> position) as u32 & (u32::MAX >> (32 - width))).count_ones();
        if rank >= below {
            rank -= below;
            position += width;
        }
    }
    Some(position)
}

/// Slabs, first in and first out.
pub struct Queue {
    ends: Option<(&'static Slab, &'static Slab)>,
    len: usize,
}

impl Queue {
    pub const EMPTY: Self = Self { ends: None, len: 0 };

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, slab: &'static Slab) {
        slab.next.set(None);
        let first = self.ends.map_or(slab, |(first, last)| {
            last.next.set(Some(slab));
            first
        });
        self.ends = Some((first, slab));
        self.len += 1;
    }

    pub fn pop(&mut self) -> Option<&'static Slab> {
        let (first, last) = self.ends?;
        self.ends = first.next.get().map(|second| (second, last));
        self.len -= 1;
        Some(first)
    }

    /// Takes out the first slab that is `wanted` among the next `tries`, and moves those before it
    /// to the back.
    pub fn take(
        &mut self,
        tries: usize,
        mut wanted: impl FnMut(&Slab) -> bool,
    ) -> Option<&'static Slab> {
        for _ in 0..tries.min(self.len) {
            let slab = self.pop()?;
            if wanted(slab) {
                return Some(slab);
            }
            self.push(slab);
        }
        None
    }
}
