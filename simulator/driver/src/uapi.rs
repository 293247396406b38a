//! The structures of `/dev/kfd`'s requests, in version 1.16 of Linux's `kfd_ioctl.h`.

use bytemuck::{Pod, Zeroable};

macro_rules! structures {
    ($($name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        #[repr(C)]
        #[derive(Clone, Copy, Default, Pod, Zeroable)]
        pub struct $name {
            $(pub $field: $type),*
        }
    )*};
}

structures! {
    CreateQueue {
        ring: u64, write_index: u64, read_index: u64, doorbell_offset: u64,
        ring_bytes: u32, gpu_id: u32, kind: u32, percentage: u32, priority: u32, id: u32,
        end_of_pipe: [u64; 2], save_area: u64,
    }
    UpdateQueue { ring: u64, id: u32, ring_bytes: u32, percentage: u32, priority: u32 }
    ClockCounters { gpu: u64, cpu: u64, system: u64, system_frequency: u64 }
    CreateEvent { page: u64, trigger: u32, kind: u32, auto_reset: u32, node: u32, id: u32, slot: u32 }
    WaitEvents { events: u64, count: u32, for_all: u32, milliseconds: u32, result: u32 }
    // `data` is a signal's last age, or a memory fault: two words of reasons, the address and the GPU.
    EventData { data: [u64; 4], extension: u64, id: u32, padding: u32 }
    GetApertures { list: u64, count: u32, padding: u32 }
    Apertures { lds: [u64; 2], scratch: [u64; 2], memory: [u64; 2], gpu_id: u32, padding: u32 }
    Allocate { address: u64, bytes: u64, handle: u64, offset: u64, gpu_id: u32, flags: u32 }
    MapMemory { handle: u64, gpu_ids: u64, count: u32, done: u32 }
    RuntimeEnable { r_debug: u64, mode: u32, capabilities: u32 }
    SharedRange { address: u64, bytes: u64, operation: u32, attributes: u32 }
}

/// The numbers of the requests.
pub mod request {
    pub const GET_VERSION: u8 = 0x01;
    pub const CREATE_QUEUE: u8 = 0x02;
    pub const DESTROY_QUEUE: u8 = 0x03;
    pub const SET_MEMORY_POLICY: u8 = 0x04;
    pub const GET_CLOCK_COUNTERS: u8 = 0x05;
    pub const UPDATE_QUEUE: u8 = 0x07;
    pub const CREATE_EVENT: u8 = 0x08;
    pub const DESTROY_EVENT: u8 = 0x09;
    pub const SET_EVENT: u8 = 0x0a;
    pub const RESET_EVENT: u8 = 0x0b;
    pub const WAIT_EVENTS: u8 = 0x0c;
    pub const SET_SCRATCH_BACKING: u8 = 0x11;
    pub const GET_TILE_CONFIG: u8 = 0x12;
    pub const SET_TRAP_HANDLER: u8 = 0x13;
    pub const GET_APERTURES: u8 = 0x14;
    pub const ACQUIRE_VM: u8 = 0x15;
    pub const ALLOCATE: u8 = 0x16;
    pub const FREE: u8 = 0x17;
    pub const MAP: u8 = 0x18;
    pub const UNMAP: u8 = 0x19;
    pub const SET_CU_MASK: u8 = 0x1a;
    pub const SHARED_RANGE: u8 = 0x20;
    pub const SET_XNACK_MODE: u8 = 0x21;
    pub const AVAILABLE_MEMORY: u8 = 0x23;
    pub const RUNTIME_ENABLE: u8 = 0x25;
}

/// The bits of [`Allocate::flags`].
pub mod memory {
    pub const DEVICE: u32 = 1;
    pub const HOST: u32 = 1 << 1;
    pub const USER_POINTER: u32 = 1 << 2;
    pub const WRITABLE: u32 = 1 << 31;
}
