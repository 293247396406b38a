//! What the allocator needs from the machine under it: a GPU, or the host in tests.

use super::class::Class;
use core::ptr::NonNull;
use core::sync::atomic::AtomicU64;

/// Atomic operations and fences that span the device. The operations are relaxed: only the fences
/// order.
pub trait Atomics {
    fn load(word: &AtomicU64) -> u64;
    fn store(word: &AtomicU64, value: u64);
    fn fetch_and(word: &AtomicU64, value: u64) -> u64;
    fn fetch_or(word: &AtomicU64, value: u64);
    /// Stores `new` if the word holds `current`, and says whether it did.
    fn replace(word: &AtomicU64, current: u64, new: u64) -> bool;
    fn acquire();
    fn release();
}

/// How threads run beside one another.
pub trait Threads {
    /// A well-mixed number that stays the same for a wave and differs between waves.
    fn seed(&self) -> u32;

    /// Groups the wave's active lanes by `class`, and runs `act` in one lane of each group, with
    /// the size of the group. Every lane gets its group's result and its own rank in the group.
    fn once_per_class(&self, class: Class, act: impl FnOnce(u32) -> [u64; 2]) -> ([u64; 2], u32);

    /// Runs `act` while no other thread is in this function, and after all that they did in it.
    fn exclusively<R: Default>(&self, act: impl FnMut() -> R) -> R;

    /// The same under the lock of the platform in what `find` gives, which may differ between threads.
    fn exclusively_in<'a, T: 'a>(
        find: impl Fn() -> &'a T,
        platform: impl Fn(&T) -> &Self,
        act: impl Fn(&T),
    ) {
        platform(find()).exclusively(|| act(find()));
    }
}

/// Where memory comes from. All of it is aligned to [`ALIGN`](super::block::ALIGN).
pub trait Source {
    /// The memory that the heap starts with. It is asked for once.
    fn arena(&self) -> NonNull<[u8]>;

    /// The most bytes that the heap may hold at once, the arena included.
    fn limit(&self) -> usize;

    /// More memory, if there is any.
    fn obtain(&self, bytes: usize) -> Option<NonNull<u8>>;

    /// Gives back what [`obtain`](Self::obtain) gave.
    ///
    /// # Safety
    /// Nothing may use the memory afterwards.
    unsafe fn give_back(&self, memory: NonNull<u8>);
}
