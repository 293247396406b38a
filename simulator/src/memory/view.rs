//! Bounds-checked access to [`Memory`]. This is the only module that turns a device address into a
//! pointer.

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::with_exposed_provenance_mut;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

use super::{Allocation, AllocationKind, Block, Memory, MemoryError};

/// How many blocks a view remembers.
const REMEMBERED: usize = 8;

/// One host thread's window on memory: it remembers the latest blocks, so that most accesses take
/// no lock.
pub(crate) struct View<'a> {
    memory: &'a Memory,
    /// The device's bit in [`Allocation::devices`], unless it needs no grants.
    device: Option<u64>,
    releases: u64,
    blocks: Vec<Arc<Block>>,
}

impl<'a> View<'a> {
    /// The view of the device with this [`Config::index`](crate::Config::index).
    pub fn new(memory: &'a Memory, device: u32) -> Self {
        Self { device: (!memory.xnack).then_some(1 << device), ..Self::of_host(memory) }
    }

    pub(super) fn of_host(memory: &'a Memory) -> Self {
        Self { memory, device: None, releases: 0, blocks: Vec::new() }
    }

    /// Access to `addresses`, if one allocation holds them all and, for a write, lets them be
    /// written.
    #[inline]
    pub fn span(&mut self, addresses: Range<u64>, write: bool) -> Option<Span<'_>> {
        let releases = self.memory.releases.load(Acquire);
        if releases != self.releases {
            self.releases = releases;
            self.blocks.clear();
        }
        let allows = |block: &&Arc<Block>| {
            let start = if write { block.writable_from } else { block.allocation.address };
            start <= addresses.start
                && addresses.start <= addresses.end
                && addresses.end <= block.allocation.end()
        };
        let to_host = match self.blocks.iter().find(allows) {
            Some(block) => block.to_host,
            None => self.look_up(addresses.start).filter(allows)?.to_host,
        };
        Some(Span { addresses, to_host, pages: PhantomData })
    }

    /// Access to an aligned word whose first byte may be written. The rest is in the same page.
    pub fn last_word(&mut self, address: u64) -> Option<Span<'_>> {
        let first = self.span(address..address.checked_add(1)?, true)?;
        address.is_multiple_of(4).then_some(Span { addresses: address..address + 4, ..first })
    }

    /// Like [`span`](Self::span), for the host, which may also write a code object's constants.
    pub fn checked(&mut self, address: u64, bytes: u64) -> Result<Span<'_>, MemoryError> {
        self.span(address..address.wrapping_add(bytes), false)
            .ok_or(MemoryError::OutOfBounds { address, bytes })
    }

    #[cold]
    fn look_up(&mut self, address: u64) -> Option<&Arc<Block>> {
        let known = self.memory.table().find(address).cloned();
        let block =
            known.or_else(|| self.memory.xnack.then(|| process_mapping(address)).flatten())?;
        if self.device.is_some_and(|device| block.allocation.devices & device == 0) {
            return None;
        }
        self.blocks.retain(|other| other.allocation != block.allocation);
        self.blocks.truncate(REMEMBERED - 1);
        self.blocks.insert(0, block);
        self.blocks.first()
    }
}

/// The run of the process's mappings that holds `address` and has its permissions throughout.
fn process_mapping(address: u64) -> Option<Arc<Block>> {
    let maps = std::fs::read("/proc/self/maps").ok()?;
    let mut runs: Vec<(Range<u64>, bool)> = Vec::new();
    for line in String::from_utf8_lossy(&maps).lines() {
        let (start, rest) = line.split_once('-')?;
        let (end, permissions) = rest.split_once(' ')?;
        let (start, end) =
            (u64::from_str_radix(start, 16).ok()?, u64::from_str_radix(end, 16).ok()?);
        let writable = permissions.starts_with("rw");
        match runs.last_mut() {
            _ if !permissions.starts_with('r') => {}
            Some((run, run_writable)) if run.end == start && *run_writable == writable => {
                run.end = end
            }
            _ => runs.push((start..end, writable)),
        }
    }
    let (run, writable) = runs.into_iter().find(|(run, _)| run.contains(&address))?;
    let allocation = Allocation {
        address: run.start,
        bytes: run.end - run.start,
        kind: AllocationKind::Registered,
        devices: u64::MAX,
    };
    Some(Arc::new(Block {
        allocation,
        writable_from: if writable { run.start } else { run.end },
        to_host: 0,
        initialised: None,
        _pages: None,
    }))
}

/// Addresses that are known to be mapped. Every access is atomic, because other waves and the host
/// may race with it.
pub(crate) struct Span<'a> {
    addresses: Range<u64>,
    to_host: u64,
    pages: PhantomData<&'a Block>,
}

/// An atomic integer: valid for any bits, and for sharing between threads.
trait Shared {}
impl Shared for AtomicU8 {}
impl Shared for AtomicU32 {}
impl Shared for AtomicU64 {}

impl Span<'_> {
    /// The `count` values at `address`, which must be aligned and inside the span.
    #[inline]
    fn slice<T: Shared>(&self, address: u64, count: usize) -> &[T] {
        let bytes = (count * size_of::<T>()) as u64;
        assert!(self.addresses.start <= address && address + bytes <= self.addresses.end);
        assert!(address.is_multiple_of(size_of::<T>() as u64));
        // SAFETY: the range is aligned and inside a block that the borrowed view keeps mapped, or
        // that the process has promised to keep mapped. `T` is an atomic integer.
        unsafe {
            std::slice::from_raw_parts(
                with_exposed_provenance_mut((address ^ self.to_host) as usize),
                count,
            )
        }
    }

    /// The start of the span, for a bulk copy of `bytes` bytes.
    fn start(&self, bytes: usize) -> *mut u8 {
        self.slice::<AtomicU8>(self.addresses.start, bytes).as_ptr().cast_mut().cast()
    }

    /// Copies from the start of the span, as a copy engine does: a kernel that races with it leaves
    /// any bytes.
    pub(super) fn copy_to(&self, bytes: &mut [u8]) {
        // SAFETY: `start` has checked the range, and no exclusive reference to simulated memory
        // exists.
        unsafe { self.start(bytes.len()).copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) }
    }

    /// The reverse of [`copy_to`](Self::copy_to).
    pub(super) fn copy_from(&self, bytes: &[u8]) {
        // SAFETY: `start` has checked the range, which is made of atomics and so may be written
        // while shared.
        unsafe { self.start(bytes.len()).copy_from(bytes.as_ptr(), bytes.len()) }
    }

    pub fn read(&self, address: u64, bytes: &mut [u8]) {
        let shared = self.slice::<AtomicU8>(address, bytes.len());
        bytes.iter_mut().zip(shared).for_each(|(byte, shared)| *byte = shared.load(Acquire));
    }

    pub fn write(&self, address: u64, bytes: &[u8]) {
        let shared = self.slice::<AtomicU8>(address, bytes.len());
        bytes.iter().zip(shared).for_each(|(byte, shared)| shared.store(*byte, Release));
    }

    /// Loads 1, 2, 4 or 8 bytes; an aligned word or pair of words is never torn.
    #[inline(always)]
    pub fn load(&self, address: u64, bytes: u32) -> u64 {
        match bytes {
            4 if address.is_multiple_of(4) => {
                self.slice::<AtomicU32>(address, 1)[0].load(Acquire).into()
            }
            8 if address.is_multiple_of(8) => self.slice::<AtomicU64>(address, 1)[0].load(Acquire),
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
