//! The API for GPU kernels written in Rust. `gcnrt new` starts a project that uses it.
//!
//! ```
//! use gcnrt_device::{Output, Shared, grid, kernel, team};
//!
//! /// Each thread updates its own elements of `y`.
//! #[kernel]
//! pub fn saxpy(a: f32, x: &[f32], y: Output<f32>) {
//!     for (i, y) in y {
//!         *y += a * x[i];
//!     }
//! }
//!
//! /// Each team adds its part of the sum to `total[0]`.
//! #[kernel]
//! pub fn sum(x: &[f32], total: &[Shared<f32>]) {
//!     let part = team::sum(grid::indices(x.len()).map(|i| x[i]).sum::<f32>());
//!     if grid::thread() == 0 {
//!         total[0].fetch_add(part);
//!     }
//! }
//!
//! assert_eq!(saxpy().name, "saxpy");
//! ```
//!
//! A kernel crate is `#![no_std]`, and is compiled twice. The device gets the code. The host gets
//! the types and the kernels' signatures, and checks the rest. A host program that calls something
//! here that only a GPU can do fails to link.
//!
//! On the device, this crate is the panic handler and the allocator, so [`alloc`] works. It keeps
//! no state about teams, and calls only those of the runtime's C functions that keep none either.

#![no_std]
#![cfg_attr(
    target_arch = "amdgpu",
    feature(allow_internal_unstable, core_intrinsics, linkage, panic_internals)
)]
#![cfg_attr(target_arch = "amdgpu", allow(internal_features))]

extern crate alloc;

mod float;
pub mod grid;
#[cfg(target_arch = "amdgpu")]
mod heap;
mod output;
#[cfg(target_arch = "amdgpu")]
mod panic;
mod parameter;
mod print;
mod shared;
pub mod stack;
mod sys;
pub mod team;
pub mod wave;

pub use bytemuck::Pod;
pub use float::Float;
pub use output::{Elements, Output};
pub use shared::{Scalar, Shared};

/// Makes a function a kernel, which every thread of a launch runs.
///
/// | Parameter | The host passes | A thread may |
/// |---|---|---|
/// | `T` | `T` | Use its copy |
/// | `&[T]` | `&Buffer<T>` | Read every element |
/// | [`Output<T>`] | `&mut Buffer<T>` | Read and write its own elements |
/// | `&[`[`Shared<T>`]`]` | `&mut Buffer<T>` | Read and write every element, atomically |
///
/// `T` is [`Pod`]. On the host, the kernel's name is a function that returns its signature, for
/// `Module::run`. A slice is only lent for the launch:
///
/// ```compile_fail,E0521
/// static KEPT: std::sync::OnceLock<&[f32]> = std::sync::OnceLock::new();
///
/// #[gcnrt_device::kernel]
/// fn keep(x: &[f32]) {
///     KEPT.get_or_init(|| x);
/// }
/// ```
///
/// ```compile_fail,E0597
/// #[gcnrt_device::kernel]
/// fn keep(x: &'static [f32]) {}
/// ```
///
/// Anything that could hold an address of the host's is refused:
///
/// ```compile_fail,E0277
/// #[gcnrt_device::kernel]
/// fn greet(name: String) {}
/// ```
pub use gcnrt_macros::kernel;

/// What the macros expand to. It is not for programs.
#[doc(hidden)]
pub mod __macro {
    pub use crate::parameter::{copy, lend};
    pub use crate::print::{stderr, stdout};
    pub use gcnrt_abi::entry::{Copied, Entry, Read, Value, Write};
}
