//! The C types, constants and functions of HSA, as far as gcnrt and libomptarget use them.
//!
//! This crate links nothing. A caller opens a library and fills an [`Api`] from it; a library that implements HSA
//! fills one with its own functions, so that the compiler checks their signatures.
//!
//! ```
//! use hsa_sys::{FenceScope, Header, PacketType, Status};
//!
//! let header = Header::new(PacketType::KERNEL_DISPATCH, FenceScope::SYSTEM, FenceScope::SYSTEM);
//! assert_eq!(header.0, 0x1502);
//! assert_eq!(Status(0x1008).name(), Some("OUT_OF_RESOURCES"));
//! ```

#![no_std]

mod constants;
mod functions;
mod types;

pub use constants::*;
pub use functions::*;
pub use types::*;

/// The file name under which libomptarget looks for the library.
pub const LIBRARY_NAME: &str = "libhsa-runtime64.so";

/// The most scratch that ROCr gives one wave, in bytes. From gfx11 on, this is less than the processor can address.
pub const MAX_SCRATCH_PER_WAVE: u32 = 8_387_584;

/// The least alignment of a kernel's arguments.
pub const KERNARG_ALIGNMENT: u32 = 16;
