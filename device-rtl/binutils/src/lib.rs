//! Nothing but what `build.rs` adds: the whole runtime as a code object.

#![no_std]
