//! Buffers, and which GPUs they are mapped for.
//!
//! All are parts of one sparse file, which stands in for the render nodes. ROCr maps a part where the host may use it. The
//! simulator maps it again for the GPUs, so other device memory faults on the host.

use std::collections::HashMap;
use std::fs::File;
use std::sync::{Arc, Mutex};

use memmap2::MmapOptions;
use rustix::fs::{FallocateFlags, fallocate};
use rustix::io::Errno;
use simulator::{Allocation, AllocationKind, Memory};
use simulator_system::{capacity, lock};

use crate::uapi::{Allocate, memory};
use crate::{Result, sparse_file};

const PAGE: u64 = 4096;
/// No part of the file is used twice, and no process lives to use all this.
const FILE_BYTES: u64 = 1 << 60;

pub struct Buffers {
    pub file: File,
    memory: Arc<Memory>,
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    buffers: HashMap<u64, Buffer>,
    handles: u64,
    /// Where the next part of the file starts.
    end: u64,
    used: u64,
}

struct Buffer {
    /// Doorbells and registers have none, since only the host uses them.
    allocation: Option<Allocation>,
    /// Its part of the file, unless it is the process's own memory.
    offset: Option<u64>,
}

impl Buffers {
    pub fn new(memory: Arc<Memory>) -> std::io::Result<Self> {
        Ok(Self { file: sparse_file("gpu memory", FILE_BYTES)?, memory, ledger: Mutex::default() })
    }

    pub fn available(&self) -> u64 {
        capacity() - lock(&self.ledger).used
    }

    /// Makes a buffer that no GPU may use yet.
    pub fn allocate(&self, request: &mut Allocate) -> Result {
        let Allocate { address, bytes, flags, offset: user_pointer, .. } = *request;
        let mut ledger = lock(&self.ledger);
        let kind = match flags {
            _ if flags & memory::DEVICE != 0 => Some(AllocationKind::Device),
            _ if flags & memory::HOST != 0 => Some(AllocationKind::Host),
            _ if flags & memory::USER_POINTER != 0 => Some(AllocationKind::Registered),
            _ => None,
        };
        let allocation = kind.map(|kind| Allocation { address, bytes, kind, devices: 0 });
        let mut offset = None;
        if let Some(allocation) = allocation {
            let is_own = allocation.kind == AllocationKind::Registered;
            if address == 0
                || bytes == 0
                || address % PAGE != 0
                || is_own && user_pointer % PAGE != 0
            {
                return Err(Errno::INVAL);
            }
            if !is_own && bytes > capacity() - ledger.used {
                return Err(Errno::NOMEM);
            }
            offset = (!is_own).then_some(ledger.end);
            let map =
                |offset| MmapOptions::new().offset(offset).len(bytes as usize).map_raw(&self.file);
            let pages = offset.map(map).transpose().map_err(|_| Errno::NOMEM)?;
            let host = pages
                .as_ref()
                .map_or(user_pointer, |it| it.as_mut_ptr().expose_provenance() as u64);
            // SAFETY: both addresses start a page. Memory that is not in `pages` is lent by ROCr's client, until it is freed.
            unsafe { self.memory.map(allocation, flags & memory::WRITABLE != 0, host, pages) };
        }
        if offset.is_some() {
            ledger.end += bytes.next_multiple_of(PAGE);
            ledger.used += bytes;
        }
        ledger.handles += 1;
        (request.handle, request.offset) = (ledger.handles, offset.unwrap_or(0));
        ledger.buffers.insert(request.handle, Buffer { allocation, offset });
        Ok(())
    }

    pub fn free(&self, handle: u64) -> Result {
        let mut ledger = lock(&self.ledger);
        let Buffer { allocation, offset } = ledger.buffers.remove(&handle).ok_or(Errno::INVAL)?;
        let Some(Allocation { address, bytes, .. }) = allocation else { return Ok(()) };
        self.memory.free(address).map_err(|_| Errno::INVAL)?;
        let Some(offset) = offset else { return Ok(()) };
        ledger.used -= bytes;
        fallocate(&self.file, FallocateFlags::PUNCH_HOLE | FallocateFlags::KEEP_SIZE, offset, bytes)
    }

    /// Changes the set of devices that may use a buffer.
    pub fn grant(&self, handle: u64, change: impl FnOnce(u64) -> u64) -> Result {
        let mut ledger = lock(&self.ledger);
        let buffer = ledger.buffers.get_mut(&handle).ok_or(Errno::NOMEM)?;
        let Some(allocation) = &mut buffer.allocation else { return Ok(()) };
        allocation.devices = change(allocation.devices);
        self.memory.grant(allocation.address, allocation.devices).map_err(|_| Errno::INVAL)
    }

    pub fn find(&self, handle: u64) -> Option<Allocation> {
        lock(&self.ledger).buffers.get(&handle)?.allocation
    }
}
