//! The part of flang's runtime that device code calls.
//!
//! flang compiles most of Fortran to plain code, but calls a library for allocation, derived types,
//! many intrinsic functions, input and output, and `stop`. This crate is those routines for the
//! device. It is a second member of `libompdevice.a`, which only Fortran programs pull in, and it
//! knows nothing of OpenMP: any lanes may call it, and it uses only the C library and host calls. A
//! routine that is not here is a link error that names it.
//!
//! The host's own runtime does input and output, through the crate in `host`. Without that, there is
//! only list-directed output, whose layout also builds for the host, and is tested there:
//!
//! ```
//! let mut text = Vec::<u8>::new();
//! let mut record = fortran_rtl::list_output::Record::new(|line: &[u8]| text.extend(line));
//! record.characters(b"x =");
//! record.real(0.25_f32);
//! record.end();
//! assert_eq!(text, b" x = .25\n");
//! ```

#![no_std]
#![cfg_attr(target_arch = "amdgpu", feature(core_intrinsics), allow(internal_features))]

pub mod list_output;

#[cfg(target_arch = "amdgpu")]
mod allocation;
#[cfg(target_arch = "amdgpu")]
mod assign;
#[cfg(target_arch = "amdgpu")]
mod complex;
#[cfg(target_arch = "amdgpu")]
mod derived;
#[cfg(target_arch = "amdgpu")]
mod descriptor;
#[cfg(target_arch = "amdgpu")]
mod element;
#[cfg(target_arch = "amdgpu")]
mod exports;
#[cfg(target_arch = "amdgpu")]
mod host;
#[cfg(target_arch = "amdgpu")]
mod io;
#[cfg(target_arch = "amdgpu")]
mod kinds;
#[cfg(target_arch = "amdgpu")]
mod libc;
#[cfg(target_arch = "amdgpu")]
mod matmul;
#[cfg(target_arch = "amdgpu")]
mod number;
#[cfg(target_arch = "amdgpu")]
mod real;
#[cfg(target_arch = "amdgpu")]
mod reduction;
#[cfg(target_arch = "amdgpu")]
mod temporaries;
#[cfg(target_arch = "amdgpu")]
mod text;
#[cfg(target_arch = "amdgpu")]
mod transform;
#[cfg(target_arch = "amdgpu")]
mod type_info;

#[cfg(target_arch = "amdgpu")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::intrinsics::abort()
}
