//! The allocation policy, over any [`platform`](super::platform).
//!
//! A small block comes from the first of these that has one:
//!
//! 1. an open slab, with no lock and one atomic operation for all the lanes that want its class;
//! 2. under the lock, one of the few slabs that have been closed longest, if enough of it is free again;
//! 3. a new slab, if need be after retiring the empty ones and then growing;
//! 4. any slab with a free block;
//! 5. a hole that is too small for a slab.
//!
//! Freeing a small block only sets its bit. Nobody is told, which is why steps 2 to 4 have to look.

use core::cell::UnsafeCell;
use core::iter::from_fn;
use core::ptr::{self, NonNull};

use super::block::{ALIGN, HEADER_BYTES, Header, Home, Large};
use super::class::Class;
use super::platform::{Atomics, Source, Threads};
use super::regions::Regions;
use super::slab::{self, Slab, nth_set_bit};
use super::slots::{Reserve, Slots};

/// A slab with this many free blocks is worth claiming from, even if some lanes must then go round
/// again.
const WORTHWHILE_BLOCKS: u32 = slab::BLOCKS / 4;

/// How many closed slabs are looked at before a new one is made.
const CLOSED_TRIES: usize = 8;

pub struct Allocator<P> {
    pub(super) platform: P,
    pub(super) open: [Slots; Class::COUNT],
    store: UnsafeCell<Store>,
}

// SAFETY: `store` is reached only under the lock, and the rest is atomic.
unsafe impl<P: Sync> Sync for Allocator<P> {}

/// What the heap's lock guards.
pub(super) struct Store {
    pub regions: Regions,
    pub reserves: [Reserve; Class::COUNT],
}

/// Blocks that one lane won for its group. There may be fewer than it tried for, or none.
struct Claim {
    slab: &'static Slab,
    bits: u64,
}

impl Claim {
    /// The claim as plain words, which can be passed from lane to lane.
    fn pack(claim: Option<Self>) -> [u64; 2] {
        claim.map_or([0; 2], |claim| {
            [ptr::from_ref(claim.slab).expose_provenance() as u64, claim.bits]
        })
    }

    fn unpack([slab, bits]: [u64; 2]) -> Option<Self> {
        // SAFETY: `pack` wrote zero or the address of a record, and records last for ever.
        unsafe { ptr::with_exposed_provenance::<Slab>(slab as usize).as_ref() }
            .map(|slab| Self { slab, bits })
    }
}

impl<P: Atomics + Threads + Source> Allocator<P> {
    pub const fn new(platform: P) -> Self {
        let store = Store { regions: Regions::EMPTY, reserves: [Reserve::EMPTY; Class::COUNT] };
        Self {
            platform,
            open: [const { Slots::new() }; Class::COUNT],
            store: UnsafeCell::new(store),
        }
    }

    /// A block of `size` bytes at a multiple of `align`, which is a power of two.
    #[inline(always)]
    pub fn allocate(&self, size: usize, align: usize) -> Option<NonNull<u8>> {
        let padded = size.checked_add(align.saturating_sub(ALIGN))?;
        self.allocate_quickly(padded, align).or_else(|| self.allocate_slowly(padded, align))
    }

    /// # Safety
    /// `block` must be from `allocate`, and nothing may use it afterwards.
    pub unsafe fn free(&self, block: NonNull<u8>) {
        // SAFETY: the block is still allocated.
        match unsafe { Header::of(block) }.home() {
            Home::Slab(slab, index) => slab.free::<P>(index),
            // SAFETY: the caller is done with it.
            Home::Large(large) => unsafe { Self::free_large(large) },
        }
    }

    /// Has one lane `claim` for all that want `class`. If there was a claim, gives this lane's
    /// block, which it lacks when the claim fell short.
    #[inline(always)]
    fn share(
        &self,
        class: Class,
        claim: impl FnOnce(&Self, Class, u32) -> Option<Claim>,
    ) -> Option<Option<Home>> {
        let (claim, rank) =
            self.platform.once_per_class(class, |count| Claim::pack(claim(self, class, count)));
        let Claim { slab, bits } = Claim::unpack(claim)?;
        let index = nth_set_bit(bits, rank).filter(|&index| slab.accept::<P>(index, class));
        Some(index.map(|index| Home::Slab(slab, index)))
    }

    /// The first try. It calls nothing, and so saves no register on the stack.
    #[inline(never)]
    #[cfg_attr(
        target_arch = "amdgpu",
        unsafe(link_section = "llvm:noinline norecurse \"gcnrt-few-registers\"")
    )]
    fn allocate_quickly(&self, padded: usize, align: usize) -> Option<NonNull<u8>> {
        let home = self.share(Class::of(padded)?, Self::claim_open)??;
        // SAFETY: the home is ours, and was asked for with the padding.
        Some(unsafe { home.hand_out(align) })
    }

    /// All but the first try.
    #[inline(never)]
    #[cfg_attr(
        target_arch = "amdgpu",
        unsafe(link_section = "llvm:noinline norecurse cold \"gcnrt-few-registers\"")
    )]
    fn allocate_slowly(&self, padded: usize, align: usize) -> Option<NonNull<u8>> {
        let claim = |heap: &Self, class, count| {
            heap.claim_open(class, count).or_else(|| heap.claim_locked(class, count))
        };
        let small = Class::of(padded)
            .and_then(|class| from_fn(|| self.share(class, claim)).flatten().next());
        let home = small.or_else(|| self.large(padded).map(Home::Large))?;
        // SAFETY: as in `allocate_quickly`.
        Some(unsafe { home.hand_out(align) })
    }

    fn claim_open(&self, class: Class, count: u32) -> Option<Claim> {
        let seed = self.platform.seed();
        let (slab, seen) = self.open[class.index()]
            .candidates::<P>(seed)
            .map(|slab| (slab, slab.free_bits::<P>()))
            .find(|(_, seen)| seen.count_ones() >= count.min(WORTHWHILE_BLOCKS))?;
        Some(Claim { slab, bits: slab.claim::<P>(seen, count, seed) })
    }

    fn claim_locked(&self, class: Class, count: u32) -> Option<Claim> {
        // Waves that miss together queue for the lock together, and the first one's slab may do for
        // the others.
        self.locked(|store| {
            self.claim_open(class, count).or_else(|| {
                let slab = self.find_slab(store, class)?;
                let seed = self.platform.seed();
                self.open[class.index()].open::<P>(&mut store.reserves[class.index()], slab, seed);
                Some(Claim { slab, bits: slab.claim::<P>(slab.free_bits::<P>(), count, seed) })
            })
        })
    }

    /// A slab with a free block that is neither open nor closed.
    fn find_slab(&self, store: &mut Store, class: Class) -> Option<&'static Slab> {
        let reopen = |store: &mut Store, tries, free_blocks| {
            store.reserves[class.index()]
                .closed
                .take(tries, |slab| slab.free_bits::<P>().count_ones() >= free_blocks)
        };
        let create = |store: &mut Store| {
            let start = self.make_room(store, slab::bytes(class))?;
            // SAFETY: the memory is ours, so any slab that had this record was retired.
            Some(unsafe { Slab::create::<P>(store.regions.record_for(start)?, start, class) })
        };
        reopen(store, CLOSED_TRIES, WORTHWHILE_BLOCKS)
            .or_else(|| create(store))
            .or_else(|| reopen(store, usize::MAX, 1))
    }

    fn large(&self, size: usize) -> Option<Large> {
        let bytes = size
            .checked_add(Large::PREFIX_BYTES + HEADER_BYTES)?
            .checked_next_multiple_of(ALIGN)?;
        let start = self.locked(|store| match Class::of(size) {
            // The search for a slab has swept and tried to grow already.
            Some(_) => store.regions.take(&self.platform, bytes),
            None => self.make_room(store, bytes),
        })?;
        // SAFETY: the memory is ours.
        Some(unsafe { Large::new(start, bytes, ptr::from_ref(self).cast()) })
    }

    /// # Safety
    /// Nothing may use the block afterwards.
    #[inline(never)]
    #[cfg_attr(
        target_arch = "amdgpu",
        unsafe(link_section = "llvm:noinline norecurse cold \"gcnrt-few-registers\"")
    )]
    unsafe fn free_large(large: Large) {
        // SAFETY: an allocator outlasts its blocks, and stays where it is.
        let heap = || unsafe { &*large.heap().cast::<Self>() };
        P::exclusively_in(
            heap,
            |heap| &heap.platform,
            |heap| {
                let memory = NonNull::slice_from_raw_parts(large.0, large.bytes());
                // SAFETY: this thread has that heap's lock, and `large` took the memory from its regions.
                unsafe { (*heap.store.get()).regions.put_back(&heap.platform, memory) };
            },
        );
    }

    #[inline(never)]
    #[cfg_attr(
        target_arch = "amdgpu",
        unsafe(link_section = "llvm:noinline norecurse cold \"gcnrt-few-registers\"")
    )]
    fn make_room(&self, store: &mut Store, bytes: usize) -> Option<NonNull<u8>> {
        store.regions.take(&self.platform, bytes).or_else(|| {
            self.sweep(store);
            store.regions.take_or_grow(&self.platform, bytes)
        })
    }

    /// Closes every slab, and gives the memory of the empty ones back to the regions.
    pub(super) fn sweep(&self, store: &mut Store) {
        for (slots, reserve) in self.open.iter().zip(&mut store.reserves) {
            slots.close_all::<P>(reserve);
            for _ in 0..reserve.closed.len() {
                if let Some(slab) = reserve.closed.take(1, Slab::retire::<P>) {
                    // SAFETY: the slab's memory came from the regions, and none of its blocks is in
                    // use.
                    unsafe { store.regions.put_back(&self.platform, slab.memory()) };
                }
            }
        }
    }

    pub(super) fn locked<R: Default>(&self, mut act: impl FnMut(&mut Store) -> R) -> R {
        // SAFETY: no other thread is here, and no `act` calls `locked`.
        self.platform.exclusively(|| act(unsafe { &mut *self.store.get() }))
    }
}
