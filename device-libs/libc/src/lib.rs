//! The pieces of the C and C++ libraries that device code uses.
//!
//! Any lanes may call anything here, in any kernel or constructor. It stands on the OpenMP runtime's
//! heap, host calls and locks, and is built into one member of the archive with it, so that an image
//! has one of each. Every link reads that member, so what fewer programs call is in two others: the
//! crates in `standard` and `math`.

#![no_std]
#![cfg(target_arch = "amdgpu")]
#![feature(c_variadic)]

#[macro_use]
extern crate c_text;

mod atomic;
mod complex;
mod errno;
mod exports;
mod once;
mod stdio;
