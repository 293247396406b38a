//! The memory of a queue, which the client and kernels reach through raw pointers.

use std::ptr::with_exposed_provenance_mut;
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

use gcnrt_abi::dispatch::DispatchPacket;
use hsa_sys::{BarrierPacket, Header, KERNEL_DISPATCH, PacketType, QueueType};
use simulator::Memory;

use crate::refusal::{Refusal, Result};

const PACKET_BYTES: u64 = 64;

/// The bytes before the first packet: `hsa_queue_t`, and zeros for the rest of ROCr's own structure.
const HEAD_BYTES: u64 = 256;

pub enum Packet {
    Dispatch(DispatchPacket),
    Barrier(BarrierPacket),
}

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
        (0..packets).for_each(|index| ring.clear(index.into()));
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

    fn header(&self, index: u64) -> &AtomicU16 {
        // SAFETY: the slot is aligned and inside the allocation, which lives as long as `self`.
        unsafe { AtomicU16::from_ptr(with_exposed_provenance_mut(self.slot(index) as usize)) }
    }

    /// The packet with this index, unless its writer has not finished.
    pub fn read(&self, index: u64) -> Result<Option<Packet>> {
        let slot = with_exposed_provenance_mut::<u64>(self.slot(index) as usize);
        Ok(match Header(self.header(index).load(Ordering::Acquire)).kind() {
            PacketType::INVALID => None,
            PacketType::KERNEL_DISPATCH => {
                // SAFETY: a valid header hands the slot over to the reader, and any 64 bytes are a packet.
                Some(Packet::Dispatch(unsafe { slot.cast::<DispatchPacket>().read() }))
            }
            PacketType::BARRIER_AND => {
                // SAFETY: likewise.
                Some(Packet::Barrier(unsafe { slot.cast::<BarrierPacket>().read() }))
            }
            other => return Err(Refusal::PacketType(other.0)),
        })
    }

    /// Hands a slot back to the writers.
    pub fn clear(&self, index: u64) {
        self.header(index).store(Header::EMPTY.0, Ordering::Release);
    }
}

impl Drop for Ring {
    fn drop(&mut self) {
        self.memory
            .free(self.address)
            .expect("clients can free only what they allocated from a pool");
    }
}
