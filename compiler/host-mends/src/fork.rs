//! `forked-child`.
//!
//! A child of `fork` has none of HSA's threads, and ROCr keeps its queues and signals from it. So libomptarget must not
//! tidy up there, and a construct that would use a device stops with a message.

use core::ffi::{c_int, c_void};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

type Handler = Option<extern "C" fn()>;

unsafe extern "C" {
    safe fn pthread_atfork(before: Handler, in_parent: Handler, in_child: Handler) -> c_int;
    safe fn omp_get_num_devices() -> c_int;
    safe fn omp_get_default_device() -> c_int;
    safe fn _exit(status: c_int) -> !;
    fn write(file: c_int, bytes: *const u8, count: usize) -> isize;
}

static IS_CHILD: AtomicBool = AtomicBool::new(false);

pub fn watch() {
    extern "C" fn in_child() {
        IS_CHILD.store(true, Relaxed);
    }
    pthread_atfork(None, None, Some(in_child));
}

pub fn is_child() -> bool {
    IS_CHILD.load(Relaxed)
}

/// Ends a child that is about to use `device`, unless that is the host.
pub fn refuse_child(device: i64) {
    const DEFAULT: i64 = -1;
    const MESSAGE: &str =
        "gcnrt: a child of `fork` cannot use its parent's devices; call `exec` in it first\n";
    let number = || if device == DEFAULT { omp_get_default_device().into() } else { device };
    if is_child() && (0..omp_get_num_devices().into()).contains(&number()) {
        // SAFETY: the text has that length.
        unsafe { write(2, MESSAGE.as_ptr(), MESSAGE.len()) };
        _exit(1);
    }
}

macro_rules! data_constructs {
    ($($wrapper:ident $real:ident,)*) => {$(
        /// The arrays are those of [`Maps`](gcnrt_abi::offload::Maps).
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $wrapper(
            place: *const c_void, device: i64, count: i32, bases: usize, starts: usize, sizes: usize, kinds: usize, names: usize, mappers: usize,
        ) {
            unsafe extern "C" {
                fn $real(_: *const c_void, _: i64, _: i32, _: usize, _: usize, _: usize, _: usize, _: usize, _: usize);
            }
            refuse_child(device);
            // SAFETY: it is the program's own call.
            unsafe { $real(place, device, count, bases, starts, sizes, kinds, names, mappers) }
        }
    )*};
}
data_constructs! {
    __wrap___tgt_target_data_begin_mapper __real___tgt_target_data_begin_mapper,
    __wrap___tgt_target_data_end_mapper __real___tgt_target_data_end_mapper,
    __wrap___tgt_target_data_update_mapper __real___tgt_target_data_update_mapper,
}
