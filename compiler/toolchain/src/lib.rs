//! Finds the compilers and turns Rust crates into device bitcode.
//!
//! ```
//! let llvm = toolchain::Llvm::find()?;
//! let about = toolchain::process::output(llvm.command("llc")?.arg("--version"))?;
//! assert!(about.contains("amdgcn"));
//! # Ok::<(), toolchain::Error>(())
//! ```
//!
//! [`DeviceCrate`] compiles any `no_std` crate for the device. [`Driver`] runs clang and flang with
//! the runtime and the passes wired in. [`Workspace`] builds gcnrt's own runtime archive, pass plugin and simulator
//! library, for the `gcnrt` binary and for tests.

pub mod adapt;
pub mod arguments;
mod bitcode;
mod bundle;
pub mod cache;
pub mod diagnostics;
mod driver;
pub mod errata;
mod error;
mod host_objects;
pub mod host_runtime;
pub mod install;
pub mod llvm;
mod probe;
pub mod process;
pub mod program;
pub mod response;
pub mod rocm;
pub mod rocr;
mod rust;
pub mod workspace;

pub use bitcode::{DeviceCrate, Role};
pub use driver::{DeviceLink, Driver, LINK_WAVE64, Language, TRACK_LINES, default_target};
pub use error::{At, Error, Result};
pub use host_objects::{FORTRAN_HOST_FILE, HOST_MENDS_FILE};
pub use llvm::Llvm;
pub use rust::Rust;
pub use workspace::Workspace;

/// The default among the LLVM releases that gcnrt [works with](gcnrt_abi::llvm::RELEASES).
pub const LLVM_MAJOR: u32 = gcnrt_abi::llvm::Release::DEFAULT.major;
/// The device's target triple.
pub const TRIPLE: &str = "amdgcn-amd-amdhsa";
