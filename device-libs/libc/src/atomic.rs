//! Atomic operations on objects of any size.
//!
//! **Contract.** A compiler calls these where it does not know that one instruction will do. Any
//! lanes may call, each with an object of its own or the same one. An aligned object of 1, 2, 4 or 8
//! bytes is worked on by the hardware, so these mix with inline atomics. Any other is guarded by a
//! lock that its address picks, which excludes this image's threads but not the host.

use core::slice;
use core::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};
use device_rtl::arch::{sync, wave};
use device_rtl::wave_lock::WaveLock;

/// C's `memory_order_relaxed`. Every other order is taken as `seq_cst`.
pub const RELAXED: i32 = 0;

static LOCKS: [WaveLock; 64] = [const { WaveLock::new() }; 64];

/// What to do to an object. Each pointer that is not null is to as many bytes as the object has.
#[derive(Clone, Copy)]
pub struct Access {
    /// Gets the old value.
    pub old: *mut u8,
    /// The value to store.
    pub new: *const u8,
    /// Whether to store only if the object equals what `old` holds.
    pub compare: bool,
}

/// Whether an object of `size` bytes at `address` needs no lock.
pub fn is_lock_free(size: usize, address: usize) -> bool {
    matches!(size, 1 | 2 | 4 | 8) && address & (size - 1) == 0
}

/// Does `access` in one step, and says whether its comparison held.
///
/// # Safety
///
/// The object and the access's pointers must have `size` bytes.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse")]
pub unsafe fn apply(object: *mut u8, size: usize, access: Access, order: i32) -> bool {
    macro_rules! by_hardware {
        ($atomic:ty, $word:ty) => {{
            let (old, new) = (access.old.cast::<$word>(), access.new.cast::<$word>());
            let atomic = <$atomic>::from_ptr(object.cast());
            let found = match (access.compare, new.is_null()) {
                (true, _) => {
                    let (expected, new) = (old.read_unaligned(), new.read_unaligned());
                    atomic.compare_exchange(expected, new, Relaxed, Relaxed)
                }
                (false, true) => Ok(atomic.load(Relaxed)),
                (false, false) => Ok(atomic.swap(new.read_unaligned(), Relaxed)),
            };
            if !old.is_null() {
                old.write_unaligned(found.unwrap_or_else(|value| value));
            }
            found.is_ok()
        }};
    }
    let fence = || {
        if order != RELAXED {
            sync::flush_device();
        }
    };
    fence();
    // SAFETY: the caller vouches for the sizes, and the hardware only gets aligned objects.
    let held = unsafe {
        match size {
            _ if !is_lock_free(size, object.addr()) => {
                locked(object, || by_bytes(object, size, access))
            }
            1 => by_hardware!(AtomicU8, u8),
            2 => by_hardware!(AtomicU16, u16),
            4 => by_hardware!(AtomicU32, u32),
            _ => by_hardware!(AtomicU64, u64),
        }
    };
    fence();
    held
}

/// Replaces an integer by `change` of it, and gives the old value.
///
/// # Safety
///
/// `object` must be valid. It need not be aligned.
#[inline(always)]
pub unsafe fn modify<T: Copy + Default>(object: *mut T, order: i32, change: impl Fn(T) -> T) -> T {
    let mut old = T::default();
    // The first guess is mostly wrong, and so loads the value.
    loop {
        let new = change(old);
        let access =
            Access { old: (&raw mut old).cast(), new: (&raw const new).cast(), compare: true };
        // SAFETY: all three are of one type.
        if unsafe { apply(object.cast(), size_of::<T>(), access, order) } {
            return old;
        }
    }
}

/// # Safety
///
/// As for [`apply`], and nobody else may be at the object.
unsafe fn by_bytes(object: *mut u8, size: usize, Access { old, new, compare }: Access) -> bool {
    // SAFETY: the caller vouches for the sizes.
    unsafe {
        let holds = !compare
            || slice::from_raw_parts(object, size).iter().eq(slice::from_raw_parts(old, size));
        // Byte by byte, since `old` and `new` may be the same.
        for index in 0..size {
            let byte = object.add(index).read();
            if holds && !new.is_null() {
                object.add(index).write(new.add(index).read());
            }
            if !old.is_null() {
                old.add(index).write(byte);
            }
        }
        holds
    }
}

/// Runs `act` in each active lane in turn, with the lock of that lane's object held.
///
/// The lanes that need one lock take it together, so a wave never holds two, or waits for itself.
#[inline(always)]
fn locked(object: *mut u8, act: impl Fn() -> bool) -> bool {
    // Neighbours share a lock, so that a wave that runs along an array needs few.
    let own = (object.addr() >> 10) as u32 % LOCKS.len() as u32;
    let (mut result, mut waiting) = (false, wave::active());
    // All lanes go round both loops together; see `WaveLock::hold_alone`.
    while waiting != 0 {
        let next = wave::read(own, waiting.trailing_zeros());
        let mut turns = wave::ballot(own == next);
        waiting &= !turns;
        LOCKS[next as usize % LOCKS.len()].hold(|| {
            while turns != 0 {
                if wave::lane() == turns.trailing_zeros() {
                    result = act();
                }
                sync::wave_barrier();
                turns &= turns - 1;
            }
        });
    }
    result
}
