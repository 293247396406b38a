//! The functions of `<math.h>` and `<complex.h>`, for code that calls them by name.
//!
//! clang's headers turn a call of a real function into one of the ROCm device libraries, and flang does so for most.
//! What comes here is the rest: complex functions, a function whose address is taken, and one that a program declares
//! by itself. It is a member of `libompdevice.a` that a link reads only then. Nothing here sets `errno`.
//!
//! The functions also build for the host, and are tested there against the GNU C library.

#![no_std]
#![cfg_attr(
    target_arch = "amdgpu",
    feature(abi_unadjusted, core_intrinsics),
    allow(internal_features)
)]

pub mod complex;
pub mod real;
#[cfg(test)]
mod tests;

#[cfg(target_arch = "amdgpu")]
mod exports;

#[cfg(target_arch = "amdgpu")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::intrinsics::abort()
}
