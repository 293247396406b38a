//! Drives the allocator against a model of the live blocks, and scans the whole heap as it goes.

extern crate std;

use super::allocator::Allocator;
use super::block::{ALIGN, Header, Home, Misuse};
use super::class::Class;
use super::platform::{Atomics, Source, Threads};
use super::slab::{Slab, nth_set_bit};
use core::alloc::Layout;
use core::cell::Cell;
use core::ptr::{self, NonNull};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU64, fence};
use fastrand::Rng;
use std::collections::BTreeMap;
use std::sync::Mutex;
use std::vec::Vec;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

std::thread_local! {
    /// The wave that this thread is playing.
    static SEED: Cell<u32> = const { Cell::new(0) };
}

/// Waves of one lane, over the host's allocator.
struct Host {
    arena_bytes: usize,
    limit: usize,
    /// The most that `obtain` gives at once.
    largest: usize,
    lock: Mutex<()>,
    lent: Mutex<BTreeMap<usize, Layout>>,
}

impl Host {
    fn heap(arena_bytes: usize, limit: usize, largest: usize) -> Allocator<Self> {
        Allocator::new(Self {
            arena_bytes,
            limit,
            largest,
            lock: Mutex::default(),
            lent: Mutex::default(),
        })
    }

    fn lend(&self, bytes: usize) -> NonNull<u8> {
        let layout = Layout::from_size_align(bytes, ALIGN).unwrap();
        // SAFETY: the heap never asks for nothing.
        let memory = NonNull::new(unsafe { std::alloc::alloc(layout) }).unwrap();
        self.lent.lock().unwrap().insert(memory.as_ptr().expose_provenance(), layout);
        memory
    }

    fn lent_bytes(&self) -> usize {
        self.lent.lock().unwrap().values().map(Layout::size).sum()
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        for (&address, &layout) in self.lent.get_mut().unwrap().iter() {
            // SAFETY: `lend` allocated it, and the heap is gone.
            unsafe { std::alloc::dealloc(ptr::with_exposed_provenance_mut(address), layout) };
        }
    }
}

impl Atomics for Host {
    fn load(word: &AtomicU64) -> u64 {
        word.load(Relaxed)
    }
    fn store(word: &AtomicU64, value: u64) {
        word.store(value, Relaxed);
    }
    fn fetch_and(word: &AtomicU64, value: u64) -> u64 {
        word.fetch_and(value, Relaxed)
    }
    fn fetch_or(word: &AtomicU64, value: u64) {
        word.fetch_or(value, Relaxed);
    }
    fn replace(word: &AtomicU64, current: u64, new: u64) -> bool {
        word.compare_exchange(current, new, Relaxed, Relaxed).is_ok()
    }
    fn acquire() {
        fence(Acquire);
    }
    fn release() {
        fence(Release);
    }
}

impl Threads for Host {
    fn seed(&self) -> u32 {
        SEED.get()
    }
    fn once_per_class(&self, _: Class, act: impl FnOnce(u32) -> [u64; 2]) -> ([u64; 2], u32) {
        (act(1), 0)
    }
    fn exclusively<R>(&self, mut act: impl FnMut() -> R) -> R {
        let _guard = self.lock.lock().unwrap();
        act()
    }
}

impl Source for Host {
    fn arena(&self) -> NonNull<[u8]> {
        NonNull::slice_from_raw_parts(
            self.lend(self.arena_bytes.min(self.limit).max(1)),
            self.arena_bytes,
        )
    }
    fn limit(&self) -> usize {
        self.limit
    }
    fn obtain(&self, bytes: usize) -> Option<NonNull<u8>> {
        (bytes <= self.largest).then(|| self.lend(bytes))
    }
    unsafe fn give_back(&self, memory: NonNull<u8>) {
        let layout =
            self.lent.lock().unwrap().remove(&memory.addr().get()).expect("memory that was lent");
        // SAFETY: `lend` allocated it.
        unsafe { std::alloc::dealloc(memory.as_ptr(), layout) };
    }
}

/// The blocks that one user of a heap holds. Each is filled with a byte of its own.
struct Model<'a> {
    heap: &'a Allocator<Host>,
    live: Vec<(NonNull<u8>, u8)>,
    random: Rng,
}

impl<'a> Model<'a> {
    fn new(heap: &'a Allocator<Host>, seed: u64) -> Self {
        Self { heap, live: Vec::new(), random: Rng::with_seed(seed) }
    }

    fn allocate(&mut self, size: usize, align: usize) -> bool {
        let Some(block) = self.heap.allocate(size, align) else { return false };
        let (capacity, fill) = (header(block).capacity(), self.random.u8(..));
        assert!(capacity >= size && block.addr().get() % align.max(ALIGN) == 0);
        // SAFETY: the block is ours.
        unsafe { block.write_bytes(fill, capacity) };
        self.live.push((block, fill));
        true
    }

    fn free_one(&mut self) {
        let (block, fill) = self.live.swap_remove(self.random.usize(..self.live.len()));
        // SAFETY: the block is ours.
        unsafe {
            let bytes = NonNull::slice_from_raw_parts(block, header(block).capacity()).as_ref();
            assert!(bytes == std::vec![fill; bytes.len()], "a live block was overwritten");
            self.heap.free(block);
        }
    }

    fn free_all(&mut self) {
        while !self.live.is_empty() {
            self.free_one();
        }
    }

    /// Allocates until the heap is exhausted, and gives the bytes that it got.
    fn fill(&mut self, size: usize) -> usize {
        (0..).take_while(|_| self.allocate(size, 1)).count() * size
    }

    /// A random step, as a random one of `waves` waves. It allocates `percent` times in 100.
    fn step(&mut self, waves: u32, percent: u8) {
        SEED.set(self.random.u32(..waves).wrapping_mul(0x9e37_79b9));
        if self.live.is_empty() || self.random.u8(..100) < percent {
            let size_bits = if self.random.u8(..50) == 0 { 19 } else { self.random.u32(3..14) };
            let align_bits = if self.random.u8(..8) == 0 { self.random.u32(..13) } else { 0 };
            let size = self.random.usize(..1 << size_bits);
            self.allocate(size, 1 << align_bits);
        } else {
            self.free_one();
        }
    }

    /// Checks that the heap's books hold exactly the model's blocks, and that nothing overlaps.
    fn scan(&self) {
        let mut taken = BTreeMap::<*const Slab, u64>::new();
        let mut spans = Vec::new();
        for &(block, _) in &self.live {
            match header(block).home() {
                Home::Slab(slab, index) => {
                    let bits = taken.entry(slab).or_default();
                    assert_eq!(*bits >> index & 1, 0, "a block was handed out twice");
                    *bits |= 1 << index;
                }
                Home::Large(large) => spans.push((large.0.addr().get(), large.bytes())),
            }
        }
        self.heap.locked(|store| {
            for (slots, reserve) in self.heap.open.iter().zip(&mut store.reserves) {
                let mut slabs: Vec<_> = slots.all::<Host>().collect();
                for _ in 0..reserve.closed.len() {
                    slabs.extend(reserve.closed.pop().inspect(|slab| reserve.closed.push(slab)));
                }
                for slab in slabs {
                    assert_eq!(
                        !slab.free_bits::<Host>(),
                        taken.remove(&ptr::from_ref(slab)).unwrap_or(0)
                    );
                    assert_eq!(store.regions.record_for(slab.memory().cast()), Some(slab.into()));
                    spans.push((slab.memory().addr().get(), slab.memory().len()));
                }
            }
            assert_eq!(store.regions.used_bytes(), spans.iter().map(|span| span.1).sum::<usize>());
        });
        assert!(taken.is_empty(), "a slab is neither open nor closed");
        spans.sort_unstable();
        assert!(spans.windows(2).all(|pair| pair[0].0 + pair[0].1 <= pair[1].0), "memory overlaps");
        assert!(self.heap.platform.lent_bytes() <= self.heap.platform.limit);
    }

    /// Frees everything, and checks that nothing has leaked.
    fn finish(mut self) {
        self.free_all();
        self.heap.locked(|store| self.heap.sweep(store));
        self.scan();
        assert_eq!(self.heap.locked(|store| store.regions.used_bytes()), 0);
    }
}

fn header<'a>(block: NonNull<u8>) -> &'a Header {
    // SAFETY: the tests pass only blocks whose memory is still the heap's.
    unsafe { Header::of(block) }
}

#[test]
fn random_use_keeps_the_books_exact() {
    for seed in 0..24 {
        let limit = [256 * KIB, 2 * MIB, usize::MAX][seed as usize % 3];
        let waves = [1, 5, 3000, 40][seed as usize % 4];
        let heap = Host::heap(MIB, limit, usize::MAX);
        let mut model = Model::new(&heap, seed);
        for percent in [80, 50, 25, 70] {
            for _ in 0..10 {
                (0..200).for_each(|_| model.step(waves, percent));
                model.scan();
            }
        }
        model.finish();
    }
}

#[test]
fn threads_that_race_with_sweeps_get_blocks_of_their_own() {
    let heap = Host::heap(512 * KIB, 512 * KIB, 0);
    std::thread::scope(|scope| {
        for seed in 0..4 {
            let heap = &heap;
            scope.spawn(move || {
                let mut model = Model::new(heap, seed);
                (0..20_000).for_each(|_| model.step(2, 48));
                model.free_all();
            });
        }
    });
    Model::new(&heap, 0).finish();
}

#[test]
fn an_exhausted_heap_serves_any_size_after_frees() {
    let heap = Host::heap(MIB, MIB, usize::MAX);
    let mut model = Model::new(&heap, 1);
    for size in [48, 1000 * KIB, 4096, 256, 10 * KIB] {
        assert!(model.fill(size) > MIB / 10 * 7, "blocks of {size} bytes");
        model.free_one();
        assert_eq!(model.fill(size), size);
        model.scan();
        model.free_all();
    }
    model.finish();
}

#[test]
fn a_hole_too_small_for_a_slab_still_serves() {
    let heap = Host::heap(MIB, MIB, 0);
    let mut model = Model::new(&heap, 2);
    model.fill(5000);
    model.fill(1000);
    model.live.truncate(100);
    model.free_one();
    assert_eq!(model.fill(1000), 4000);
}

#[test]
fn steady_use_does_not_grow_the_heap() {
    let heap = Host::heap(2 * MIB, usize::MAX, usize::MAX);
    let mut model = Model::new(&heap, 3);
    for round in 0..50_000_u32 {
        SEED.set((round % 97).wrapping_mul(0x9e37_79b9));
        assert!(model.allocate(100, 1));
        if model.live.len() > 4000 {
            model.free_one();
        }
    }
    assert_eq!(heap.platform.lent_bytes(), 2 * MIB);
}

#[test]
fn the_heap_grows_as_far_as_its_limit_and_its_source_allow() {
    for largest in [usize::MAX, MIB] {
        let heap = Host::heap(MIB, 20 * MIB, largest);
        let mut model = Model::new(&heap, 4);
        assert!(model.fill(32 * KIB) > 18 * MIB);
        model.finish();
    }
}

#[test]
fn a_huge_block_goes_back_to_the_source() {
    let heap = Host::heap(MIB, 12 * MIB, usize::MAX);
    let mut model = Model::new(&heap, 5);
    assert!(model.allocate(10 * MIB, 4096) && !model.allocate(5 * MIB, 1));
    model.scan();
    model.free_all();
    assert_eq!(heap.platform.lent_bytes(), MIB);
    assert!(model.allocate(5 * MIB, 1));
}

#[test]
fn impossible_requests_get_nothing() {
    let heap = Host::heap(MIB, usize::MAX, MIB);
    for (size, align) in
        [(usize::MAX, 1), (usize::MAX - 40, 16), (1 << 63, 1), (1 << 40, 1), (1, 1 << 63)]
    {
        assert_eq!(heap.allocate(size, align), None);
    }
    for limit in [0, 1, 64] {
        assert_eq!(Host::heap(MIB, limit, MIB).allocate(1, 1), None);
    }
}

#[test]
fn a_second_free_is_noticed() {
    let heap = Host::heap(MIB, MIB, 0);
    for size in [1, 100 * KIB] {
        let block = heap.allocate(size, 1).unwrap();
        assert_eq!(header(block).mark_freed(), Ok(()));
        // SAFETY: the block is ours.
        unsafe { heap.free(block) };
        assert_eq!(header(block).mark_freed(), Err(Misuse::FreedTwice));
    }
}

#[test]
fn a_late_claim_on_a_reused_record_is_given_back() {
    let heap = Host::heap(MIB, MIB, 0);
    let slab_of = |block| match header(block).home() {
        Home::Slab(slab, _) => slab,
        Home::Large(_) => panic!("a small block has a slab"),
    };
    let block = heap.allocate(16, 1).unwrap();
    let stale = slab_of(block);
    // SAFETY: the block is ours.
    unsafe { heap.free(block) };
    heap.locked(|store| heap.sweep(store));
    assert_eq!(stale.claim::<Host>(u64::MAX, 1, 0), 0);

    assert!(ptr::eq(slab_of(heap.allocate(4096, 1).unwrap()), stale));
    let before = stale.free_bits::<Host>();
    let won = stale.claim::<Host>(before, 1, 0);
    assert!(!stale.accept::<Host>(won.trailing_zeros(), Class::SMALLEST));
    assert_eq!(stale.free_bits::<Host>(), before);
}

#[test]
fn a_group_claims_as_many_free_blocks_as_it_has_lanes() {
    let heap = Host::heap(MIB, MIB, 0);
    let Home::Slab(slab, _) = header(heap.allocate(1, 1).unwrap()).home() else {
        panic!("no slab")
    };
    let mut random = Rng::with_seed(6);
    for _ in 0..2000 {
        (0..64).filter(|_| random.u8(..3) == 0).for_each(|index| slab.free::<Host>(index));
        let (before, lanes) = (slab.free_bits::<Host>(), random.u32(1..=64));
        let won = slab.claim::<Host>(before, lanes, random.u32(..));
        assert_eq!((won & !before, slab.free_bits::<Host>()), (0, before & !won));
        assert_eq!(won.count_ones(), lanes.min(before.count_ones()));
        let shares: Vec<_> = (0..64).filter_map(|rank| nth_set_bit(won, rank)).collect();
        assert_eq!(shares, (0..64).filter(|index| won >> index & 1 != 0).collect::<Vec<_>>());
    }
}
