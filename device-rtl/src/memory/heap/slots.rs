//! The *open* slabs of one class: those that waves can find without taking the heap's lock.
//!
//! They sit in a hash table. A wave looks at a few slots from the one that its seed picks, so it
//! tends to come back to the slab that it last freed into, and to have it to itself. The part of
//! the table that is in use starts small and doubles as it fills, so a few waves share a few slabs
//! and thousands of waves get hundreds.

use core::ptr;
use core::sync::atomic::AtomicU64;

use super::platform::Atomics;
use super::slab::{Queue, Slab};

const MAX_SLOTS: usize = 1024;

/// How many slots a wave looks at before it takes the lock.
const PROBES: usize = 4;

/// The part that any wave may read. It is written under the heap's lock.
pub struct Slots {
    /// How many times the part in use has doubled from `PROBES` slots.
    doublings: AtomicU64,
    /// Addresses of slabs, or zero.
    slots: [AtomicU64; MAX_SLOTS],
}

/// The part that only the holder of the heap's lock uses. Each slab of the class is either open or
/// in `closed`.
pub struct Reserve {
    open_count: usize,
    pub closed: Queue,
}

impl Reserve {
    pub const EMPTY: Self = Self { open_count: 0, closed: Queue::EMPTY };
}

impl Slots {
    pub const fn new() -> Self {
        Self { doublings: AtomicU64::new(0), slots: [const { AtomicU64::new(0) }; MAX_SLOTS] }
    }

    /// The open slabs that the wave with this seed should try, in order.
    pub fn candidates<A: Atomics>(&self, seed: u32) -> impl Iterator<Item = &'static Slab> {
        let width = self.width::<A>();
        (0..PROBES).filter_map(move |probe| slab_in::<A>(self.slot(width, seed, probe)))
    }

    /// Puts `slab` where the wave with this seed will find it. That may close another.
    pub fn open<A: Atomics>(&self, reserve: &mut Reserve, slab: &'static Slab, seed: u32) {
        let width = self.width::<A>();
        if 2 * reserve.open_count >= width && width < MAX_SLOTS {
            A::store(&self.doublings, A::load(&self.doublings) + 1);
        }
        let width = self.width::<A>();
        let vacant = (0..PROBES).find(|&probe| A::load(self.slot(width, seed, probe)) == 0);
        let slot = self.slot(width, seed, vacant.unwrap_or(0));
        match slab_in::<A>(slot) {
            Some(displaced) => reserve.closed.push(displaced),
            None => reserve.open_count += 1,
        }
        A::store(slot, ptr::from_ref(slab).expose_provenance() as u64);
    }

    /// Closes every open slab.
    pub fn close_all<A: Atomics>(&self, reserve: &mut Reserve) {
        for slot in self.slots.iter().take(self.width::<A>()) {
            if let Some(slab) = slab_in::<A>(slot) {
                reserve.closed.push(slab);
                A::store(slot, 0);
            }
        }
        reserve.open_count = 0;
        A::store(&self.doublings, 0);
    }

    fn width<A: Atomics>(&self) -> usize {
        PROBES << A::load(&self.doublings)
    }

    fn slot(&self, width: usize, seed: u32, probe: usize) -> &AtomicU64 {
        // The seed's low bits pick blocks within a slab, so its high bits pick the slot.
        &self.slots[(((seed >> 16) as usize + probe) & (width - 1)) % MAX_SLOTS]
    }

    #[cfg(test)]
    pub fn all<A: Atomics>(&self) -> impl Iterator<Item = &'static Slab> {
        self.slots.iter().filter_map(slab_in::<A>)
    }
}

fn slab_in<A: Atomics>(slot: &AtomicU64) -> Option<&'static Slab> {
    // SAFETY: a slot holds zero or the address of a record, and records last for ever.
    unsafe { ptr::with_exposed_provenance::<Slab>(A::load(slot) as usize).as_ref() }
}
