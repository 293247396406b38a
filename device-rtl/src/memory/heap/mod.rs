//! The heap, behind `malloc`, `new`, `omp_alloc` and Rust's `Box`.
//!
//! Any lanes may call it, in any kernel or constructor: it starts as zeros and needs no set-up. A
//! block outlives its kernel, and any thread may free it. When memory runs out the result is null.
//!
//! A lock that threads take one by one would deadlock a wave, and a shared list would serve its 64
//! lanes in 64 turns. So blocks of up to 4096 bytes come from slabs, where one lane claims for
//! all that want the same size class with one atomic operation, and all classes do so at once. Only
//! making a slab, and larger blocks, take a lock, one lane at a time.
//!
//! The policy is in `allocator`. It knows the machine only as a `platform`, so it is tested on
//! the host; `gpu` is the real one.

#![cfg_attr(
    not(target_arch = "amdgpu"),
    allow(dead_code, reason = "on the host, only tests use it")
)]

mod allocator;
mod block;
mod class;
#[cfg(target_arch = "amdgpu")]
mod gpu;
mod platform;
mod regions;
mod slab;
mod slots;
#[cfg(test)]
mod tests;

pub use block::ALIGN;
#[cfg(target_arch = "amdgpu")]
pub use gpu::{allocate, free, reallocate, zeroed};
