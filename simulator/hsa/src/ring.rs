//! The memory of a queue, which the client and kernels reach through raw pointers.

use std::ptr::with_exposed_provenance_mut;
use std::sync::Arc;

use hsa_sys::{Header, KERNEL_DISPATCH, QueueType};
use simulator::Memory;
use simulator_system::packets::PACKET_BYTES;

use crate::refusal::Result;

/// The bytes before the first packet: `hsa_queue_t`, and zeros for the rest of ROCr's own structure.
const HEAD_BYTES: u64 = 256;

/// An `hsa_queue_t` and, behind it, its packets.
pub struct Ring {
    memory: Arc<Memory>,
    address: u64,
    packets: u32,
}

impl Ring {
    pub fn new(
        memory: Arc<Memory>,
        packets: u32,
        kind: QueueType,
        doorbell: hsa_sys::Signal,
    ) -> Result<Self> {
        let address = memory.allocate_host(HEAD_BYTES + PACKET_BYTES * u64::from(packets))?;
        let ring = Self { memory, address, packets };
        let base_address = with_exposed_provenance_mut(ring.slot(0) as usize);
        let (features, id) = (KERNEL_DISPATCH, doorbell.0);
        let head = hsa_sys::Queue {
            kind,
            features,
            base_address,
            doorbell,
            size: packets,
            reserved: 0,
            id,
        };
        // SAFETY: the allocation is new, page-aligned and larger than the structure.
        unsafe { with_exposed_provenance_mut::<hsa_sys::Queue>(address as usize).write(head) };
        for index in 0..packets.into() {
            ring.memory.write(ring.slot(index), &Header::EMPTY.0.to_le_bytes())?;
        }
        Ok(ring)
    }

    /// The address of the `hsa_queue_t`.
    pub fn address(&self) -> u64 {
        self.address
    }

    /// The address of the packet with this index.
    pub fn slot(&self, index: u64) -> u64 {
        self.address + HEAD_BYTES + index % u64::from(self.packets) * PACKET_BYTES
    }
}

impl Drop for Ring {
    fn drop(&mut self) {
        self.memory
            .free(self.address)
            .expect("clients can free only what they allocated from a pool");
    }
}
