//! Copies between the host's memory and the devices'.

use std::ptr::with_exposed_provenance_mut;
use std::slice;

use hsa_sys::PointerType;
use simulator::{AllocationKind, Memory};

use crate::agent::Agent;
use crate::refusal::{Refusal, Result};
use crate::runtime::Runtime;

/// The bytes that go from one device to another at a time.
const CHUNK: usize = 1 << 16;

/// A copy that a client has asked for.
pub struct Transfer {
    to: u64,
    from: u64,
    bytes: u64,
}

impl Transfer {
    /// # Safety
    ///
    /// A range that is not device memory must be the process's own, and left alone until the transfer has run.
    pub unsafe fn new(to: u64, from: u64, bytes: u64) -> Self {
        Self { to, from, bytes }
    }

    /// Checks that `agent` could make this copy: a GPU reaches only what HSA has mapped for it.
    pub fn check_access(&self, memory: &Memory, agent: Agent) -> Result {
        let (Agent::Gpu(device), false) = (agent, memory.xnack()) else { return Ok(()) };
        [self.to, self.from].into_iter().try_for_each(|address| match memory.find(address) {
            Some(allocation) if allocation.devices & agent.mask() == 0 => {
                Err(Refusal::NotGranted { device, address: allocation.address })
            }
            Some(allocation) if self.bytes <= allocation.end() - address => Ok(()),
            _ => Err(Refusal::UnknownMemory { address, bytes: self.bytes }),
        })
    }

    /// Checks a blocking copy between a device and a pool of the host. ROCr locks the process's own memory for such a
    /// copy, but gives a pool's to the device as it is.
    pub fn check_host_grant(&self, runtime: &Runtime) -> Result {
        let owner = |address| {
            let info = runtime.allocations.pointer_info(address);
            (info.kind == PointerType::HSA).then(|| runtime.agent(info.owner)).transpose()
        };
        match (owner(self.to)?, owner(self.from)?) {
            (Some(Agent::Cpu), Some(other)) | (Some(other), Some(Agent::Cpu)) => {
                self.check_access(&runtime.memory, other)
            }
            _ => Ok(()),
        }
    }

    pub fn run(self, memory: &Memory) -> Result {
        let Self { to, from, bytes } = self;
        if to.abs_diff(from) < bytes {
            return if to == from { Ok(()) } else { Err(Refusal::OverlappingCopy) };
        }
        let allocated = |address| {
            memory.find(address).is_some_and(|found| found.kind != AllocationKind::Registered)
        };
        let pointer = |address| with_exposed_provenance_mut::<u8>(address as usize);
        // SAFETY: each is used only for a range that the simulator did not allocate, which `new`'s caller vouched
        // for, and the two do not overlap.
        let (source, target) = unsafe {
            (
                || slice::from_raw_parts(pointer(from), bytes as usize),
                || slice::from_raw_parts_mut(pointer(to), bytes as usize),
            )
        };
        match (allocated(to), allocated(from)) {
            (false, false) => target().copy_from_slice(source()),
            (false, true) => memory.read(from, target())?,
            (true, false) => memory.write(to, source())?,
            (true, true) => {
                let mut buffer = vec![0; CHUNK.min(bytes as usize)];
                for offset in (0..bytes).step_by(CHUNK) {
                    let part = &mut buffer[..CHUNK.min((bytes - offset) as usize)];
                    memory.read(from + offset, part)?;
                    memory.write(to + offset, part)?;
                }
            }
        }
        Ok(())
    }
}

/// Sets `count` words of an allocation.
pub fn fill(memory: &Memory, address: u64, word: u32, count: u64) -> Result {
    let bytes = count.saturating_mul(4);
    if memory.find(address).is_none_or(|allocation| bytes > allocation.end() - address) {
        return Err(Refusal::UnknownMemory { address, bytes });
    }
    let pattern = word.to_ne_bytes().repeat(CHUNK.min(bytes as usize) / 4);
    for offset in (0..bytes).step_by(CHUNK) {
        memory.write(address + offset, &pattern[..CHUNK.min((bytes - offset) as usize)])?;
    }
    Ok(())
}
