//! Owned, safe wrappers of HSA's objects. `docs/hardware.md` lists the rules that they keep.

mod agent;
mod executable;
mod memory;
mod queue;

use std::ffi::c_void;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;
use std::sync::Arc;

use hsa_sys::{Api, Status, SystemInfo, Visitor};

pub use agent::Gpu;
pub use executable::Executable;
pub use memory::{DeviceMemory, HostMemory, Region};
pub use queue::{Queue, fatal_fault};

use crate::{Error, Result};

/// Calls a function of HSA and turns its status into a [`Result`]. The caller supplies the `unsafe` block.
macro_rules! call {
    ($library:expr, $function:ident($($argument:expr),*)) => {
        match ($library.api.$function)($($argument),*) {
            hsa_sys::Status::SUCCESS => Ok(()),
            status => Err($crate::Error::Call { function: stringify!($function), status }),
        }
    };
}
use call;

/// Calls a function whose last parameter takes its result, and returns that. The caller supplies the `unsafe` block,
/// and vouches that zeros are a value of the result's type and that HSA writes no more than its size.
macro_rules! ask {
    ($library:expr, $function:ident($($argument:expr),*) -> $type:ty) => {{
        let mut answer: $type = std::mem::zeroed();
        $crate::hsa::call!($library, $function($($argument,)* (&raw mut answer).cast())).map(|()| answer)
    }};
}
use ask;

/// An HSA runtime that has been started.
#[derive(Debug)]
pub struct Library {
    api: Api,
    pub path: PathBuf,
}

impl Library {
    pub fn open(path: &Path) -> Result<Arc<Self>> {
        // SAFETY: the file is trusted as a program that one starts is. It stays mapped, because its threads and exit
        // handlers outlive `hsa_shut_down`.
        let file = std::mem::ManuallyDrop::new(
            unsafe { libloading::Library::new(path) }.map_err(Error::NoLibrary)?,
        );
        // SAFETY: each name is that of an HSA function, and is only read as an address.
        let api = unsafe {
            Api::resolve(|name| NonNull::new(*file.get::<*mut c_void>(name.as_bytes()).ok()?))
        };
        let api =
            api.map_err(|function| Error::MissingFunction { library: path.into(), function })?;
        // SAFETY: this has no precondition.
        match unsafe { (api.hsa_init)() } {
            Status::SUCCESS => {}
            // This is how ROCr says that it cannot open the driver.
            Status::OUT_OF_RESOURCES => return Err(Error::NoGpu { library: path.into() }),
            status => return Err(Error::Call { function: "hsa_init", status }),
        }
        let library = Self { api, path: path.into() };
        queue::watch_for_faults(&library)?;
        Ok(Arc::new(library))
    }

    /// Ticks per second in the time-outs of signals.
    fn timestamp_frequency(&self) -> Result<u64> {
        // SAFETY: the type is the one that goes with the question.
        unsafe { ask!(self, hsa_system_get_info(SystemInfo::TIMESTAMP_FREQUENCY) -> u64) }
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        // SAFETY: every object of the runtime holds a reference to `self`, so none is left.
        let _ = unsafe { call!(self, hsa_shut_down()) };
    }
}

/// Collects what `iterate` passes to a visitor. It must pass the data on with each item, and not keep either.
fn collect<T>(iterate: impl FnOnce(Option<Visitor<T>>, *mut c_void) -> Result) -> Result<Vec<T>> {
    unsafe extern "C" fn push<T>(item: T, items: *mut c_void) -> Status {
        // SAFETY: this is the vector below, which nothing else uses meanwhile.
        unsafe { &mut *items.cast::<Vec<T>>() }.push(item);
        Status::SUCCESS
    }
    let mut items = Vec::new();
    iterate(Some(push::<T>), (&raw mut items).cast())?;
    Ok(items)
}
