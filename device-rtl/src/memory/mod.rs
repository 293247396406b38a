//! The three memories that device code allocates from.
//!
//! | Module | Memory | Seen by | Lasts until |
//! |---|---|---|---|
//! | `stack`, `frame` | private | one thread | its scope ends |
//! | `shared` | LDS | one team | it is freed, last in and first out |
//! | [`heap`] | global | the device | any thread of any kernel frees it |
//!
//! The first two are small, and go to the heap for what does not fit. None is ever overrun.

#[cfg(target_arch = "amdgpu")]
pub mod allocators;
#[cfg(target_arch = "amdgpu")]
pub mod frame;
#[cfg(target_arch = "amdgpu")]
pub mod group;
pub mod heap;
#[cfg(target_arch = "amdgpu")]
pub mod shared;
#[cfg(target_arch = "amdgpu")]
pub mod stack;
