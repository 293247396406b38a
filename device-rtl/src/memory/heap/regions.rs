//! The memory behind slabs and large blocks: the arena, and further regions from the host.
//!
//! Everything here runs under the heap's lock. A region is laid out as
//!
//! ```text
//! | Region | a slab record for each 2 KiB of what follows | memory that `linked_list_allocator` hands out |
//! ```
//!
//! No slab is smaller than 2 KiB, so a slab's address picks a record that no other slab has.
//! Records must last for ever, so regions are never given back. A huge block therefore does not get
//! a region: it is asked of the host by itself, and goes back when it is freed.

use core::alloc::Layout;
use core::iter::successors;
use core::ptr::NonNull;

use linked_list_allocator::Heap as Holes;

use super::block::ALIGN;
use super::class::Class;
use super::platform::Source;
use super::slab::{self, Slab};

/// A block of this size that fits in no region is huge.
const HUGE_BYTES: usize = 4 << 20;

/// The least that the heap grows by, unless its limit is nearer.
const GROWTH_BYTES: usize = 2 * HUGE_BYTES;

const BYTES_PER_RECORD: usize = slab::bytes(Class::SMALLEST);

#[repr(align(16))]
struct Region {
    holes: Holes,
    next: Option<NonNull<Region>>,
}

impl Region {
    /// How much of a region of `bytes` cannot be handed out.
    fn overhead(bytes: usize) -> usize {
        size_of::<Self>()
            + (bytes.div_ceil(BYTES_PER_RECORD) * size_of::<Slab>()).next_multiple_of(ALIGN)
    }
}

pub struct Regions {
    /// The newest region, which is the likeliest to have room.
    first: Option<NonNull<Region>>,
    /// The bytes in regions, and in huge blocks.
    region_bytes: usize,
    huge_bytes: usize,
}

impl Regions {
    pub const EMPTY: Self = Self { first: None, region_bytes: 0, huge_bytes: 0 };

    /// `bytes`, a multiple of `ALIGN`, from a region that has room.
    pub fn take(&mut self, source: &impl Source, bytes: usize) -> Option<NonNull<u8>> {
        if self.first.is_none() {
            let arena = source.arena();
            self.add(arena.cast(), usable(arena.len().min(source.limit()), 0)?);
        }
        let layout = Layout::from_size_align(bytes, ALIGN).ok()?;
        // SAFETY: `&mut self` stands for the heap's lock.
        self.iter()
            .find_map(|mut region| unsafe { region.as_mut() }.holes.allocate_first_fit(layout).ok())
    }

    /// As [`take`](Self::take), but may ask the source for more.
    pub fn take_or_grow(&mut self, source: &impl Source, bytes: usize) -> Option<NonNull<u8>> {
        let allowance = source.limit().saturating_sub(self.region_bytes + self.huge_bytes);
        let taken = self.take(source, bytes);
        if bytes >= HUGE_BYTES {
            return taken.or_else(|| {
                let huge = (bytes <= allowance).then(|| source.obtain(bytes))??;
                self.huge_bytes += bytes;
                Some(huge)
            });
        }
        // The caller has just swept every slab. If that left little room, grow now rather than
        // sweep again soon.
        if taken.is_none() || self.free_bytes() < self.region_bytes / 8 {
            let mut growth = (self.region_bytes / 4).max(GROWTH_BYTES).min(allowance);
            while let Some(region_bytes) = usable(growth, bytes) {
                if let Some(memory) = source.obtain(region_bytes) {
                    self.add(memory, region_bytes);
                    break;
                }
                growth /= 4;
            }
        }
        taken.or_else(|| self.take(source, bytes))
    }

    /// # Safety
    /// `memory` must be what `take` or `take_or_grow` gave, and nothing may use it afterwards.
    pub unsafe fn put_back(&mut self, source: &impl Source, memory: NonNull<[u8]>) {
        let start = memory.cast();
        // SAFETY: the memory goes back where it came from, with the layout that it was taken with.
        unsafe {
            if let Some(mut region) = self.region_of(start) {
                region
                    .as_mut()
                    .holes
                    .deallocate(start, Layout::from_size_align_unchecked(memory.len(), ALIGN));
            } else {
                self.huge_bytes -= memory.len();
                source.give_back(start);
            }
        }
    }

    /// The record for a slab at `start`, if that is in a region.
    pub fn record_for(&self, start: NonNull<u8>) -> Option<NonNull<Slab>> {
        let region = self.region_of(start)?;
        // SAFETY: `overhead` left room after the `Region` for a record for each offset.
        unsafe {
            let offset = start.addr().get() - region.as_ref().holes.bottom().addr();
            Some(region.add(1).cast::<Slab>().add(offset / BYTES_PER_RECORD))
        }
    }

    fn add(&mut self, memory: NonNull<u8>, bytes: usize) {
        let overhead = Region::overhead(bytes);
        // SAFETY: the source gave this memory for good, and `usable` saw that it is longer than its
        // overhead.
        unsafe {
            let holes = Holes::new(memory.add(overhead).as_ptr(), bytes - overhead);
            memory.cast().write(Region { holes, next: self.first });
        }
        self.first = Some(memory.cast());
        self.region_bytes += bytes;
    }

    fn iter(&self) -> impl Iterator<Item = NonNull<Region>> {
        // SAFETY: regions last for ever.
        successors(self.first, |region| unsafe { region.as_ref() }.next)
    }

    fn holes(&self) -> impl Iterator<Item = &Holes> {
        // SAFETY: regions last for ever, and change only through `&mut self`.
        self.iter().map(|region| &unsafe { region.as_ref() }.holes)
    }

    fn region_of(&self, address: NonNull<u8>) -> Option<NonNull<Region>> {
        self.iter().find(|region| {
            // SAFETY: regions last for ever.
            let holes = &unsafe { region.as_ref() }.holes;
            (holes.bottom()..holes.top()).contains(&address.as_ptr())
        })
    }

    fn free_bytes(&self) -> usize {
        self.holes().map(Holes::free).sum()
    }

    /// The bytes that are handed out.
    #[cfg(test)]
    pub fn used_bytes(&self) -> usize {
        self.holes().map(Holes::used).sum::<usize>() + self.huge_bytes
    }
}

/// `bytes` rounded down to a region's size, if such a region would have room for more than
/// `needed`.
fn usable(bytes: usize, needed: usize) -> Option<usize> {
    let bytes = bytes / ALIGN * ALIGN;
    (bytes > Region::overhead(bytes) + needed).then_some(bytes)
}
