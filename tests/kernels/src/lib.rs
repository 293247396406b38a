//! Self-checking kernels, which `cargo xtask gpu-test` launches through `host-loader`.
//!
//! Each file beside this one is a case. Its kernels are named after it: `NAME`, or `NAME_spmd` and
//! `NAME_generic`. A kernel passes by printing `ok` once all its threads have passed their
//! assertions. `docs/testing.md` describes the directives at the top of a file.

#![no_std]
#![cfg_attr(target_arch = "amdgpu", feature(abi_gpu_kernel))]
#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each block is the call under test, made as a compiler would make it"
)]

extern crate alloc;

#[macro_use]
mod support;

// The runtime, through its C names.
mod barrier;
mod config;
mod copyprivate;
mod critical;
mod debug;
mod doacross;
mod dynamic_loop;
mod exit_status;
mod hostcall;
mod kernel;
mod libc;
mod lock;
mod memory;
mod outlined_loop;
mod oversubscription;
mod parallel;
mod reduction;
mod state;
mod static_loop;
mod task;
mod workers;

// The API for Rust kernels.
mod rust_alloc;
mod rust_grid;
mod rust_panic;
mod rust_team;
mod rust_wave;
