//! The enumerations. Each is an open set of numbers, because the other side may be newer than this one.

use core::ffi::CStr;

macro_rules! enumerations {
    ($($(#[$doc:meta])* $name:ident { $($(#[$member_doc:meta])* $member:ident = $value:literal,)* })*) => {$(
        $(#[$doc])*
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $name(pub u32);

        impl $name {
            $($(#[$member_doc])* pub const $member: Self = Self($value);)*

            /// The name of the constant that has this value, if there is one.
            pub fn name(self) -> Option<&'static str> {
                self.c_name()?.to_str().ok()
            }

            /// That name as a C string.
            pub fn c_name(self) -> Option<&'static CStr> {
                let name = match self {
                    $(Self::$member => concat!(stringify!($member), "\0"),)*
                    _ => return None,
                };
                CStr::from_bytes_with_nul(name.as_bytes()).ok()
            }
        }
    )*};
}

enumerations! {
    /// `hsa_status_t`: how a call ended, or why a queue stopped.
    #[must_use]
    Status {
        /// All is well.
        SUCCESS = 0,
        /// A failure with no status of its own.
        ERROR = 0x1000,
        /// A bad argument; from a queue, a workgroup that is too large.
        INVALID_ARGUMENT = 0x1001,
        /// The agent has no such queues.
        INVALID_QUEUE_CREATION = 0x1002,
        /// A bad allocation; from a queue, too much LDS.
        INVALID_ALLOCATION = 0x1003,
        /// The handle names no agent.
        INVALID_AGENT = 0x1004,
        /// The handle names no signal.
        INVALID_SIGNAL = 0x1006,
        /// The pointer names no queue.
        INVALID_QUEUE = 0x1007,
        /// Something ran out; from a queue, scratch. `hsa_init` says this when there is no driver.
        OUT_OF_RESOURCES = 0x1008,
        /// A queue met a malformed packet.
        INVALID_PACKET_FORMAT = 0x1009,
        /// `hsa_init` has not been called.
        NOT_INITIALIZED = 0x100b,
        /// A code object for another processor; from a queue, bad dimensions.
        INCOMPATIBLE_ARGUMENTS = 0x100d,
        /// The handle names no instruction set.
        INVALID_ISA = 0x100f,
        /// A malformed code object; from a queue, a bad kernel address.
        INVALID_CODE_OBJECT = 0x1010,
        /// The handle names no executable.
        INVALID_EXECUTABLE = 0x1011,
        /// The executable can no longer be changed.
        FROZEN_EXECUTABLE = 0x1012,
        /// There is no symbol of that name.
        INVALID_SYMBOL_NAME = 0x1013,
        /// A code object needs a symbol that nothing defines.
        VARIABLE_UNDEFINED = 0x1015,
        /// A wave trapped.
        EXCEPTION = 0x1016,
        /// The handle names no symbol.
        INVALID_EXECUTABLE_SYMBOL = 0x1019,
        /// The handle names no code object reader.
        INVALID_CODE_OBJECT_READER = 0x1021,
        /// The handle names no memory pool.
        INVALID_MEMORY_POOL = 40,
        /// A wave used an address outside its LDS, its scratch or the address space.
        MEMORY_APERTURE_VIOLATION = 41,
        /// A wave met an illegal instruction.
        ILLEGAL_INSTRUCTION = 42,
    }

    /// `hsa_system_info_t`: questions about the system, each with the type of its answer.
    SystemInfo {
        /// `u16`: the major version of the specification.
        VERSION_MAJOR = 0,
        /// `u16`: its minor version.
        VERSION_MINOR = 1,
        /// `u64`: ticks per second in the time-outs of signals.
        TIMESTAMP_FREQUENCY = 3,
    }

    /// `hsa_agent_info_t` and AMD's additions: questions about an agent, each with the type of its answer.
    AgentInfo {
        /// `[u8; 64]`: for a GPU, its processor.
        NAME = 0,
        /// `[u8; 64]`: its maker.
        VENDOR_NAME = 1,
        /// `u32`: [`KERNEL_DISPATCH`] or not.
        FEATURE = 2,
        /// `u32`: 1 for addresses of 64 bits.
        MACHINE_MODEL = 3,
        /// [`Profile`].
        PROFILE = 4,
        /// `u32`: the lanes in a wave, unless a kernel asks for another number.
        WAVEFRONT_SIZE = 6,
        /// `[u16; 3]`: the most work-items along each side of a workgroup.
        WORKGROUP_MAX_DIM = 7,
        /// `u32`: the most work-items in a workgroup.
        WORKGROUP_MAX_SIZE = 8,
        /// `[u32; 3]`: the most work-items along each side of a grid.
        GRID_MAX_DIM = 9,
        /// `u32`: the most work-items in a grid.
        GRID_MAX_SIZE = 10,
        /// `u32`: the most queues at once.
        QUEUES_MAX = 12,
        /// `u32`: the packets in the smallest queue.
        QUEUE_MIN_SIZE = 13,
        /// `u32`: the packets in the largest queue.
        QUEUE_MAX_SIZE = 14,
        /// `u32`: its NUMA node, which for ROCr is the driver's number.
        NODE = 16,
        /// [`DeviceType`].
        DEVICE = 17,
        /// `u32`: the PCI device id.
        CHIP_ID = 0xa000,
        /// `u32`: the number of compute units.
        COMPUTE_UNIT_COUNT = 0xa002,
        /// `u32`: the engine's highest clock, in MHz.
        MAX_CLOCK_FREQUENCY = 0xa003,
        /// `u32`: the driver's number for the agent.
        DRIVER_NODE_ID = 0xa004,
        /// `u32`: the memory's highest clock, in MHz.
        MEMORY_MAX_FREQUENCY = 0xa008,
        /// `[u8; 64]`: the name that it is sold under.
        PRODUCT_NAME = 0xa009,
        /// `u32`: the most waves that a compute unit holds.
        MAX_WAVES_PER_CU = 0xa00a,
        /// `[u8; 21]`: a name that no other agent has.
        UUID = 0xa011,
        /// The bytes of its memory that can still be allocated, as a `u64`.
        MEMORY_AVAIL = 0xa015,
        /// `u64`: ticks per second of the steady clock that device code reads.
        TIMESTAMP_FREQUENCY = 0xa016,
    }

    /// `hsa_device_type_t`.
    DeviceType {
        /// A host processor.
        CPU = 0,
        /// A GPU.
        GPU = 1,
    }

    /// `hsa_profile_t`.
    Profile {
        /// The agent reaches only memory that HSA knows.
        BASE = 0,
        /// The agent reaches all host memory.
        FULL = 1,
    }

    /// `hsa_isa_info_t`: questions about an instruction set.
    IsaInfo {
        /// `u32`: the bytes in the name, with its terminator.
        NAME_LENGTH = 0,
        /// That many bytes: a target such as `amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-`.
        NAME = 1,
    }

    /// `hsa_amd_memory_pool_info_t`: questions about a memory pool.
    PoolInfo {
        /// [`Segment`].
        SEGMENT = 0,
        /// `u32`: the [`pool_flags`] of a global pool.
        GLOBAL_FLAGS = 1,
        /// `usize`: its bytes.
        SIZE = 2,
        /// `bool`: whether the host may allocate from it.
        RUNTIME_ALLOC_ALLOWED = 5,
        /// `usize`: what sizes are rounded up to.
        RUNTIME_ALLOC_GRANULE = 6,
        /// `usize`: the alignment of allocations.
        RUNTIME_ALLOC_ALIGNMENT = 7,
        /// `bool`: whether every agent can be given access.
        ACCESSIBLE_BY_ALL = 15,
    }

    /// `hsa_amd_segment_t`.
    Segment {
        /// Memory that has addresses.
        GLOBAL = 0,
        /// LDS.
        GROUP = 3,
    }

    /// `hsa_amd_agent_memory_pool_info_t`: questions about an agent's view of a pool.
    AgentPoolInfo {
        /// [`PoolAccess`].
        ACCESS = 0,
    }

    /// `hsa_amd_memory_pool_access_t`.
    PoolAccess {
        /// The agent cannot reach the pool.
        NEVER_ALLOWED = 0,
        /// It reaches every allocation.
        ALLOWED_BY_DEFAULT = 1,
        /// It reaches the allocations that it was granted.
        DISALLOWED_BY_DEFAULT = 2,
    }

    /// `hsa_amd_pointer_type_t`.
    PointerType {
        /// Memory that HSA does not know.
        UNKNOWN = 0,
        /// Memory that HSA allocated.
        HSA = 1,
        /// Host memory that was locked.
        LOCKED = 2,
    }

    /// `hsa_signal_condition_t`: how a signal's value is compared.
    Condition {
        /// Equal.
        EQ = 0,
        /// Not equal.
        NE = 1,
        /// Less.
        LT = 2,
        /// Greater or equal.
        GTE = 3,
    }

    /// `hsa_wait_state_t`.
    WaitState {
        /// The thread may sleep.
        BLOCKED = 0,
    }

    /// `hsa_queue_type_t`.
    QueueType {
        /// Several threads may write packets.
        MULTI = 0,
        /// One thread at a time writes packets.
        SINGLE = 1,
    }

    /// `hsa_packet_type_t`.
    PacketType {
        /// One of AMD's own, whose format is in its third byte.
        VENDOR_SPECIFIC = 0,
        /// A slot that has not been written, or has been consumed.
        INVALID = 1,
        /// Starts a kernel.
        KERNEL_DISPATCH = 2,
        /// Waits until each of some signals is zero.
        BARRIER_AND = 3,
        /// Waits until one of some signals is zero.
        BARRIER_OR = 5,
    }

    /// `hsa_fence_scope_t`: who sees what, before and after a packet.
    FenceScope {
        /// No fence.
        NONE = 0,
        /// The agent's own work-items.
        AGENT = 1,
        /// The host and every agent.
        SYSTEM = 2,
    }

    /// `hsa_default_float_rounding_mode_t`.
    RoundingMode {
        /// Whatever each code object says.
        DEFAULT = 0,
    }

    /// `hsa_executable_state_t`.
    ExecutableState {
        /// Code objects may be loaded into it.
        UNFROZEN = 0,
        /// Its kernels may run.
        FROZEN = 1,
    }

    /// `hsa_executable_symbol_info_t`: questions about a symbol. Addresses are valid once the executable is frozen.
    SymbolInfo {
        /// [`SymbolKind`].
        TYPE = 0,
        /// `u32`: the bytes in the name, which has no terminator.
        NAME_LENGTH = 1,
        /// That many bytes.
        NAME = 2,
        /// `u32`: a variable's bytes.
        VARIABLE_SIZE = 9,
        /// `u32`: the bytes of a kernel's arguments, implicit ones included.
        KERNARG_SEGMENT_SIZE = 11,
        /// `u32`: their alignment.
        KERNARG_SEGMENT_ALIGNMENT = 12,
        /// `u32`: a kernel's static LDS.
        GROUP_SEGMENT_SIZE = 13,
        /// `u32`: a kernel's fixed stack.
        PRIVATE_SEGMENT_SIZE = 14,
        /// `bool`: whether a kernel may need more stack than that.
        DYNAMIC_CALLSTACK = 15,
        /// `u64`: a variable's address.
        VARIABLE_ADDRESS = 21,
        /// `u64`: what a dispatch packet names the kernel by.
        KERNEL_OBJECT = 22,
    }

    /// `hsa_symbol_kind_t`.
    SymbolKind {
        /// A global variable.
        VARIABLE = 0,
        /// A kernel descriptor.
        KERNEL = 1,
    }

    /// `hsa_amd_event_type_t`.
    EventType {
        /// A GPU used memory that it may not.
        MEMORY_FAULT = 0,
        /// A GPU hung or failed, and was reset.
        HARDWARE_EXCEPTION = 1,
    }
}

/// The feature bit of an agent or a queue that runs kernels.
pub const KERNEL_DISPATCH: u32 = 1;

/// The bits of `hsa_amd_memory_pool_global_flag_t`.
pub mod pool_flags {
    /// Kernel arguments may be passed in it.
    pub const KERNARG: u32 = 1;
    /// Agents see each other's writes while a kernel runs.
    pub const FINE_GRAINED: u32 = 2;
    /// Agents see each other's writes only across a packet's fences.
    pub const COARSE_GRAINED: u32 = 4;
}

/// The bit of `hsa_amd_memory_fault_reason_t` that says that nothing is mapped at the address.
pub const PAGE_NOT_PRESENT: u32 = 1;
