//! Handles and structures. The kernel dispatch packet is in `gcnrt-abi`, because device code reads it too.

use crate::{EventType, FenceScope, PacketType, PointerType, QueueType};
use core::ffi::c_void;

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub u64);
    )*};
}

handles! {
    /// `hsa_agent_t`: a CPU or a GPU.
    Agent,
    /// `hsa_isa_t`: an instruction set that an agent runs.
    Isa,
    /// `hsa_amd_memory_pool_t`: a kind of memory that an agent owns.
    Pool,
    /// `hsa_signal_t`: an `i64` that can be waited for. Zero means none.
    Signal,
    /// `hsa_code_object_reader_t`, and the older `hsa_code_object_t`: the bytes of a code object.
    Reader,
    /// `hsa_executable_t`: loaded code objects.
    Executable,
    /// `hsa_loaded_code_object_t`: one of them.
    LoadedCodeObject,
    /// `hsa_executable_symbol_t`: a kernel or a variable of an executable.
    Symbol,
}

/// `hsa_queue_t`: the public part of a ring of packets.
#[repr(C)]
#[derive(Debug)]
pub struct Queue {
    /// Who may write packets.
    pub kind: QueueType,
    /// [`KERNEL_DISPATCH`](crate::KERNEL_DISPATCH), for a GPU's queue.
    pub features: u32,
    /// The ring, of 64-byte packets.
    pub base_address: *mut c_void,
    /// Takes the index of the last packet that is ready.
    pub doorbell: Signal,
    /// The packets in the ring: a power of two.
    pub size: u32,
    /// Must be zero.
    pub reserved: u32,
    /// A number that no other queue has.
    pub id: u64,
}

/// The first 16 bits of every packet.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header(pub u16);

impl Header {
    /// The header of a slot that holds no packet.
    pub const EMPTY: Self = Self(PacketType::INVALID.0 as u16);

    /// The header of a packet that starts once all earlier ones in its queue have ended.
    pub const fn new(kind: PacketType, acquire: FenceScope, release: FenceScope) -> Self {
        Self((kind.0 | 1 << 8 | acquire.0 << 9 | release.0 << 11) as u16)
    }

    /// What follows the header.
    pub fn kind(self) -> PacketType {
        PacketType(u32::from(self.0) & 0xff)
    }

    /// Whose earlier writes the packet sees.
    pub fn acquire(self) -> FenceScope {
        FenceScope(u32::from(self.0) >> 9 & 3)
    }

    /// Who sees the packet's writes once it has ended.
    pub fn release(self) -> FenceScope {
        FenceScope(u32::from(self.0) >> 11 & 3)
    }
}

/// `hsa_barrier_and_packet_t`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct BarrierPacket {
    /// The type and fences.
    pub header: Header,
    /// Must be zero.
    pub reserved0: [u16; 3],
    /// The signals to wait for.
    pub dependencies: [Signal; 5],
    /// Must be zero.
    pub reserved1: u64,
    /// Decremented when the wait is over.
    pub completion_signal: Signal,
}

/// `hsa_amd_pointer_info_t`: the allocation that an address lies in.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct PointerInfo {
    /// The bytes of this structure that the caller has, and afterwards those that were filled in.
    pub size: u32,
    /// Where the memory came from.
    pub kind: PointerType,
    /// The allocation's start, for agents.
    pub agent_base: u64,
    /// Its start for the host, or zero if the host cannot reach it.
    pub host_base: u64,
    /// Its length.
    pub bytes: usize,
    /// What the application attached to it.
    pub user_data: u64,
    /// The agent whose memory it is.
    pub owner: Agent,
    /// The [`pool_flags`](crate::pool_flags) of its pool.
    pub global_flags: u32,
}

/// `hsa_amd_event_t`, with its union read as a memory fault. Only `agent` means the same for the other types.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Event {
    /// What happened.
    pub kind: EventType,
    /// On which GPU.
    pub agent: Agent,
    /// The address that faulted.
    pub address: u64,
    /// Bits that say why, such as [`PAGE_NOT_PRESENT`](crate::PAGE_NOT_PRESENT).
    pub reason: u32,
}

#[cfg(test)]
mod tests {
    use super::*;
    use core::mem::offset_of;

    #[test]
    fn layouts_are_those_of_the_c_headers() {
        assert_eq!(
            (size_of::<Queue>(), offset_of!(Queue, base_address), offset_of!(Queue, doorbell)),
            (40, 8, 16)
        );
        assert_eq!((offset_of!(Queue, size), offset_of!(Queue, id)), (24, 32));
        assert_eq!(size_of::<BarrierPacket>(), 64);
        assert_eq!(
            (offset_of!(BarrierPacket, dependencies), offset_of!(BarrierPacket, completion_signal)),
            (8, 56)
        );
        assert_eq!((size_of::<PointerInfo>(), offset_of!(PointerInfo, agent_base)), (56, 8));
        assert_eq!((offset_of!(PointerInfo, bytes), offset_of!(PointerInfo, owner)), (24, 40));
        assert_eq!(
            (size_of::<Event>(), offset_of!(Event, agent), offset_of!(Event, reason)),
            (32, 8, 24)
        );
    }

    #[test]
    fn header_fields_are_at_bits_0_9_and_11() {
        let header = Header::new(PacketType::BARRIER_AND, FenceScope::AGENT, FenceScope::SYSTEM);
        assert_eq!(header.0, 0b0001_0011_0000_0011);
        assert_eq!(header.kind(), PacketType::BARRIER_AND);
        assert_eq!((header.acquire(), header.release()), (FenceScope::AGENT, FenceScope::SYSTEM));
    }
}
