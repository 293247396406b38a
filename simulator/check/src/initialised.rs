//! Which bytes of device memory have been given a value.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use simulator_machine::{Allocation, AllocationKind, HostListener, Memory};

/// The words of bits that are allocated together, when one of their bytes is first written.
const CHUNK: usize = 1024;

/// The end and the record of each allocation of device memory, by its address.
#[derive(Debug, Default)]
pub(crate) struct Records(RwLock<BTreeMap<u64, (u64, Arc<Initialised>)>>);

impl Records {
    /// Those of `memory`, which are kept from the first call on, unless the host can write it unseen.
    pub fn of(memory: &Memory) -> Option<&Self> {
        if memory.xnack() { None } else { memory.listener() }
    }

    /// The record of `address`, if it has one, and the addresses for which the answer is the same.
    pub fn find(&self, address: u64) -> (Range<u64>, Option<Arc<Initialised>>) {
        let all = self.0.read().unwrap_or_else(PoisonError::into_inner);
        match all.range(..=address).next_back() {
            Some((&start, (end, record))) if address < *end => (start..*end, Some(record.clone())),
            before => {
                let end = all.range(address..).map(|after| *after.0).find(|&start| start > address);
                (before.map_or(0, |(_, (end, _))| *end)..end.unwrap_or(u64::MAX), None)
            }
        }
    }

    /// The runs of bytes among `addresses` that have no value.
    pub fn unwritten(&self, addresses: Range<u64>) -> Vec<Range<u64>> {
        let (mut runs, mut address) = (Vec::<Range<u64>>::new(), addresses.start);
        while address < addresses.end {
            let (alike, record) = self.find(address);
            let end = alike.end.min(addresses.end);
            for (record, start) in
                record.iter().flat_map(|it| std::iter::repeat(it).zip((address..end).step_by(64)))
            {
                let mut unset = record.unset(start, (end - start).min(64) as u32);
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
            address = end;
        }
        runs
    }
}

impl HostListener for Records {
    fn allocated(&self, allocation: &Allocation) {
        if allocation.kind == AllocationKind::Device {
            let record = Arc::new(Initialised::new(allocation.address, allocation.bytes));
            let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
            all.insert(allocation.address, (allocation.end(), record));
        }
    }

    fn freeing(&self, address: u64) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).remove(&address);
    }

    fn written(&self, address: u64, bytes: u64) {
        self.find(address).1.inspect(|record| record.mark_all(address, bytes));
    }
}

/// A bit for each byte.
#[derive(Debug)]
pub(crate) struct Initialised {
    start: u64,
    chunks: Vec<OnceLock<Box<[AtomicU64]>>>,
}

impl Initialised {
    fn new(start: u64, bytes: u64) -> Self {
        let chunks = (0..bytes.div_ceil(64 * CHUNK as u64)).map(|_| OnceLock::new());
        let record = Self { start, chunks: chunks.collect() };
        // An atomic update of one of the last bytes compares their whole word.
        record.mark_all(start + bytes, bytes.next_multiple_of(4) - bytes);
        record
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

    /// A bit for each of 1 to 64 bytes that has no value.
    #[inline]
    pub fn unset(&self, address: u64, bytes: u32) -> u64 {
        self.words(address, bytes).fold(0, |unset, (index, mask, shift)| {
            let chunk = self.chunks.get(index / CHUNK).and_then(OnceLock::get);
            let set = chunk.map_or(0, |chunk| chunk[index % CHUNK].load(Relaxed));
            unset | (mask & !set).rotate_right(shift)
        })
    }

    /// Records that 1 to 64 bytes have a value, but for those with a bit in `unset`.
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

    /// Records that any number of bytes have a value.
    fn mark_all(&self, address: u64, bytes: u64) {
        for offset in (0..bytes).step_by(64) {
            self.mark(address + offset, (bytes - offset).min(64) as u32, 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_are_told_apart_across_words_and_chunks() {
        let record = Initialised::new(4096, 1 << 20);
        for edge in [4096 + 64, 4096 + 64 * CHUNK as u64] {
            assert_eq!(record.unset(edge - 2, 4), 0b1111);
            record.mark_all(edge - 1, 130);
            assert_eq!((record.unset(edge - 2, 4), record.unset(edge + 127, 4)), (0b0001, 0b1100));
            record.mark(edge - 2, 4, 0b0110);
            assert_eq!(record.unset(edge - 3, 6), 0b001101);
        }
    }
}
