//! The pieces of the C library that device code uses, and the runtime's own messages.
//!
//! Any lanes may call anything here, in any kernel or constructor. None of it uses the heap or LDS.

#[cfg(target_arch = "amdgpu")]
pub mod atomic;
#[cfg(target_arch = "amdgpu")]
pub mod complex;
pub mod format;
#[cfg(target_arch = "amdgpu")]
pub mod once;
#[cfg(target_arch = "amdgpu")]
mod report;
#[cfg(target_arch = "amdgpu")]
pub mod stdio;
pub mod string;

#[cfg(target_arch = "amdgpu")]
pub use report::{Part, failed_assertion, fatal, report};
