//! The memory of all devices, in one address space with the host's.
//!
//! As on a discrete GPU, the host cannot dereference the address of device memory or of a code
//! object, and a device reaches only what it was granted. With XNACK, as on an APU, everyone
//! reaches everything.

mod initialised;
mod pages;
mod view;

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use memmap2::{MmapMut, MmapRaw};

pub(crate) use initialised::Initialised;
pub(crate) use pages::map_pages;
pub(crate) use view::{Span, View};

/// The bit in which a device-only address differs from that of its pages. Linux maps nothing so far
/// below them.
const DEVICE_ONLY: u64 = 1 << 46;

/// What fills registers, LDS, stacks and device memory before their first write. As a pointer it is
/// wild, and as a number of any type it is far from zero.
pub(crate) const GARBAGE: u32 = 0xdead_beef;

/// Where an allocation came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AllocationKind {
    /// Device memory, which starts as garbage.
    Device,
    /// Host memory that devices can reach, which starts as zeros.
    Host,
    /// The process's own memory, made reachable by [`Memory::register`].
    Registered,
    /// A loaded code object.
    Image,
}

/// A range of addresses that kernels may access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocation {
    /// The first byte.
    pub address: u64,
    /// The size, exactly as it was asked for.
    pub bytes: u64,
    /// Where it came from.
    pub kind: AllocationKind,
    /// A bit for each device that may access it, by [`Config::index`](crate::Config::index).
    pub devices: u64,
}

impl Allocation {
    /// The address after the last byte.
    pub fn end(&self) -> u64 {
        self.address + self.bytes
    }

    /// How many bytes lie between `address` and the allocation.
    fn distance(&self, address: u64) -> u64 {
        self.address.saturating_sub(address).max(address.saturating_sub(self.end()))
    }
}

impl fmt::Display for Allocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            AllocationKind::Device => "device memory",
            AllocationKind::Host => "host memory",
            AllocationKind::Registered => "locked host memory",
            AllocationKind::Image => "code object",
        };
        write!(f, "{} bytes of {kind} at {:#x}", self.bytes, self.address)
    }
}

/// Why [`Memory`] refused a request.
#[derive(Debug, thiserror::Error)]
pub enum MemoryError {
    /// The host has not that much memory.
    #[error("cannot allocate {bytes} bytes: {source}")]
    Exhausted {
        /// The size asked for.
        bytes: u64,
        /// What the host said.
        source: std::io::Error,
    },
    /// Nothing that could be released starts there.
    #[error("no allocation starts at {0:#x}")]
    NotAllocated(u64),
    /// The range is not inside one allocation.
    #[error("the {bytes} bytes at {address:#x} are not inside one allocation")]
    OutOfBounds {
        /// The first byte.
        address: u64,
        /// The size of the range.
        bytes: u64,
    },
}

/// An allocation with its pages, which stay mapped for as long as a running wave may hold their
/// address.
#[derive(Clone, Debug)]
struct Block {
    allocation: Allocation,
    /// The bytes before this address are read-only.
    writable_from: u64,
    /// The bits that turn an address in the allocation into the host's address of the same byte.
    to_host: u64,
    /// Only for device memory that a checked run may use.
    initialised: Option<Arc<Initialised>>,
    _pages: Option<Arc<MmapRaw>>,
}

#[derive(Debug, Default)]
struct Table {
    owned: BTreeMap<u64, Arc<Block>>,
    /// Unlike owned blocks, these may overlap.
    registered: Vec<Arc<Block>>,
}

impl Table {
    /// The block that holds `address` and reaches furthest beyond it.
    fn find(&self, address: u64) -> Option<&Arc<Block>> {
        let owned = self.owned.range(..=address).next_back().map(|(_, block)| block);
        (self.registered.iter().chain(owned))
            .filter(|block| (block.allocation.address..block.allocation.end()).contains(&address))
            .max_by_key(|block| block.allocation.end())
    }
}

/// Every allocation that kernels may access. All the devices of a process share one.
#[derive(Debug)]
pub struct Memory {
    table: RwLock<Table>,
    /// Counts releases and changes of access, so that a [`View`] can tell when to forget what it
    /// has looked up.
    releases: AtomicU64,
    xnack: bool,
    /// Whether new device memory remembers which of its bytes have been written.
    tracks: AtomicBool,
}

impl Memory {
    /// Memory without allocations. With `xnack`, all that the process has mapped is in bounds too.
    pub fn new(xnack: bool) -> Arc<Self> {
        Arc::new(Self {
            table: RwLock::default(),
            releases: AtomicU64::new(0),
            xnack,
            tracks: AtomicBool::new(false),
        })
    }

    /// Whether kernels may access all that the process has mapped.
    pub fn xnack(&self) -> bool {
        self.xnack
    }

    /// Keeps an [`Initialised`] for device memory that is allocated from now on, unless the host
    /// can write it unseen.
    pub(crate) fn track_initialisation(&self) {
        self.tracks.store(!self.xnack, Ordering::Relaxed);
    }

    /// The record of `address`, if it has one, and other addresses for which the answer is the
    /// same.
    pub(crate) fn initialised(&self, address: u64) -> (Range<u64>, Option<Arc<Initialised>>) {
        match self.table().find(address) {
            Some(block) => {
                (block.allocation.address..block.allocation.end(), block.initialised.clone())
            }
            None => (address & !0xfff..address | 0xfff, None),
        }
    }

    /// Allocates page-aligned device memory, full of garbage.
    pub fn allocate_device(&self, bytes: u64) -> Result<u64, MemoryError> {
        Ok(self.adopt(pages::map_garbage(bytes)?, bytes, AllocationKind::Device, 0))
    }

    /// Allocates page-aligned host memory, full of zeros.
    pub fn allocate_host(&self, bytes: u64) -> Result<u64, MemoryError> {
        Ok(self.adopt(map_pages(bytes)?, bytes, AllocationKind::Host, 0))
    }

    /// The address that `pages` will have as an allocation of this kind.
    pub(crate) fn address_of(&self, pages: &[u8], kind: AllocationKind) -> u64 {
        let hidden = !self.xnack && matches!(kind, AllocationKind::Device | AllocationKind::Image);
        pages.as_ptr().addr() as u64 ^ if hidden { DEVICE_ONLY } else { 0 }
    }

    /// Makes an allocation of `pages` that every device may access, and returns its address.
    pub(crate) fn adopt(
        &self,
        pages: MmapMut,
        bytes: u64,
        kind: AllocationKind,
        read_only_bytes: u64,
    ) -> u64 {
        let address = self.address_of(&pages, kind);
        let pages = Arc::new(MmapRaw::from(pages));
        let to_host = address ^ pages.as_mut_ptr().expose_provenance() as u64;
        let allocation = Allocation { address, bytes, kind, devices: u64::MAX };
        let tracked = kind == AllocationKind::Device && self.tracks.load(Ordering::Relaxed);
        let block = Block {
            allocation,
            writable_from: address + read_only_bytes,
            to_host,
            initialised: tracked.then(|| Arc::new(Initialised::new(address, bytes))),
            _pages: Some(pages),
        };
        self.change(|table| table.owned.insert(address, Arc::new(block)));
        address
    }

    /// Replaces the [`devices`](Allocation::devices) of the allocation that starts at `address`.
    pub fn grant(&self, address: u64, devices: u64) -> Result<(), MemoryError> {
        self.release(address, |table| {
            let block = table.owned.get_mut(&address)?;
            Arc::make_mut(block).allocation.devices = devices;
            Some(block.clone())
        })
    }

    /// Releases the allocation that starts at `address`.
    pub fn free(&self, address: u64) -> Result<(), MemoryError> {
        self.release(address, |table| table.owned.remove(&address))
    }

    /// Lets the kernels of some [`devices`](Allocation::devices) access a range of the process's
    /// own memory. Ranges may overlap and repeat.
    ///
    /// # Safety
    ///
    /// Kernels read and write the range from other threads. It must stay mapped, and free of Rust
    /// references, until it is unregistered and the dispatches that used it have returned.
    pub unsafe fn register(&self, address: u64, bytes: u64, devices: u64) {
        let allocation = Allocation { address, bytes, kind: AllocationKind::Registered, devices };
        let block = Block {
            allocation,
            writable_from: address,
            to_host: 0,
            initialised: None,
            _pages: None,
        };
        self.change(|table| table.registered.push(Arc::new(block)));
    }

    /// Undoes the latest [`register`](Self::register) at `address`.
    pub fn unregister(&self, address: u64) -> Result<(), MemoryError> {
        self.release(address, |table| {
            let index =
                table.registered.iter().rposition(|block| block.allocation.address == address)?;
            Some(table.registered.remove(index))
        })
    }

    /// The allocation that holds `address`.
    pub fn find(&self, address: u64) -> Option<Allocation> {
        self.table().find(address).map(|block| block.allocation)
    }

    /// The allocation that is closest to `address`.
    pub fn nearest(&self, address: u64) -> Option<Allocation> {
        let table = self.table();
        let allocations =
            table.owned.values().chain(&table.registered).map(|block| block.allocation);
        allocations.min_by_key(|allocation| allocation.distance(address))
    }

    /// Copies out of an allocation.
    pub fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), MemoryError> {
        View::of_host(self).checked(address, bytes.len() as u64)?.copy_to(bytes);
        Ok(())
    }

    /// Copies into an allocation.
    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<(), MemoryError> {
        View::of_host(self).checked(address, bytes.len() as u64)?.copy_from(bytes);
        if let (_, Some(record)) = self.initialised(address) {
            record.mark_all(address, bytes.len() as u64);
        }
        Ok(())
    }

    fn table(&self) -> RwLockReadGuard<'_, Table> {
        self.table.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, change: impl FnOnce(&mut Table) -> T) -> T {
        change(&mut self.table.write().unwrap_or_else(PoisonError::into_inner))
    }

    fn release(
        &self,
        address: u64,
        remove: impl FnOnce(&mut Table) -> Option<Arc<Block>>,
    ) -> Result<(), MemoryError> {
        self.change(remove).ok_or(MemoryError::NotAllocated(address))?;
        self.releases.fetch_add(1, Ordering::Release);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn device_memory_starts_as_garbage_and_keeps_what_is_written() {
        let memory = Memory::new(false);
        let [first, second] = [(); 2].map(|()| memory.allocate_device((5 << 20) + 6).unwrap());
        for offset in [0, (2 << 20) - 4, 5 << 20] {
            let mut bytes = [0; 6];
            memory.write(first + offset, b"abcdef").unwrap();
            memory.read(second + offset, &mut bytes).unwrap();
            assert_eq!(bytes, [0xef, 0xbe, 0xad, 0xde, 0xef, 0xbe]);
            memory.read(first + offset, &mut bytes).unwrap();
            assert_eq!(&bytes, b"abcdef");
        }
    }

    #[test]
    fn a_device_reaches_only_what_it_was_granted() {
        let memory = Memory::new(false);
        let address = memory.allocate_host(8).unwrap();
        let mut views = [0, 1].map(|device| View::new(&memory, device));
        let mut reach =
            || views.each_mut().map(|view| view.span(address..address + 8, true).is_some());
        assert_eq!(reach(), [true, true]);
        memory.grant(address, 0b10).unwrap();
        assert_eq!(reach(), [false, true]);
    }
}
