//! What outlasts a launch: which bytes of device memory have been given a value, and the heap.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock};

use simulator_machine::{Allocation, AllocationKind, HostListener, Memory, Site};

use crate::Diagnosis;
use crate::blocks::Heap;
use crate::poison::Origin;

/// The words of bits that are allocated together, when one of their bytes is first written.
const CHUNK: usize = 1024;

/// What is known of a [`Memory`] from one launch to the next.
#[derive(Debug, Default)]
pub(crate) struct Records {
    /// That of each allocation of device memory, by its address.
    all: RwLock<BTreeMap<u64, Arc<Record>>>,
    /// The end of every allocation, by its address.
    ends: Mutex<BTreeMap<u64, u64>>,
    heap: Mutex<Heap>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Records {
    /// Those of `memory`, which are kept from the first call on.
    pub fn of(memory: &Memory) -> Option<&Self> {
        memory.listener()
    }

    /// The same, unless the host can write `memory` unseen.
    pub fn of_values(memory: &Memory) -> Option<&Self> {
        Self::of(memory).filter(|_| !memory.xnack())
    }

    pub fn heap(&self) -> MutexGuard<'_, Heap> {
        lock(&self.heap)
    }

    /// The record of `address`, if it has one, and the addresses for which the answer is the same.
    pub fn find(&self, address: u64) -> (Range<u64>, Option<Arc<Record>>) {
        let all = self.all.read().unwrap_or_else(PoisonError::into_inner);
        match all.range(..=address).next_back().map(|it| it.1) {
            Some(record) if address < record.end => (record.addresses(), Some(record.clone())),
            before => {
                let end = all.range(address..).map(|after| *after.0).find(|&start| start > address);
                (before.map_or(0, |before| before.end)..end.unwrap_or(u64::MAX), None)
            }
        }
    }

    /// The records of `addresses`, each with its part of them.
    pub fn among(
        &self,
        mut addresses: Range<u64>,
    ) -> impl Iterator<Item = (Arc<Record>, Range<u64>)> {
        let parts = std::iter::from_fn(move || {
            let (alike, record) = (!addresses.is_empty()).then(|| self.find(addresses.start))?;
            let part = addresses.start..alike.end.min(addresses.end);
            addresses.start = part.end;
            Some(record.map(|record| (record, part)))
        });
        parts.flatten()
    }

    /// The runs of bytes among `addresses` that have no value.
    pub fn unwritten(&self, addresses: Range<u64>) -> Vec<Range<u64>> {
        let mut runs = Vec::<Range<u64>>::new();
        for (record, part) in self.among(addresses) {
            for (start, bytes) in pieces(part) {
                let mut unset = record.values.unset(start, bytes);
                while unset != 0 {
                    let first = unset.trailing_zeros();
                    let past = first + (unset >> first).trailing_ones();
                    let run = start + u64::from(first)..start + u64::from(past);
                    match runs.last_mut() {
                        Some(last) if last.end == run.start => last.end = run.end,
                        _ => runs.push(run),
                    }
                    unset &= u64::MAX.unbounded_shl(past);
                }
            }
        }
        runs
    }
}

impl HostListener for Records {
    fn allocated(&self, allocation: &Allocation) {
        lock(&self.ends).insert(allocation.address, allocation.end());
        if allocation.kind == AllocationKind::Device {
            let mut all = self.all.write().unwrap_or_else(PoisonError::into_inner);
            all.insert(allocation.address, Arc::new(Record::new(allocation)));
        }
    }

    fn freeing(&self, address: u64) {
        self.all.write().unwrap_or_else(PoisonError::into_inner).remove(&address);
        let end = lock(&self.ends).remove(&address);
        end.inspect(|&end| self.heap().release(address..end));
    }

    fn written(&self, address: u64, bytes: u64) {
        if let Some(record) = self.find(address).1 {
            record.is_from_host.store(true, Relaxed);
            record.fill(address..address.saturating_add(bytes).min(record.end));
        }
    }
}

/// What is known of one allocation.
#[derive(Debug)]
pub(crate) struct Record {
    end: u64,
    /// The bytes that have a value.
    pub values: Bits,
    /// Those that hold something that was computed from bytes without one.
    spoilt: OnceLock<Bits>,
    taint: Mutex<Taint>,
    /// The host has copied something into it.
    is_from_host: AtomicBool,
}

/// How bytes of an allocation came to be spoilt.
#[derive(Debug, Default)]
pub(crate) struct Taint {
    pub load: Option<Origin>,
    /// What to report if they turn out to be a result.
    pub verdict: Option<(Diagnosis, Site)>,
}

impl Record {
    fn new(allocation: &Allocation) -> Self {
        let (values, end) = (Bits::new(allocation.address..allocation.end()), allocation.end());
        // An atomic update of one of the last bytes compares their whole word.
        values.mark_all(end..end.next_multiple_of(4), true);
        let (spoilt, taint, is_from_host) = Default::default();
        Self { end, values, spoilt, taint, is_from_host }
    }

    pub fn addresses(&self) -> Range<u64> {
        self.values.start..self.end
    }

    pub fn is_from_host(&self) -> bool {
        self.is_from_host.load(Relaxed)
    }

    pub fn taint(&self) -> MutexGuard<'_, Taint> {
        lock(&self.taint)
    }

    /// Records that these bytes have a value.
    #[inline]
    pub fn fill(&self, addresses: Range<u64>) {
        self.values.mark_all(addresses.clone(), true);
        self.mark_spoilt(addresses, false);
    }

    #[inline]
    pub fn mark_spoilt(&self, addresses: Range<u64>, is_spoilt: bool) {
        if is_spoilt || self.spoilt.get().is_some() {
            self.spoilt.get_or_init(|| Bits::new(self.addresses())).mark_all(addresses, is_spoilt);
        }
    }

    #[inline]
    pub fn has_values(&self, addresses: Range<u64>) -> bool {
        pieces(addresses).all(|(start, bytes)| self.values.unset(start, bytes) == 0)
    }

    pub fn is_spoilt(&self, addresses: Range<u64>) -> bool {
        let has_any = |bits: &Bits| {
            pieces(addresses).any(|(start, bytes)| bits.unset(start, bytes).count_ones() < bytes)
        };
        self.spoilt.get().is_some_and(has_any)
    }
}

/// The start and the size of each part of at most 64 bytes.
#[inline]
fn pieces(addresses: Range<u64>) -> impl Iterator<Item = (u64, u32)> {
    addresses.clone().step_by(64).map(move |start| (start, (addresses.end - start).min(64) as u32))
}

/// A bit for each byte.
#[derive(Debug)]
pub(crate) struct Bits {
    start: u64,
    chunks: Vec<OnceLock<Box<[AtomicU64]>>>,
}

impl Bits {
    fn new(addresses: Range<u64>) -> Self {
        let chunks = (0..(addresses.end - addresses.start).div_ceil(64 * CHUNK as u64))
            .map(|_| OnceLock::new());
        Self { start: addresses.start, chunks: chunks.collect() }
    }

    /// The words that hold the bits of 1 to 64 bytes: the index of each, its mask, and the place of
    /// the first byte.
    #[inline]
    fn words(&self, address: u64, bytes: u32) -> impl Iterator<Item = (usize, u64, u32)> {
        let (index, shift) = ((address - self.start) as usize / 64, (address % 64) as u32);
        let mask = u128::from(u64::MAX >> (64 - bytes)) << shift;
        let words = [(index, mask as u64, shift), (index + 1, (mask >> 64) as u64, shift)];
        words.into_iter().filter(|word| word.1 != 0)
    }

    /// A bit for each of 1 to 64 bytes whose own is clear.
    #[inline]
    pub fn unset(&self, address: u64, bytes: u32) -> u64 {
        self.words(address, bytes).fold(0, |unset, (index, mask, shift)| {
            let chunk = self.chunks.get(index / CHUNK).and_then(OnceLock::get);
            let set = chunk.map_or(0, |chunk| chunk[index % CHUNK].load(Relaxed));
            unset | (mask & !set).rotate_right(shift)
        })
    }

    /// Sets the bits of 1 to 64 bytes, but clears those that are in `unset`.
    #[inline]
    pub fn mark(&self, address: u64, bytes: u32, unset: u64) {
        for (index, mask, shift) in self.words(address, bytes) {
            let Some(chunk) = self.chunks.get(index / CHUNK) else { return };
            let chunk = chunk.get_or_init(|| (0..CHUNK).map(|_| AtomicU64::new(0)).collect());
            let (word, set) = (&chunk[index % CHUNK], mask & !unset.rotate_left(shift));
            if word.load(Relaxed) & mask != set {
                word.update(Relaxed, Relaxed, |old| old & !mask | set);
            }
        }
    }

    /// Sets or clears the bits of any number of bytes.
    #[inline]
    fn mark_all(&self, addresses: Range<u64>, set: bool) {
        pieces(addresses)
            .for_each(|(start, bytes)| self.mark(start, bytes, if set { 0 } else { u64::MAX }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unwritten_runs_end_at_what_the_host_wrote() {
        let memory = Memory::discrete();
        crate::watch(&memory);
        let start = memory.allocate_device(1000).unwrap();
        memory.write(start + 100, &[0; 70]).unwrap();
        let runs = crate::unwritten(&memory, start + 3..start + 1001);
        assert_eq!(runs, [start + 3..start + 100, start + 170..start + 1000]);
        assert_eq!(crate::unwritten(&memory, 0..u64::MAX).len(), 2);
    }

    #[test]
    fn bytes_are_told_apart_across_words_and_chunks() {
        let record = Bits::new(4096..1 << 20);
        for edge in [4096 + 64, 4096 + 64 * CHUNK as u64] {
            assert_eq!(record.unset(edge - 2, 4), 0b1111);
            record.mark_all(edge - 1..edge + 129, true);
            assert_eq!((record.unset(edge - 2, 4), record.unset(edge + 127, 4)), (0b0001, 0b1100));
            record.mark(edge - 2, 4, 0b0110);
            assert_eq!(record.unset(edge - 3, 6), 0b001101);
        }
    }
}
