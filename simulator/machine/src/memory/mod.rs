//! The memory of all devices, in one address space with the host's.
//!
//! As on a discrete GPU, the host cannot dereference the address of device memory or of a code
//! object, and a device reaches only what it was granted. With XNACK, as on an APU, everyone
//! reaches everything.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod pages;
mod span;
#[cfg(test)]
mod tests;
mod view;

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard};

use memmap2::{MmapMut, MmapRaw};

pub(crate) use pages::map_pages;
pub(crate) use span::Span;
pub(crate) use view::View;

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
    /// A bit for each device that may access it, by [`Gpu::index`](crate::Gpu::index).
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
struct Mapping {
    allocation: Allocation,
    /// The bytes before this address are read-only.
    writable_from: u64,
    /// What to add to an address in the allocation for the host's address of the same byte.
    to_host: u64,
    _pages: Option<Arc<MmapRaw>>,
}

#[derive(Debug, Default)]
struct Table {
    owned: BTreeMap<u64, Arc<Mapping>>,
    /// Unlike owned mappings, these may overlap.
    registered: Vec<Arc<Mapping>>,
}

impl Table {
    /// The mapping that holds `address` and reaches furthest beyond it.
    fn find(&self, address: u64) -> Option<&Arc<Mapping>> {
        let owned = self.owned.range(..=address).next_back().map(|(_, mapping)| mapping);
        (self.registered.iter().chain(owned))
            .filter(|mapping| {
                (mapping.allocation.address..mapping.allocation.end()).contains(&address)
            })
            .max_by_key(|mapping| mapping.allocation.end())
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
    listener: OnceLock<Box<dyn HostListener>>,
}

/// Is told what the host does to a [`Memory`].
pub trait HostListener: Any + fmt::Debug + Send + Sync + RefUnwindSafe + UnwindSafe {
    /// It has made this allocation.
    fn allocated(&self, allocation: &Allocation);
    /// It is about to release the one at this address, if there is one.
    fn freeing(&self, address: u64);
    /// It has copied so many bytes to this address.
    fn written(&self, address: u64, bytes: u64);
}

impl Memory {
    /// Memory without allocations, in which kernels reach only what is allocated or registered.
    pub fn discrete() -> Arc<Self> {
        Self::with(false)
    }

    /// Memory in which all that the process has mapped is in bounds too, as with XNACK.
    ///
    /// # Safety
    ///
    /// Kernels, [`read`](Self::read) and [`write`](Self::write) then follow any address that they are given,
    /// as a raw pointer does. Each must stay mapped meanwhile, and free of Rust references that forbid the access.
    pub unsafe fn unified() -> Arc<Self> {
        Self::with(true)
    }

    /// [`unified`](Self::unified) with `xnack`, and otherwise [`discrete`](Self::discrete).
    #[deprecated = "with `true`, safe code can write anywhere; use `Memory::discrete` or the unsafe `Memory::unified`"]
    pub fn new(xnack: bool) -> Arc<Self> {
        Self::with(xnack)
    }

    fn with(xnack: bool) -> Arc<Self> {
        let (table, releases, listener) = Default::default();
        Arc::new(Self { table, releases, xnack, listener })
    }

    /// Whether kernels may access all that the process has mapped.
    pub fn xnack(&self) -> bool {
        self.xnack
    }

    /// Its listener. The first call makes one, and there is room for no other type of it.
    pub fn listener<L: HostListener + Default>(&self) -> Option<&L> {
        let listener: &dyn Any = &**self.listener.get_or_init(|| Box::new(L::default()));
        listener.downcast_ref()
    }

    /// Allocates page-aligned device memory, full of garbage.
    pub fn allocate_device(&self, bytes: u64) -> Result<u64, MemoryError> {
        let gap = self.listener.get().map_or(pages::GAP, |_| pages::WIDE_GAP);
        Ok(self.adopt(pages::map_garbage(bytes, gap)?, bytes, AllocationKind::Device, 0))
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
        let to_host = (pages.as_mut_ptr().expose_provenance() as u64).wrapping_sub(address);
        let allocation = Allocation { address, bytes, kind, devices: u64::MAX };
        let mapping = Mapping {
            allocation,
            writable_from: address + read_only_bytes,
            to_host,
            _pages: Some(pages),
        };
        self.insert(mapping);
        address
    }

    /// Makes an allocation at an address of the caller's choice, as a GPU's page tables do. Its bytes are
    /// those at `host`. `pages` are kept for as long as a wave may reach them.
    ///
    /// # Safety
    ///
    /// Both addresses must start a page. The range at `host` must lie in `pages`, or be as
    /// [`register`](Self::register) demands.
    pub unsafe fn map(
        &self,
        allocation: Allocation,
        writable: bool,
        host: u64,
        pages: Option<MmapRaw>,
    ) {
        self.insert(Mapping {
            allocation,
            writable_from: if writable { allocation.address } else { allocation.end() },
            to_host: host.wrapping_sub(allocation.address),
            _pages: pages.map(Arc::new),
        });
    }

    fn insert(&self, mapping: Mapping) {
        let allocation = mapping.allocation;
        self.change(|table| table.owned.insert(allocation.address, Arc::new(mapping)));
        self.listener.get().inspect(|listener| listener.allocated(&allocation));
    }

    /// Replaces the [`devices`](Allocation::devices) of the allocation that starts at `address`.
    pub fn grant(&self, address: u64, devices: u64) -> Result<(), MemoryError> {
        self.release(address, |table| {
            let mapping = table.owned.get_mut(&address)?;
            Arc::make_mut(mapping).allocation.devices = devices;
            Some(mapping.clone())
        })
    }

    /// Releases the allocation that starts at `address`.
    pub fn free(&self, address: u64) -> Result<(), MemoryError> {
        self.listener.get().inspect(|listener| listener.freeing(address));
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
        let mapping = Mapping { allocation, writable_from: address, to_host: 0, _pages: None };
        self.change(|table| table.registered.push(Arc::new(mapping)));
    }

    /// Undoes the latest [`register`](Self::register) at `address`.
    pub fn unregister(&self, address: u64) -> Result<(), MemoryError> {
        self.release(address, |table| {
            let index = table
                .registered
                .iter()
                .rposition(|mapping| mapping.allocation.address == address)?;
            Some(table.registered.remove(index))
        })
    }

    /// The allocation that holds `address`.
    pub fn find(&self, address: u64) -> Option<Allocation> {
        self.table().find(address).map(|mapping| mapping.allocation)
    }

    /// The allocation that is closest to `address`.
    pub fn nearest(&self, address: u64) -> Option<Allocation> {
        let table = self.table();
        let allocations =
            table.owned.values().chain(&table.registered).map(|mapping| mapping.allocation);
        allocations.min_by_key(|allocation| allocation.distance(address))
    }

    /// Copies out of an allocation.
    pub fn read(&self, address: u64, bytes: &mut [u8]) -> Result<(), MemoryError> {
        View::of_host(self).checked(address, bytes.len() as u64)?.read(address, bytes);
        Ok(())
    }

    /// Copies into an allocation.
    pub fn write(&self, address: u64, bytes: &[u8]) -> Result<(), MemoryError> {
        View::of_host(self).checked(address, bytes.len() as u64)?.write(address, bytes);
        self.listener.get().inspect(|listener| listener.written(address, bytes.len() as u64));
        Ok(())
    }

    /// Reads 1, 2, 4 or 8 bytes. An aligned word or pair of words is never torn.
    pub fn load(&self, address: u64, bytes: u32) -> Result<u64, MemoryError> {
        Ok(View::of_host(self).checked(address, bytes.into())?.load(address, bytes))
    }

    /// Atomically replaces an aligned word or, if `wide`, a pair of words. Returns the old value.
    pub fn update(
        &self,
        address: u64,
        wide: bool,
        new: impl Fn(u64) -> u64,
    ) -> Result<u64, MemoryError> {
        let bytes = if wide { 8 } else { 4 };
        if !address.is_multiple_of(bytes) {
            return Err(MemoryError::OutOfBounds { address, bytes });
        }
        Ok(View::of_host(self).checked(address, bytes)?.update(address, bytes as u32, new))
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
        remove: impl FnOnce(&mut Table) -> Option<Arc<Mapping>>,
    ) -> Result<(), MemoryError> {
        self.change(remove).ok_or(MemoryError::NotAllocated(address))?;
        self.releases.fetch_add(1, Ordering::Release);
        Ok(())
    }
}
