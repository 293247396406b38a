//! The API for GPU kernels written in Rust.

#![no_std]
