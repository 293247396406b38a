//! Calling a function of the host.

use core::slice;
use device_rtl::{config, hostcall};

standard! {
    /// `bytes` may be null if there are none.
    fn __llvm_omp_host_call(function: *const u8, bytes: *const u8, size: usize) -> u64 {
        let bytes = if size == 0 { &[] } else { slice::from_raw_parts(bytes, size) };
        hostcall::call(function.addr() as u64, bytes)
    }

    /// The host's side of the pair in the table of indirect functions whose device's side is
    /// `device`, or zero.
    fn __gcnrt_host_function(device: u64) -> u64 {
        config::host_function(device).unwrap_or(0)
    }
}
