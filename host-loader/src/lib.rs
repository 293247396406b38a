//! Loads, patches and launches AMD GPU code objects through HSA.

#![deny(unsafe_code)]

mod argument;
mod buffer;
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
mod size;

pub use argument::{Argument, ArgumentError, Passing};
pub use buffer::Buffer;
pub use bytemuck::Pod;
pub use config::{Config, ConfigError};
pub use device::{Device, Hsa};
pub use error::{Error, Fault, Result};
pub use hostcall::Streams;
pub use kernel::Kernel;
pub use module::{Global, Module};
pub use plan::{Launch, Plan, PlanError, Problem};
pub use size::{SizeError, parse_size};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex. None here guards an invariant that a panic could break.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
