//! Access to memory whose bounds have been checked. This is the only module that turns a device address
//! into a pointer.
//!
//! Every access is atomic, the host's copies too, because waves and the host may race. If they race with
//! different sizes, Rust's memory model has no word for it; LLVM's gives each byte an old or a new value.

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::with_exposed_provenance_mut;
use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

use simulator_isa::semantics::Vgpr;

/// Addresses that are known to be mapped.
pub(crate) struct Span<'a> {
    addresses: Range<u64>,
    to_host: u64,
    pages: PhantomData<&'a [AtomicU8]>,
}

/// An atomic integer: valid for any bits, and for sharing between threads.
trait Shared {}
impl Shared for AtomicU8 {}
impl Shared for AtomicU32 {}
impl Shared for AtomicU64 {}

impl Span<'_> {
    /// # Safety
    ///
    /// With `to_host` added, `addresses` must stay mapped while the span lives, and be free of
    /// references other than to atomics.
    #[inline]
    pub(super) unsafe fn new(addresses: Range<u64>, to_host: u64) -> Self {
        Self { addresses, to_host, pages: PhantomData }
    }

    /// The word that its first byte starts, if that is aligned, and so in one page.
    pub(super) fn whole_word(self) -> Option<Self> {
        let Range { start, end } = self.addresses;
        (start < end && start.is_multiple_of(4))
            .then_some(Self { addresses: start..start + 4, ..self })
    }

    /// The `count` values at `address`, which must be aligned and inside the span.
    #[inline(always)]
    fn slice<T: Shared>(&self, address: u64, count: usize) -> &[T] {
        let bytes = (count * size_of::<T>()) as u64;
        assert!(self.addresses.start <= address && address + bytes <= self.addresses.end);
        assert!(address.is_multiple_of(size_of::<T>() as u64));
        // SAFETY: the range is aligned and inside the span, and `T` is an atomic integer.
        unsafe {
            std::slice::from_raw_parts(
                with_exposed_provenance_mut(address.wrapping_add(self.to_host) as usize),
                count,
            )
        }
    }

    /// The bytes from `address` as those before the first aligned 8, whole eights, and the rest.
    fn split(&self, address: u64, bytes: usize) -> (&[AtomicU8], &[AtomicU64], &[AtomicU8]) {
        let head = (address.wrapping_neg() as usize % 8).min(bytes);
        let (aligned, count, tail) =
            (address + head as u64, (bytes - head) / 8, (bytes - head) % 8);
        let middle = if count == 0 { &[] } else { self.slice(aligned, count) };
        (self.slice(address, head), middle, self.slice(aligned + 8 * count as u64, tail))
    }

    pub fn read(&self, address: u64, bytes: &mut [u8]) {
        let (head, middle, tail) = self.split(address, bytes.len());
        let (first, rest) = bytes.split_at_mut(head.len());
        let (eights, last) = rest.as_chunks_mut();
        eights.iter_mut().zip(middle).for_each(|(to, from)| *to = from.load(Acquire).to_le_bytes());
        for (to, from) in first.iter_mut().zip(head).chain(last.iter_mut().zip(tail)) {
            *to = from.load(Acquire);
        }
    }

    pub fn write(&self, address: u64, bytes: &[u8]) {
        let (head, middle, tail) = self.split(address, bytes.len());
        let (first, rest) = bytes.split_at(head.len());
        let (eights, last) = rest.as_chunks();
        middle
            .iter()
            .zip(eights)
            .for_each(|(to, from)| to.store(u64::from_le_bytes(*from), Release));
        for (to, from) in head.iter().zip(first).chain(tail.iter().zip(last)) {
            to.store(*from, Release);
        }
    }

    /// Moves its values to or from `lanes` of one, two or four registers.
    #[inline(always)]
    pub fn move_lanes<'a>(&self, vgprs: &'a [Vgpr], lanes: Range<usize>, is_store: bool) {
        #[cfg(target_arch = "x86_64")]
        if vgprs.len() <= 2 && is_x86_feature_detected!("avx2") {
            let (start, count) = (self.addresses.start, lanes.len() & !7);
            let cells = |vgpr: &'a Vgpr| &vgpr.0[lanes.start..][..count];
            // SAFETY: the host has the feature.
            unsafe {
                match vgprs {
                    [low, high] => super::avx2::move_pairs(
                        self.slice(start, count),
                        cells(low),
                        cells(high),
                        is_store,
                    ),
                    _ => super::avx2::move_words(
                        self.slice(start, count),
                        cells(&vgprs[0]),
                        is_store,
                    ),
                }
            }
            if count < lanes.len() {
                let rest = start + (4 * vgprs.len() * count) as u64;
                self.move_singly(rest, vgprs, lanes.start + count..lanes.end, is_store);
            }
            return;
        }
        self.move_singly(self.addresses.start, vgprs, lanes, is_store);
    }

    fn move_singly(&self, start: u64, vgprs: &[Vgpr], lanes: Range<usize>, is_store: bool) {
        let count = lanes.len();
        let cells = |index: usize| &vgprs[index].0[lanes.clone()];
        if let [_] = vgprs {
            for (shared, cell) in self.slice::<AtomicU32>(start, count).iter().zip(cells(0)) {
                if is_store {
                    shared.store(cell.get(), Release)
                } else {
                    cell.set(shared.load(Acquire))
                }
            }
            return;
        }
        let pairs = vgprs.len() / 2;
        for pair in 0..pairs {
            let shared =
                self.slice::<AtomicU64>(start, count * pairs)[pair..].iter().step_by(pairs);
            for (shared, (low, high)) in shared.zip(cells(2 * pair).iter().zip(cells(2 * pair + 1)))
            {
                if is_store {
                    shared.store(u64::from(high.get()) << 32 | u64::from(low.get()), Release);
                } else {
                    let value = shared.load(Acquire);
                    low.set(value as u32);
                    high.set((value >> 32) as u32);
                }
            }
        }
    }

    /// Has the host's caches fetch so many bytes from `address`, which may be anywhere.
    #[inline(always)]
    pub fn prefetch(&self, address: u64, bytes: u64) {
        #[cfg(target_arch = "x86_64")]
        for offset in (0..bytes.div_ceil(64)).map(|line| 64 * line) {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            let host = address.wrapping_add(self.to_host).wrapping_add(offset) as usize;
            // SAFETY: every x86-64 has the instruction, which never faults.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(host)) };
        }
    }

    /// Loads 1, 2, 4 or 8 bytes; an aligned word or pair of words is never torn.
    #[inline(always)]
    pub fn load(&self, address: u64, bytes: u32) -> u64 {
        match bytes {
            4 if address.is_multiple_of(4) => {
                self.slice::<AtomicU32>(address, 1)[0].load(Acquire).into()
            }
            8 if address.is_multiple_of(8) => self.slice::<AtomicU64>(address, 1)[0].load(Acquire),
            1 => self.slice::<AtomicU8>(address, 1)[0].load(Acquire).into(),
            _ => {
                let mut value = [0; 8];
                self.read(address, &mut value[..bytes as usize]);
                u64::from_le_bytes(value)
            }
        }
    }

    /// Stores the low 1, 2, 4 or 8 bytes of `value`; an aligned word or pair of words is never
    /// torn.
    #[inline(always)]
    pub fn store(&self, address: u64, bytes: u32, value: u64) {
        match bytes {
            4 if address.is_multiple_of(4) => {
                self.slice::<AtomicU32>(address, 1)[0].store(value as u32, Release)
            }
            8 if address.is_multiple_of(8) => {
                self.slice::<AtomicU64>(address, 1)[0].store(value, Release)
            }
            1 => self.slice::<AtomicU8>(address, 1)[0].store(value as u8, Release),
            _ => self.write(address, &value.to_le_bytes()[..bytes as usize]),
        }
    }

    /// Atomically replaces 4 or 8 aligned bytes, and returns their old value.
    pub fn update(&self, address: u64, bytes: u32, new: impl Fn(u64) -> u64) -> u64 {
        if bytes == 4 {
            self.slice::<AtomicU32>(address, 1)[0]
                .update(SeqCst, SeqCst, |old| new(old.into()) as u32)
                .into()
        } else {
            self.slice::<AtomicU64>(address, 1)[0].update(SeqCst, SeqCst, new)
        }
    }
}
