//! Looks addresses up in a [`Memory`], and checks their bounds.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Acquire;

use super::{Allocation, AllocationKind, Mapping, Memory, MemoryError, Span};

/// How many mappings a view remembers.
const REMEMBERED: usize = 8;

/// One host thread's window on memory: it remembers the latest mappings, so that most accesses take
/// no lock.
pub(crate) struct View<'a> {
    memory: &'a Memory,
    /// The device's bit in [`Allocation::devices`], unless it needs no grants.
    device: Option<u64>,
    releases: u64,
    mappings: Vec<Arc<Mapping>>,
}

impl<'a> View<'a> {
    /// The view of the device with this [`Gpu::index`](crate::Gpu::index).
    pub fn new(memory: &'a Memory, device: u32) -> Self {
        Self { device: (!memory.xnack).then_some(1 << device), ..Self::of_host(memory) }
    }

    pub(super) fn of_host(memory: &'a Memory) -> Self {
        Self { memory, device: None, releases: 0, mappings: Vec::new() }
    }

    /// Access to `addresses`, if one allocation holds them all and, for a write, lets them be
    /// written.
    #[inline(always)]
    pub fn span(&mut self, addresses: Range<u64>, write: bool) -> Option<Span<'_>> {
        let releases = self.memory.releases.load(Acquire);
        if releases != self.releases {
            self.releases = releases;
            self.mappings.clear();
        }
        let mut index = 0;
        while self.mappings.get(index).is_some_and(|mapping| !mapping.allows(&addresses, write)) {
            index += 1;
        }
        let to_host = match self.mappings.get(index) {
            Some(mapping) => mapping.to_host,
            None => {
                self.look_up(addresses.start).filter(|it| it.allows(&addresses, write))?.to_host
            }
        };
        // SAFETY: the range is in a mapping that this view keeps, or that the process has promised to keep.
        Some(unsafe { Span::new(addresses, to_host) })
    }

    /// Access to an aligned word whose first byte may be written. The rest is in the same page.
    pub fn last_word(&mut self, address: u64) -> Option<Span<'_>> {
        let first = self.span(address..address.checked_add(1)?, true)?;
        first.whole_word()
    }

    /// Like [`span`](Self::span), for the host, which may also write a code object's constants.
    pub fn checked(&mut self, address: u64, bytes: u64) -> Result<Span<'_>, MemoryError> {
        self.span(address..address.wrapping_add(bytes), false)
            .ok_or(MemoryError::OutOfBounds { address, bytes })
    }

    #[cold]
    fn look_up(&mut self, address: u64) -> Option<&Arc<Mapping>> {
        let known = self.memory.table().find(address).cloned();
        let mapping =
            known.or_else(|| self.memory.xnack.then(|| process_mapping(address)).flatten())?;
        if self.device.is_some_and(|device| mapping.allocation.devices & device == 0) {
            return None;
        }
        self.mappings.retain(|other| other.allocation != mapping.allocation);
        self.mappings.truncate(REMEMBERED - 1);
        self.mappings.insert(0, mapping);
        self.mappings.first()
    }
}

impl Mapping {
    #[inline(always)]
    fn allows(&self, addresses: &Range<u64>, write: bool) -> bool {
        let start = if write { self.writable_from } else { self.allocation.address };
        start <= addresses.start
            && addresses.start <= addresses.end
            && addresses.end <= self.allocation.end()
    }
}

/// The run of the process's mappings that holds `address` and has its permissions throughout.
fn process_mapping(address: u64) -> Option<Arc<Mapping>> {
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
    Some(Arc::new(Mapping {
        allocation,
        writable_from: if writable { run.start } else { run.end },
        to_host: 0,
        _pages: None,
    }))
}
