//! libomptarget's own functions. It may have been opened with a library that keeps its symbols to itself.

use std::ffi::{CString, c_char, c_int, c_void};
use std::os::unix::ffi::OsStringExt;
use std::sync::LazyLock;

use gcnrt_abi::offload::{Binary, KernelArguments};
use simulator_report::process::{FAILED, fail};

use crate::process;

/// An `ident_t`.
#[repr(C)]
pub struct Place {
    flags: [u32; 4],
    /// `;FILE;FUNCTION;LINE;COLUMN;;`
    pub text: *const c_char,
}

pub type Array = *const u64;
pub type DataFunction = unsafe extern "C" fn(
    *const Place,
    i64,
    i32,
    Array,
    Array,
    Array,
    Array,
    *const *const c_char,
    *const *const c_void,
);

macro_rules! functions {
    ($($field:ident = $name:literal: $type:ty,)*) => {
        pub struct Functions {
            $(pub $field: $type,)*
        }

        // SAFETY: each is the function of that name, which has that type.
        pub static REAL: LazyLock<Functions> = LazyLock::new(|| unsafe {
            let library = open();
            Functions { $($field: std::mem::transmute::<*mut c_void, $type>(find(library, $name)),)* }
        });
    };
}
functions! {
    register = c"__tgt_register_lib": unsafe extern "C" fn(&Binary),
    unregister = c"__tgt_unregister_lib": unsafe extern "C" fn(&Binary),
    kernel = c"__tgt_target_kernel": unsafe extern "C" fn(*const Place, i64, i32, i32, *const c_void, *mut KernelArguments) -> c_int,
    begin = c"__tgt_target_data_begin_mapper": DataFunction,
    end = c"__tgt_target_data_end_mapper": DataFunction,
    update = c"__tgt_target_data_update_mapper": DataFunction,
    push_component = c"__tgt_push_mapper_component": unsafe extern "C" fn(*mut c_void, u64, u64, u64, u64, *const c_char),
    allocate = c"omp_target_alloc": extern "C" fn(usize, c_int) -> u64,
    free = c"omp_target_free": unsafe extern "C" fn(u64, c_int),
    copy = c"omp_target_memcpy": unsafe extern "C" fn(u64, u64, usize, usize, usize, c_int, c_int) -> c_int,
    associate = c"omp_target_associate_ptr": unsafe extern "C" fn(u64, u64, usize, usize, c_int) -> c_int,
    disassociate = c"omp_target_disassociate_ptr": extern "C" fn(u64, c_int) -> c_int,
    mapped_pointer = c"omp_get_mapped_ptr": extern "C" fn(u64, c_int) -> u64,
    device_count = c"omp_get_num_devices": extern "C" fn() -> c_int,
    default_device = c"omp_get_default_device": extern "C" fn() -> c_int,
}

fn open() -> *mut c_void {
    let is_it = |path: &std::path::PathBuf| {
        path.file_name().is_some_and(|it| it.to_string_lossy().starts_with("libomptarget.so"))
    };
    let path = process::areas().into_iter().map(|area| area.name).find(is_it);
    match path.and_then(|path| CString::new(path.into_os_string().into_vec()).ok()) {
        // SAFETY: it is loaded already, so nothing of it runs.
        Some(path) => unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_NOW | libc::RTLD_NOLOAD) },
        None => fail(FAILED, "the program offloads, but has not loaded libomptarget"),
    }
}

fn find(library: *mut c_void, name: &std::ffi::CStr) -> *mut c_void {
    // SAFETY: a handle that is not null is `dlopen`'s.
    let found = (!library.is_null()).then(|| unsafe { libc::dlsym(library, name.as_ptr()) });
    found
        .filter(|it| !it.is_null())
        .unwrap_or_else(|| fail(FAILED, format_args!("libomptarget has no {name:?}")))
}

/// The device that a construct's number means, unless that is the host.
pub fn device(number: i64) -> Option<i32> {
    let number = if number == -1 { (REAL.default_device)() } else { number.try_into().ok()? };
    (0..(REAL.device_count)()).contains(&number).then_some(number)
}

/// Where `host` is on a device, if it is present there.
pub fn on_device(host: u64, device: i32) -> Option<u64> {
    Some((REAL.mapped_pointer)(host, device)).filter(|&address| address != 0)
}
