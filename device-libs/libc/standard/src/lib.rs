//! The parts of the C library that few kernels call: files, conversions, sorting and character classes.
//!
//! It is a member of `libompdevice.a` that a link reads only if it needs something from here, and it reaches the
//! runtime through C symbols. Any lanes may call it. The results are those of the GNU C library in the C locale.
//!
//! What needs no device also builds for the host, and is tested against the host's own library.

#![no_std]
#![cfg_attr(
    target_arch = "amdgpu",
    feature(abi_unadjusted, c_variadic, core_intrinsics),
    allow(internal_features)
)]

pub mod class;
pub mod input;
pub mod integer;
pub mod random;
pub mod real;
pub mod scan;
pub mod sort;
#[cfg(test)]
mod tests;

#[cfg(target_arch = "amdgpu")]
mod exports;
#[cfg(target_arch = "amdgpu")]
mod file;
#[cfg(target_arch = "amdgpu")]
mod host;
#[cfg(target_arch = "amdgpu")]
mod runtime;

#[cfg(target_arch = "amdgpu")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::intrinsics::abort()
}
