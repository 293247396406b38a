//! Calls to the host's half of this library, which [`gcnrt_abi::fortran`] describes.

use crate::libc::Source;
use gcnrt_abi::fortran::{Call, MARK, Request};

unsafe extern "C" {
    /// Whether the program was linked with the host's half. It is a constant by the end of the link.
    #[link_name = "gcnrt.has_host"]
    pub safe fn is_linked() -> bool;
    safe fn __gcnrt_host_function(device: u64) -> u64;
    fn __llvm_omp_host_call(function: *const u8, bytes: *const u8, size: usize) -> u64;
}

/// The host's function.
#[derive(Clone, Copy)]
pub struct Host(*const u8);

impl Host {
    fn find() -> Option<Self> {
        let address = if is_linked() { __gcnrt_host_function(MARK) } else { 0 };
        (address != 0).then(|| Self(core::ptr::without_provenance(address as usize)))
    }

    pub fn require(source: Source) -> Self {
        Self::find()
            .unwrap_or_else(|| source.fail(b"input and output need a Fortran program as the host"))
    }

    /// # Safety
    ///
    /// As many bytes of steps as `request` says must follow it, and its address must be one that
    /// the host gave and has not freed.
    pub unsafe fn send(self, request: *const Request, steps: usize) -> u64 {
        // SAFETY: the caller vouches for the request.
        unsafe { __llvm_omp_host_call(self.0, request.cast(), size_of::<Request>() + steps) }
    }

    /// A call without steps.
    ///
    /// # Safety
    ///
    /// The host must have `bytes` at `address`.
    pub unsafe fn ask(self, call: Call, address: u64, bytes: usize) -> u64 {
        // SAFETY: the caller vouches for the address.
        unsafe { self.send(&Request::new(call, address, bytes), 0) }
    }
}

/// Has the host write out what its units have buffered, before the program ends.
pub fn flush() {
    if let Some(host) = Host::find() {
        // SAFETY: it takes no address.
        unsafe { host.ask(Call::Flush, 0, 0) };
    }
}
