//! Allocations, and copies to and from them.

use std::ffi::c_void;
use std::ptr::{null, with_exposed_provenance_mut};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use hsa_sys::{AgentInfo, Pool};

use super::{Gpu, ask, call};
use crate::{Error, Result};

/// The most bytes that a copy stages at a time.
const STAGING_BYTES: usize = 4 << 20;

/// ROCr takes device memory from the driver in multiples of this.
const BLOCK_BYTES: usize = 2 << 20;

fn pointer(address: u64) -> *mut c_void {
    with_exposed_provenance_mut(address as usize)
}

/// Page-aligned memory from a pool.
#[derive(Debug)]
struct Allocation {
    gpu: Arc<Gpu>,
    address: u64,
    bytes: usize,
}

impl Allocation {
    fn new(gpu: &Arc<Gpu>, pool: Pool, bytes: usize) -> Result<Self> {
        // SAFETY: the answer is an address. HSA refuses to allocate nothing.
        match unsafe {
            ask!(gpu.library, hsa_amd_memory_pool_allocate(pool, bytes.max(1), 0) -> *mut c_void)
        } {
            Ok(start) => {
                Ok(Self { gpu: gpu.clone(), address: start.expose_provenance() as u64, bytes })
            }
            Err(Error::Call { status, .. }) => Err(Error::OutOfMemory { bytes, status }),
            Err(error) => Err(error),
        }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: the memory is ours, and launches return only once their kernels have stopped using it.
        let _ = unsafe { call!(self.gpu.library, hsa_amd_memory_pool_free(pointer(self.address))) };
    }
}

/// Coarse-grained memory on a GPU, which the host reaches only through copies.
#[derive(Debug)]
pub struct DeviceMemory(Allocation);

impl DeviceMemory {
    /// Its contents are undefined.
    pub fn new(gpu: &Arc<Gpu>, bytes: usize) -> Result<Self> {
        Allocation::new(gpu, gpu.device_pool, bytes).map(Self)
    }

    /// For a running kernel. When an allocation fails, ROCr may wait for that kernel's scratch, so it is
    /// asked only for what it has.
    pub fn if_available(gpu: &Arc<Gpu>, bytes: usize) -> Option<Self> {
        // SAFETY: the type is the one that goes with the question.
        let available = unsafe {
            ask!(gpu.library, hsa_agent_get_info(gpu.agent, AgentInfo::MEMORY_AVAIL) -> u64)
        };
        let needed = bytes.checked_next_multiple_of(BLOCK_BYTES)?;
        available
            .ok()
            .is_none_or(|available| needed as u64 <= available)
            .then(|| Self::new(gpu, bytes).ok())?
    }

    pub fn zeroed(gpu: &Arc<Gpu>, bytes: usize) -> Result<Self> {
        let memory = Self::new(gpu, bytes)?;
        let (start, words) = (pointer(memory.address()), bytes / 4);
        if words > 0 {
            // SAFETY: the words are aligned and inside the allocation.
            unsafe { call!(gpu.library, hsa_amd_memory_fill(start, 0, words)) }?;
        }
        Region { gpu, address: memory.address() + words as u64 * 4, bytes: bytes % 4 }
            .write(&[0; 3][..bytes % 4])?;
        Ok(memory)
    }

    pub fn address(&self) -> u64 {
        self.0.address
    }

    pub fn region(&self) -> Region<'_> {
        Region { gpu: &self.0.gpu, address: self.0.address, bytes: self.0.bytes }
    }
}

/// A range of device memory that stays allocated for `'a`.
///
/// Copies are staged in pinned memory. ROCr would otherwise pin the caller's pages, which may be read-only.
#[derive(Clone, Copy, Debug)]
pub struct Region<'a> {
    pub(super) gpu: &'a Arc<Gpu>,
    pub(super) address: u64,
    pub(super) bytes: usize,
}

impl Region<'_> {
    pub fn address(self) -> u64 {
        self.address
    }

    pub fn bytes(self) -> usize {
        self.bytes
    }

    pub fn is_on(self, gpu: &Arc<Gpu>) -> bool {
        Arc::ptr_eq(self.gpu, gpu)
    }

    /// Overwrites all of it.
    pub fn write(self, bytes: &[u8]) -> Result {
        let Some(mut staging) = self.staging(bytes.len())? else { return Ok(()) };
        for (chunk, address) in
            bytes.chunks(STAGING_BYTES).zip((self.address..).step_by(STAGING_BYTES))
        {
            staging.bytes()[..chunk.len()].copy_from_slice(chunk);
            // SAFETY: both ranges are inside their allocations.
            unsafe {
                call!(
                    self.gpu.library,
                    hsa_memory_copy(pointer(address), pointer(staging.address()), chunk.len())
                )
            }?;
        }
        Ok(())
    }

    /// Copies all of it out.
    pub fn read(self, bytes: &mut [u8]) -> Result {
        let Some(mut staging) = self.staging(bytes.len())? else { return Ok(()) };
        for (chunk, address) in
            bytes.chunks_mut(STAGING_BYTES).zip((self.address..).step_by(STAGING_BYTES))
        {
            // SAFETY: both ranges are inside their allocations.
            unsafe {
                call!(
                    self.gpu.library,
                    hsa_memory_copy(pointer(staging.address()), pointer(address), chunk.len())
                )
            }?;
            chunk.copy_from_slice(&staging.bytes()[..chunk.len()]);
        }
        Ok(())
    }

    /// Checks the host's side of a copy, and allocates what it is staged in unless it is empty.
    fn staging(self, host: usize) -> Result<Option<HostMemory>> {
        if host != self.bytes {
            return Err(Error::Length { host, device: self.bytes });
        }
        (host > 0)
            .then(|| HostMemory::new(self.gpu, self.gpu.shared_pool, host.min(STAGING_BYTES)))
            .transpose()
    }
}

/// Fine-grained host memory that one GPU was granted.
#[derive(Debug)]
pub struct HostMemory(Allocation);

impl HostMemory {
    fn new(gpu: &Arc<Gpu>, pool: Pool, bytes: usize) -> Result<Self> {
        let allocation = Allocation::new(gpu, pool, bytes)?;
        // SAFETY: there is one agent, and the address is the start of an allocation.
        unsafe {
            call!(
                gpu.library,
                hsa_amd_agents_allow_access(1, &gpu.agent, null(), pointer(allocation.address))
            )
        }?;
        Ok(Self(allocation))
    }

    /// Zeros that the host and a running kernel can talk through.
    pub fn shared(gpu: &Arc<Gpu>, bytes: usize) -> Result<Self> {
        let mut memory = Self::new(gpu, gpu.shared_pool, bytes)?;
        memory.bytes().fill(0);
        Ok(memory)
    }

    /// A kernel's arguments.
    pub fn kernarg(gpu: &Arc<Gpu>, arguments: &[u8]) -> Result<Self> {
        let mut memory = Self::new(gpu, gpu.kernarg_pool, arguments.len())?;
        memory.bytes().copy_from_slice(arguments);
        Ok(memory)
    }

    pub fn address(&self) -> u64 {
        self.0.address
    }

    /// For use before any kernel has the address.
    fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the allocation is mapped, holds bytes that the driver or the runtime wrote, and is ours alone.
        unsafe { std::slice::from_raw_parts_mut(pointer(self.0.address).cast(), self.0.bytes) }
    }

    /// For use while a kernel has the address.
    pub fn words(&self) -> &[AtomicU32] {
        // SAFETY: the allocation is mapped and aligned, and atomics may change under a shared reference.
        unsafe { std::slice::from_raw_parts(pointer(self.0.address).cast(), self.0.bytes / 4) }
    }
}
