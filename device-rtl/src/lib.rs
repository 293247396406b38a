//! An OpenMP device runtime for AMD GPUs.
//!
//! It is built to LLVM bitcode and linked into each program's device code, where the optimiser
//! inlines it and deletes whatever the program does not use. Only the C library depends on it as
//! a crate, and what is built for the device alone is public for that library's sake.
//! `docs/runtime.md` follows one kernel through it, and is the place to start reading.
//!
//! There are three layers, each using only those below it:
//!
//! 1. `exports`: the C names.
//! 2. The logic, a module for each concept. Each opens with its contract with the compiler.
//! 3. `arch`: the hardware.
//!
//! What exists only because of a compiler's fault is in `errata`.
//!
//! What is pure also builds for the host, and is tested there:
//!
//! ```
//! use device_rtl::partition::Chunking;
//!
//! // Ten iterations among four threads: the second thread's share.
//! assert_eq!(Chunking::Even(4).piece(10, 1), 3..6);
//! ```

#![no_std]
#![cfg_attr(target_arch = "amdgpu", feature(core_intrinsics, linkage, stdarch_amdgpu))]
#![cfg_attr(target_arch = "amdgpu", allow(internal_features))]

pub mod affinity;
pub mod division;
pub mod memory;
pub mod partition;

/// Strings and formats, which are the `c-text` crate's.
#[doc(hidden)]
pub mod libc {
    pub use c_text::{format, string};
}

#[cfg(target_arch = "amdgpu")]
pub mod arch;
#[cfg(target_arch = "amdgpu")]
pub mod barrier;
#[cfg(target_arch = "amdgpu")]
pub mod config;
#[cfg(target_arch = "amdgpu")]
pub mod critical;
#[cfg(target_arch = "amdgpu")]
pub mod debug;
#[cfg(target_arch = "amdgpu")]
pub mod errata;
#[cfg(target_arch = "amdgpu")]
mod exports;
#[cfg(target_arch = "amdgpu")]
pub mod fault;
#[cfg(target_arch = "amdgpu")]
pub mod hostcall;
#[cfg(target_arch = "amdgpu")]
pub mod kernel;
#[cfg(target_arch = "amdgpu")]
pub mod lock;
#[cfg(target_arch = "amdgpu")]
pub mod parallel;
#[cfg(target_arch = "amdgpu")]
pub mod reduction;
#[cfg(target_arch = "amdgpu")]
pub mod release;
#[cfg(target_arch = "amdgpu")]
pub mod report;
#[cfg(target_arch = "amdgpu")]
pub mod state;
#[cfg(target_arch = "amdgpu")]
pub mod task;
#[cfg(target_arch = "amdgpu")]
pub mod wave_lock;
#[cfg(target_arch = "amdgpu")]
pub mod workers;
#[cfg(target_arch = "amdgpu")]
pub mod workshare;

#[cfg(target_arch = "amdgpu")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    arch::trap()
}
