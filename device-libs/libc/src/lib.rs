//! The pieces of the C and C++ libraries that device code uses.
//!
//! Any lanes may call anything here, in any kernel or constructor. It stands on the OpenMP runtime's
//! heap, host calls and locks, and is built into one member of the archive with it, so that an image
//! has one of each.

#![no_std]
#![cfg(target_arch = "amdgpu")]
#![feature(c_variadic)]

mod atomic;
mod complex;
mod exports;
mod once;
mod stdio;
