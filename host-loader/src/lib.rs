//! Loads, patches and launches AMD GPU code objects through HSA.
//!
//! An [`Hsa`] runtime has [`Device`]s. A device holds [`Buffer`]s and [`Module`]s, and a module has [`Kernel`]s and
//! [`Global`]s. The runtime is opened at run time, and may be ROCm's ([`Hsa::system`]) or the simulator.
//!
//! ```
//! use host_loader::{Argument, Config, Hsa, Launch};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("kernels.hsaco");
//! # let mut clang = toolchain::Llvm::find()?.command("clang")?;
//! # clang.args(["--target=amdgcn-amd-amdhsa", "-mcpu=gfx90a", "-nogpulib", "-ffreestanding", "-O2"]);
//! # clang.arg("tests/loader/kernels/basic.c");
//! # toolchain::process::run(clang.arg("-o").arg(&path))?;
//! # let library = toolchain::Workspace::here().simulator()?;
//! let device = &Hsa::open(library)?.devices()[0];
//! let module = device.load(&std::fs::read(path)?, &Config::from_env()?)?;
//!
//! // saxpy(float *y, const float *x, float a), with a thread for each element.
//! let (mut y, x) = (device.upload(&[1f32; 4])?, device.upload(&[0f32, 1.0, 2.0, 3.0])?);
//! let arguments = [Argument::buffer(&mut y), Argument::input(&x), Argument::scalar(2f32)];
//! module.kernel("saxpy")?.launch(&Launch::new(1, 4), &arguments)?;
//! assert_eq!(y.to_vec()?, [1.0, 3.0, 5.0, 7.0]);
//! # Ok(())
//! # }
//! ```
//!
//! # Loading
//!
//! [`Device::load`] checks the image's processor, writes the device environment, the heap limit and the host-call
//! client, and then runs the constructors. A global is patched in the file if it has bytes there, and after loading if
//! it is in `.bss`. One of an unknown size is an error.
//!
//! # Launching
//!
//! [`Kernel::launch`] makes a [`Plan`], checks the arguments against the kernel's metadata, dispatches, and serves host
//! calls until the kernel ends. To overlap launches, make them from several threads. A kernel that does not finish
//! gives an [`Error::Kernel`] with its [`Fault`]; every other error means that nothing was dispatched.
//!
//! # What the types guarantee
//!
//! An argument of the wrong size or kind, or a buffer of another device, is an error. A launch borrows its buffers,
//! so none can be dropped under it:
//!
//! ```compile_fail,E0505
//! # use host_loader::*;
//! fn misuse(kernel: Kernel, mut buffer: Buffer<u32>) {
//!     std::thread::scope(|scope| {
//!         scope.spawn(|| kernel.launch(&Launch::new(1, 1), &[Argument::buffer(&mut buffer)]));
//!         drop(buffer);
//!     });
//! }
//! ```
//!
//! Nor can its module:
//!
//! ```compile_fail,E0505
//! # use host_loader::*;
//! fn misuse(module: Module) -> Result {
//!     let kernel = module.kernel("saxpy")?;
//!     drop(module);
//!     kernel.launch(&Launch::new(1, 1), &[])
//! }
//! ```
//!
//! A reference to the host's memory is no argument:
//!
//! ```compile_fail,E0277
//! host_loader::Argument::scalar(&5);
//! ```
//!
//! What a kernel does with its arguments is not checked. It runs in the device's address space, as another program
//! would in its own, and the host sees device memory only through copies. The exception is `HSA_XNACK=1`, which opens
//! the whole process to kernels: a wild pointer can then corrupt it, as one in any foreign code could.

#![deny(unsafe_code)]

mod argument;
mod buffer;
mod bundle;
mod config;
mod device;
mod error;
mod hostcall;
#[allow(unsafe_code, reason = "every call to HSA is made here")]
mod hsa;
mod kernel;
mod layout;
mod module;
mod patch;
mod plan;
mod quantity;
mod typed;

pub use argument::{Argument, ArgumentError, Passing};
pub use buffer::Buffer;
pub use bundle::image_for;
pub use bytemuck::Pod;
pub use config::{Config, ConfigError};
pub use device::{Device, Hsa};
pub use error::{Error, Fault, Result};
pub use hostcall::Streams;
pub use kernel::Kernel;
pub use module::{Global, Module};
pub use plan::{Launch, Plan, PlanError, Problem};
pub use quantity::{SecondsError, SizeError, parse_seconds, parse_segment_size, parse_size};
pub use typed::Parameter;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex. None here guards an invariant that a panic could break.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
