//! What the compiler and the host have told this image.
//!
//! The compiler's flags are constants, so code that depends on one disappears in the final link.
//! The host writes the device environment once, after it has loaded the image. libomptarget does
//! that after the image's constructors have run, so **a constructor sees zeros**.

use core::cell::UnsafeCell;
use core::{ptr, slice};
use gcnrt_abi::environment::{DeviceEnvironment, IndirectCall};

/// A global that only the host writes, and only while no kernel runs.
#[repr(transparent)]
struct HostWritten(UnsafeCell<DeviceEnvironment>);

// SAFETY: device code only reads it.
unsafe impl Sync for HostWritten {}

/// Weak, so that an image may link a second definition. `amdgpu.ll` makes it protected, so that
/// the host can look it up, and keeps it even if nothing reads it.
#[unsafe(export_name = "__omp_rtl_device_environment")]
#[linkage = "weak"]
// SAFETY: the fields are integers.
static ENVIRONMENT: HostWritten = HostWritten(UnsafeCell::new(unsafe { core::mem::zeroed() }));

unsafe extern "C" {
    safe static __omp_rtl_debug_kind: u32;
    safe static __omp_rtl_assume_teams_oversubscription: u32;
    safe static __omp_rtl_assume_threads_oversubscription: u32;
    safe static __omp_rtl_assume_no_thread_state: u32;
    safe static __omp_rtl_assume_no_nested_parallelism: u32;
}

fn environment() -> &'static DeviceEnvironment {
    // SAFETY: nothing writes it while a kernel runs.
    unsafe { &*ENVIRONMENT.0.get() }
}

/// The [`debug`](gcnrt_abi::environment::debug) bits that were asked for both at compile time
/// (`-fopenmp-target-debug`) and at run time (`LIBOMPTARGET_DEVICE_RTL_DEBUG`).
#[inline(always)]
pub fn debug_kind() -> u32 {
    __omp_rtl_debug_kind & environment().debug_kind
}

/// How many devices the program has.
pub fn device_count() -> u32 {
    environment().device_count
}

/// Which of them this is.
pub fn device_number() -> u32 {
    environment().device_number
}

/// The dynamic LDS that every launch gets, in bytes.
pub fn dynamic_lds_bytes() -> u32 {
    environment().dynamic_lds_bytes
}

/// Ticks per second of the steady clock. A constructor gets the rate of every processor so far.
pub fn clock_frequency() -> u64 {
    match environment().clock_frequency {
        0 => 100_000_000,
        known => known,
    }
}

/// The `declare target indirect` functions, sorted by host address.
fn indirect_calls() -> &'static [IndirectCall] {
    let table = ptr::with_exposed_provenance(environment().indirect_call_table as usize);
    match environment().indirect_call_count {
        0 => &[],
        // SAFETY: the host keeps a table of that length for as long as the image is loaded.
        count => unsafe { slice::from_raw_parts(table, count as usize) },
    }
}

/// The device's address of the `declare target indirect` function that the host has at `host`.
pub fn device_function(host: *const u8) -> Option<*const u8> {
    let table = indirect_calls();
    let index = table.binary_search_by_key(&(host.addr() as u64), |entry| entry.host).ok()?;
    Some(ptr::with_exposed_provenance(table.get(index)?.device as usize))
}

/// The reverse of [`device_function`].
pub fn host_function(device: u64) -> Option<u64> {
    indirect_calls().iter().find(|entry| entry.device == device).map(|entry| entry.host)
}

/// How many waves the device can hold at once.
pub fn hardware_parallelism() -> u64 {
    environment().hardware_parallelism
}

/// `-fopenmp-assume-teams-oversubscription`: no `distribute` has more iterations than teams.
pub fn assume_teams_oversubscription() -> bool {
    __omp_rtl_assume_teams_oversubscription != 0
}

/// `-fopenmp-assume-threads-oversubscription`: no loop has more iterations than threads.
pub fn assume_threads_oversubscription() -> bool {
    __omp_rtl_assume_threads_oversubscription != 0
}

/// `-fopenmp-assume-no-thread-state`: no thread changes an ICV.
pub fn assume_no_thread_state() -> bool {
    __omp_rtl_assume_no_thread_state != 0
}

/// `-fopenmp-assume-no-nested-parallelism`: no parallel region is opened inside another.
pub fn assume_no_nested_parallelism() -> bool {
    __omp_rtl_assume_no_nested_parallelism != 0
}
