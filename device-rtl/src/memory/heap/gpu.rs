//! The image's one heap: the allocator, on waves, over a static arena and the host's memory.

use super::allocator::Allocator;
use super::block::{ALIGN, Header, Misuse};
use super::class::Class;
use super::platform::{Atomics, Source, Threads};
use crate::arch::note::{self, Owner};
use crate::arch::{grid, memory, sync, wave};
use crate::report::{self, Part};
use crate::wave_lock::{self, WaveLock};
use crate::{debug, errata, hostcall};
use core::ptr::{self, NonNull};
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};

const ARENA_BYTES: usize = 8 << 20;

#[repr(align(16))]
struct Arena(#[expect(dead_code, reason = "it is reached by pointer")] [u8; ARENA_BYTES]);

static mut ARENA: Arena = Arena([0; ARENA_BYTES]);

static HEAP: Allocator<Gpu> = Allocator::new(Gpu { lock: WaveLock::new() });

/// A block of `size` bytes at a multiple of `align`, which is a power of two; or null.
#[inline(always)]
pub fn allocate(size: usize, align: usize) -> *mut u8 {
    note::allocation(size, Owner::Program, || {
        HEAP.allocate(size, align).map_or(ptr::null_mut(), NonNull::as_ptr)
    })
}

/// An array of zeros in the block that `allocate` gives for its size; or null.
pub fn zeroed(count: usize, size: usize, allocate: impl FnOnce(usize) -> *mut u8) -> *mut u8 {
    // A size that overflows is one that no allocator can give.
    let bytes = count.saturating_mul(size);
    let block = allocate(bytes);
    if !block.is_null() {
        // SAFETY: the block has that size.
        unsafe { block.write_bytes(0, bytes) };
    }
    block
}

/// Frees a block; null is ignored.
///
/// # Safety
///
/// `block` must be from this heap, and nothing may use it afterwards.
pub unsafe fn free(block: *mut u8) {
    let Some(block) = NonNull::new(block) else { return };
    // SAFETY: the block is from this heap, and the caller is done with it.
    note::release(block.as_ptr(), || unsafe {
        if debug::assertions()
            && let Err(misuse) = Header::of(block).mark_freed()
        {
            report(misuse, block);
        }
        HEAP.free(block);
    });
}

/// Changes a block's size, perhaps by moving it. If the result is null, the block is as it was.
///
/// # Safety
///
/// `block` must be null or from this heap, and only the result may be used afterwards.
pub unsafe fn reallocate(block: *mut u8, size: usize) -> *mut u8 {
    let Some(old) = NonNull::new(block) else { return allocate(size, ALIGN) };
    // SAFETY: passed on from the caller.
    note::resizing(block, size, || unsafe { resize(old, size) })
}

/// # Safety
///
/// As for [`reallocate`].
#[inline(always)]
unsafe fn resize(old: NonNull<u8>, size: usize) -> *mut u8 {
    let block = old.as_ptr();
    // SAFETY: the block is from this heap.
    let capacity = unsafe { Header::of(old) }.capacity();
    if (capacity / 2..=capacity).contains(&size) {
        return block;
    }
    let moved = allocate(size, ALIGN);
    if moved.is_null() {
        // Shrinking need not fail.
        return if size <= capacity { block } else { moved };
    }
    // SAFETY: both blocks hold that many bytes, and the old one is not used again.
    unsafe {
        moved.copy_from_nonoverlapping(block, size.min(capacity));
        free(block);
    }
    moved
}

#[cold]
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse \"gcnrt-few-registers\"")]
fn report(misuse: Misuse, block: NonNull<u8>) -> ! {
    let (before, after) = match misuse {
        Misuse::FreedTwice => ("double free of the block at 0x", ""),
        Misuse::NotFromTheHeap => ("free of 0x", ", which is not a block of the heap"),
    };
    report::fatal(&[Part::Text(before), Part::Hex(block.addr().get() as u64), Part::Text(after)])
}

struct Gpu {
    lock: WaveLock,
}

impl Atomics for Gpu {
    fn load(word: &AtomicU64) -> u64 {
        // SAFETY: the allocator's words are in the image or in a region, so in this device's
        // memory.
        unsafe { memory::device_load(word) }
    }

    fn store(word: &AtomicU64, value: u64) {
        word.store(value, Relaxed);
    }

    fn fetch_and(word: &AtomicU64, value: u64) -> u64 {
        // SAFETY: as for `load`.
        unsafe { memory::device_fetch_and(word, value) }
    }

    fn fetch_or(word: &AtomicU64, value: u64) {
        // SAFETY: as for `load`.
        unsafe { memory::device_fetch_or(word, value) };
    }

    fn replace(word: &AtomicU64, current: u64, new: u64) -> bool {
        word.compare_exchange(current, new, Relaxed, Relaxed).is_ok()
    }

    fn acquire() {
        sync::acquire_device();
    }

    fn release() {
        sync::release_device();
    }
}

impl Threads for Gpu {
    fn seed(&self) -> u32 {
        let wave =
            grid::workgroup() * grid::MAX_WAVES as u32 + wave::first(grid::thread()) / wave::size();
        // Multiplying by 2^32 over the golden ratio spreads a run of numbers evenly.
        wave.wrapping_mul(0x9e37_79b9)
    }

    fn once_per_class(&self, class: Class, act: impl FnOnce(u32) -> [u64; 2]) -> ([u64; 2], u32) {
        errata::keep_generic_mode();
        // A lane's group is the lanes that agree with it on every bit of the class.
        let group = (0..Class::COUNT.ilog2()).fold(wave::active(), |group, bit| {
            let is_set = class.index() >> bit & 1 != 0;
            let lanes = wave::ballot(is_set);
            group & if is_set { lanes } else { !lanes }
        });
        let rank = wave::rank(group);
        let result = if rank == 0 { act(group.count_ones()) } else { [0; 2] };
        let from_leader = |half: u64| u64::from(wave::shuffle(half as u32, group.trailing_zeros()));
        (result.map(|word| from_leader(word >> 32) << 32 | from_leader(word)), rank)
    }

    fn exclusively<R: Default>(&self, act: impl FnMut() -> R) -> R {
        self.lock.hold_alone(act)
    }

    /// Finds it in the lane's own turn, where its address takes only scalar registers.
    #[inline(always)]
    fn exclusively_in<'a, T: 'a>(
        find: impl Fn() -> &'a T,
        platform: impl Fn(&T) -> &Self,
        act: impl Fn(&T),
    ) {
        wave_lock::in_turn(|| {
            let address = wave::first_u64(ptr::from_ref(find()).expose_provenance() as u64);
            // SAFETY: only this lane is active, so the address is its own.
            let owner = unsafe { &*ptr::with_exposed_provenance(address as usize) };
            platform(owner).lock.hold(|| act(owner));
        });
    }
}

impl Source for Gpu {
    fn arena(&self) -> NonNull<[u8]> {
        // SAFETY: a static's address is not null.
        NonNull::slice_from_raw_parts(
            unsafe { NonNull::new_unchecked(&raw mut ARENA) }.cast(),
            ARENA_BYTES,
        )
    }

    fn limit(&self) -> usize {
        memory::HEAP_LIMIT
    }

    fn obtain(&self, bytes: usize) -> Option<NonNull<u8>> {
        hostcall::allocate(bytes)
    }

    unsafe fn give_back(&self, memory: NonNull<u8>) {
        // SAFETY: the caller is done with it.
        unsafe { hostcall::free(memory) };
    }
}
