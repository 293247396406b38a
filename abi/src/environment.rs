//! The three environments of an OpenMP kernel: its device's, its own and its launch's.
//!
//! Addresses are `u64`, because to the host they are numbers in another processor's memory.

/// What the host tells an image about the device that it was loaded on.
///
/// Fields were only ever appended, so an older runtime's environment is a prefix of this one.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DeviceEnvironment {
    /// The [`debug`] bits that were asked for at run time.
    pub debug_kind: u32,
    /// How many devices the program has.
    pub device_count: u32,
    /// Which of them this is.
    pub device_number: u32,
    /// The dynamic LDS that every launch gets, in bytes. A launch may ask for more.
    pub dynamic_lds_bytes: u32,
    /// Ticks per second of the device's steady clock.
    pub clock_frequency: u64,
    /// The address of the [`IndirectCall`] table, which is sorted by host address.
    pub indirect_call_table: u64,
    /// The number of entries in that table.
    pub indirect_call_count: u64,
    /// How many waves the device can hold at once.
    pub hardware_parallelism: u64,
}

impl DeviceEnvironment {
    /// The names that the global has had: since LLVM 16, and before.
    pub const SYMBOLS: [&str; 2] = ["__omp_rtl_device_environment", "omptarget_device_environment"];

    /// The sizes that the global has had: since LLVM 15, 17 and 18.
    pub const SIZES: [usize; 3] = [16, 24, size_of::<Self>()];
}

/// The bits of a debug kind.
pub mod debug {
    /// The runtime checks the contracts of its entry points.
    pub const ASSERTIONS: u32 = 1 << 0;
    /// The runtime prints the entry points that are called.
    pub const TRACING: u32 = 1 << 1;
}

/// A `declare target indirect` function, under both of its addresses.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IndirectCall {
    /// The function's address on the host.
    pub host: u64,
    /// Its address on the device.
    pub device: u64,
}

/// What the compiler records about one kernel, in the global `<kernel>_kernel_environment`.
///
/// LLVM 23's lacks `reduction_slots`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KernelEnvironment {
    /// Zero if the compiler wrote the workers' loop itself, in place of the runtime's.
    pub uses_generic_state_machine: u8,
    /// Zero if no parallel region of this kernel can reach another.
    pub may_nest_parallelism: u8,
    /// The [`execution_mode`] bits.
    pub execution_mode: u8,
    /// The fewest threads that a team may have.
    pub min_threads: i32,
    /// The most threads that a team may have; not positive if unknown.
    pub max_threads: i32,
    /// The fewest teams; not positive if unknown.
    pub min_teams: i32,
    /// The most teams; not positive if unknown.
    pub max_teams: i32,
    /// The bytes in one slot of the reduction buffer; zero without a reduction across teams.
    pub reduction_slot_bytes: i32,
    /// The number of slots in the reduction buffer.
    pub reduction_slots: i32,
    /// The address of the kernel's source location.
    pub location: u64,
    /// The address of a writable word that is the runtime's to use.
    pub dynamic_environment: u64,
}

impl KernelEnvironment {
    /// What follows the kernel's name in the name of the global.
    pub const SUFFIX: &str = "_kernel_environment";
}

/// The bits of an execution mode. A generic kernel that the optimiser rewrote as SPMD has both.
pub mod execution_mode {
    /// One thread runs the sequential part, and the others wait for parallel regions.
    pub const GENERIC: u8 = 1 << 0;
    /// Every thread runs the kernel from its first instruction.
    pub const SPMD: u8 = 1 << 1;
    /// An SPMD kernel that is launched with a thread for each iteration of its loop.
    pub const NO_LOOP: u8 = 1 << 2;
}

/// What the host prepares for one launch. Its address is an OpenMP kernel's first argument.
///
/// This is LLVM 22's; [`LaunchLayout`](crate::llvm::LaunchLayout) has every release's.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LaunchEnvironment {
    /// Two counters for reductions across teams, zero at launch.
    pub reduction_counters: [u32; 2],
    /// The address of the reduction buffer, whose contents are undefined at launch.
    pub reduction_buffer: u64,
}

impl LaunchEnvironment {
    /// The address that a kernel without a reduction across teams gets.
    pub const ABSENT: u64 = u64::MAX;
}

#[cfg(test)]
mod tests {
    use super::*;
    use core::mem::offset_of;

    #[test]
    fn layouts_are_those_of_libomptarget_22() {
        assert_eq!(DeviceEnvironment::SIZES, [16, 24, 48]);
        assert_eq!(offset_of!(DeviceEnvironment, clock_frequency), 16);
        assert_eq!(offset_of!(DeviceEnvironment, indirect_call_table), 24);
        assert_eq!(offset_of!(DeviceEnvironment, hardware_parallelism), 40);
        assert_eq!(size_of::<KernelEnvironment>(), 48);
        assert_eq!(offset_of!(KernelEnvironment, min_threads), 4);
        assert_eq!(offset_of!(KernelEnvironment, reduction_slots), 24);
        assert_eq!(offset_of!(KernelEnvironment, location), 32);
        assert_eq!(size_of::<LaunchEnvironment>(), 16);
    }
}
