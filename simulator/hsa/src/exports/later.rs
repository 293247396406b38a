//! The functions that libomptarget 23 looks up beyond [`hsa_sys::Api`]. It gives up on a library that lacks one.
//!
//! It switches profiling on for each queue. Only `liboffload`'s timing of events asks for a dispatch's times, and only
//! the recording of kernels for virtual memory. Those are refused, with a message.

use std::ffi::c_int;

use hsa_sys::{Queue, Status};

use super::{Outcome, address};
use crate::process;
use crate::runtime::Runtime;

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_profiling_set_profiler_enabled(queue: *mut Queue, _is_on: c_int) -> Status {
    let check = || Runtime::current()?.queues.get(address(queue)?).map(drop);
    Outcome::of("hsa_amd_profiling_set_profiler_enabled", check())
}

/// The arguments are not read, and the caller takes them off the stack.
macro_rules! refused {
    ($($what:literal: $($name:ident)+;)+) => {$($(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> Status {
            process::complain(concat!(stringify!($name), ": the simulator's HSA library has no ", $what));
            Status::ERROR
        }
    )+)+};
}

refused! {
    "times of dispatches": hsa_amd_profiling_get_dispatch_time;
    "virtual memory":
        hsa_amd_vmem_address_reserve hsa_amd_vmem_address_free hsa_amd_vmem_handle_create
        hsa_amd_vmem_handle_release hsa_amd_vmem_map hsa_amd_vmem_unmap hsa_amd_vmem_set_access;
}
