//! The C boundary: functions that take the place of the C library's and libdrm's.
//!
//! Each passes on what is not about the driver. `open` and `ioctl` are variadic in C; on Linux, a call of one is the same as
//! that of a function with one more integer.

use std::ffi::{CStr, c_char, c_int, c_ulong, c_void};
use std::os::fd::{BorrowedFd, IntoRawFd};
use std::ptr::{null_mut, with_exposed_provenance_mut};
use std::sync::{Mutex, MutexGuard, OnceLock};

use bytemuck::Pod;
use libc::{DIR, FILE, dirent64, mode_t};
use rustix::io::Errno;
use simulator_settings::PRODUCT_PREFIX;
use simulator_system::{lock, process};

use crate::{DRIVER, Result, STARTED, topology};

/// The function of this name and type that would have been called without this library.
macro_rules! next {
    ($name:expr, $type:ty) => {{
        static NEXT: OnceLock<$type> = OnceLock::new();
        // SAFETY: the C library has the function, with this type.
        *NEXT.get_or_init(|| unsafe {
            std::mem::transmute::<*mut c_void, $type>(libc::dlsym(
                libc::RTLD_NEXT,
                concat!($name, "\0").as_ptr().cast(),
            ))
        })
    }};
}

/// Memory that the caller of a request has named.
#[derive(Clone, Copy)]
pub struct Caller(u64);

impl Caller {
    /// Other memory, which the request names through this.
    pub fn follow(self, address: u64) -> Self {
        Self(address)
    }

    pub fn after<T>(self) -> Self {
        Self(self.0 + size_of::<T>() as u64)
    }

    fn element<T>(self, index: u32) -> *mut T {
        with_exposed_provenance_mut::<T>(self.0 as usize).wrapping_add(index as usize)
    }

    pub fn read<T: Pod>(self, index: u32) -> T {
        // SAFETY: only `ioctl` makes a `Caller`, whose own caller promises all that the request's structure names.
        unsafe { self.element::<T>(index).read_unaligned() }
    }

    pub fn write<T: Pod>(self, index: u32, value: T) {
        // SAFETY: as for `read`.
        unsafe { self.element::<T>(index).write_unaligned(value) }
    }
}

fn or_errno<T>(result: Result<T>, failed: T) -> T {
    result.unwrap_or_else(|error| {
        // SAFETY: it is this thread's own variable.
        unsafe { *libc::__errno_location() = error.raw_os_error() };
        failed
    })
}

fn descriptor(file: std::io::Result<std::fs::File>) -> c_int {
    or_errno(
        file.map(IntoRawFd::into_raw_fd)
            .map_err(|it| Errno::from_io_error(&it).unwrap_or(Errno::IO)),
        -1,
    )
}

/// # Safety
///
/// `path` is null or a C string.
unsafe fn text<'a>(path: *const c_char) -> &'a str {
    // SAFETY: as promised.
    if path.is_null() { "" } else { unsafe { CStr::from_ptr(path) }.to_str().unwrap_or_default() }
}

/// A descriptor of the driver's file at `path`, or -1, unless the path is not the driver's.
fn open_own(path: &str) -> Option<c_int> {
    let minor = path.strip_prefix("/dev/dri/renderD").and_then(|minor| minor.parse().ok());
    let file = match minor {
        _ if path == "/dev/kfd" => DRIVER.queues.doorbells.try_clone(),
        Some(topology::FIRST_MINOR..) => DRIVER.buffers.file.try_clone(),
        _ => topology::open(path)?,
    };
    Some(descriptor(file))
}

macro_rules! openers {
    ($($open:ident $fopen:ident $readdir:ident;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $open(path: *const c_char, flags: c_int, mode: mode_t) -> c_int {
            let next = next!(stringify!($open), unsafe extern "C" fn(*const c_char, c_int, ...) -> c_int);
            // SAFETY: the caller keeps this function's contract.
            unsafe { open_own(text(path)).unwrap_or_else(|| next(path, flags, mode)) }
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $fopen(path: *const c_char, mode: *const c_char) -> *mut FILE {
            let next = next!(stringify!($fopen), unsafe extern "C" fn(*const c_char, *const c_char) -> *mut FILE);
            // SAFETY: the caller keeps this function's contract, and the descriptor is new.
            unsafe {
                match open_own(text(path)) {
                    None => next(path, mode),
                    Some(-1) => null_mut(),
                    Some(descriptor) => libc::fdopen(descriptor, mode),
                }
            }
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $readdir(folder: *mut DIR) -> *mut dirent64 {
            let next = next!(stringify!($readdir), unsafe extern "C" fn(*mut DIR) -> *mut dirent64);
            // SAFETY: the caller keeps this function's contract.
            next_entry(folder).unwrap_or_else(|| unsafe { next(folder) })
        }
    )*};
}
openers! {
    open fopen readdir;
    open64 fopen64 readdir64;
}

/// An open folder of the topology, whose entries are numbers. A real one lends it a handle.
struct Folder {
    handle: usize,
    numbers: std::ops::Range<usize>,
    entry: Box<dirent64>,
}

static FOLDERS: OnceLock<Mutex<Vec<Folder>>> = OnceLock::new();

/// A process that has opened none takes no lock, and nor does a child, in which it may be held for ever.
fn folders() -> Option<MutexGuard<'static, Vec<Folder>>> {
    FOLDERS.get().filter(|_| !process::is_forked()).map(lock)
}

fn next_entry(handle: *mut DIR) -> Option<*mut dirent64> {
    let mut folders = folders()?;
    let folder = folders.iter_mut().find(|folder| folder.handle == handle.addr())?;
    let Some(number) = folder.numbers.next() else { return Some(null_mut()) };
    let name = format!("{number}\0");
    folder.entry.d_name.iter_mut().zip(name.bytes()).for_each(|(to, byte)| *to = byte as c_char);
    Some(&raw mut *folder.entry)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn opendir(path: *const c_char) -> *mut DIR {
    let next = next!("opendir", unsafe extern "C" fn(*const c_char) -> *mut DIR);
    // SAFETY: the caller keeps this function's contract.
    let Some(count) = topology::entries(unsafe { text(path) }) else {
        // SAFETY: likewise.
        return unsafe { next(path) };
    };
    // SAFETY: the path is a C string.
    let handle = unsafe { next(c"/".as_ptr()) };
    let entry = dirent64 { d_ino: 1, d_off: 0, d_reclen: 0, d_type: libc::DT_DIR, d_name: [0; _] };
    lock(FOLDERS.get_or_init(Mutex::default)).push(Folder {
        handle: handle.addr(),
        numbers: 0..count,
        entry: entry.into(),
    });
    handle
}

#[unsafe(no_mangle)]
unsafe extern "C" fn closedir(handle: *mut DIR) -> c_int {
    folders().iter_mut().for_each(|all| all.retain(|folder| folder.handle != handle.addr()));
    let next = next!("closedir", unsafe extern "C" fn(*mut DIR) -> c_int);
    // SAFETY: the caller keeps this function's contract.
    unsafe { next(handle) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ioctl(file: c_int, request: c_ulong, argument: *mut c_void) -> c_int {
    let [number, family, ..] = request.to_le_bytes();
    if let (b'K', 0.., Some(driver)) = (family, file, STARTED.get())
        // SAFETY: it is only looked at, which fails if it is not open.
        && driver.queues.is_kfd(unsafe { BorrowedFd::borrow_raw(file) })
    {
        return or_errno(
            driver.ioctl(number, Caller(argument.expose_provenance() as u64)).map(|()| 0),
            -1,
        );
    }
    let next = next!("ioctl", unsafe extern "C" fn(c_int, c_ulong, ...) -> c_int);
    // SAFETY: the caller keeps this function's contract.
    unsafe { next(file, request, argument) }
}

#[unsafe(export_name = "drmOpenRender")]
extern "C" fn drm_open_render(_minor: c_int) -> c_int {
    descriptor(DRIVER.buffers.file.try_clone())
}

#[unsafe(no_mangle)]
extern "C" fn amdgpu_device_get_fd(_device: usize) -> c_int {
    descriptor(DRIVER.buffers.file.try_clone())
}

/// The devices are all alike, so any handle but null will do.
#[unsafe(no_mangle)]
extern "C" fn amdgpu_device_initialize(
    _file: c_int,
    major: &mut u32,
    minor: &mut u32,
    device: &mut usize,
) -> c_int {
    (*major, *minor, *device) = (3, 57, 1);
    0
}

#[unsafe(no_mangle)]
extern "C" fn amdgpu_device_deinitialize(_device: usize) -> c_int {
    0
}

#[unsafe(no_mangle)]
extern "C" fn amdgpu_get_marketing_name(_device: usize) -> *const c_char {
    static NAME: OnceLock<String> = OnceLock::new();
    NAME.get_or_init(|| format!("{PRODUCT_PREFIX}{}\0", DRIVER.system.target.processor))
        .as_ptr()
        .cast()
}

/// Of `amdgpu_gpu_info`, ROCr needs only the clock's rate, in kHz.
#[unsafe(no_mangle)]
unsafe extern "C" fn amdgpu_query_gpu_info(_device: usize, info: *mut [u32; 104]) -> c_int {
    let mut words = [0; _];
    words[18] = (simulator::CLOCK_FREQUENCY / 1000) as u32;
    // SAFETY: the caller has room for the structure.
    unsafe { info.write(words) };
    0
}
