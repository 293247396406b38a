//! An OpenMP device runtime for AMD GPUs.

#![no_std]
#![cfg_attr(target_arch = "amdgpu", feature(c_variadic, core_intrinsics, linkage, stdarch_amdgpu))]
#![cfg_attr(target_arch = "amdgpu", allow(internal_features))]

#[cfg(target_arch = "amdgpu")]
pub mod arch;
#[cfg(target_arch = "amdgpu")]
pub mod config;
#[cfg(target_arch = "amdgpu")]
pub mod hostcall;
pub mod libc;
pub mod memory;
#[cfg(target_arch = "amdgpu")]
mod wave_lock;

#[cfg(target_arch = "amdgpu")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    arch::trap()
}
