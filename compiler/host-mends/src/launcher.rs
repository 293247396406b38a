//! With `GCNRT_LAUNCHER` set to a `gcnrt`, a program starts again under its `run`.
//!
//! That is for test suites, which start a program by its path, from a script or through MPI. Without a GPU, it would
//! pass on the host.

use core::ffi::{CStr, c_char, c_int, c_void};
use core::{ptr, slice};

use gcnrt_abi::offload::LAUNCHER_VARIABLE;

unsafe extern "C" {
    safe fn calloc(count: usize, bytes: usize) -> *mut u64;
    safe fn _exit(status: c_int) -> !;
    fn secure_getenv(name: *const c_char) -> *const c_char;
    fn unsetenv(name: *const c_char) -> c_int;
    fn realpath(path: *const c_char, room: *mut c_void) -> *const c_char;
    fn execvp(program: *const c_char, arguments: *const *const c_char) -> c_int;
    fn dprintf(file: c_int, format: *const c_char, ...) -> c_int;
}

/// Ahead of the constructor that registers the images, whose priority is 101, and of the file's own. A library's
/// constructors run before the program's, so its copy acts for a program that has one too.
#[used]
#[unsafe(link_section = ".init_array.00100")]
static AT_START: unsafe extern "C" fn(c_int, *const *const c_char) = start_again;

/// # Safety
///
/// The arguments must be those of `main`, which is what the C library gives a constructor.
unsafe extern "C" fn start_again(count: c_int, arguments: *const *const c_char) {
    // SAFETY: every text is a C string, and the new list has room for the old one, four more and a null.
    unsafe {
        let launcher = secure_getenv(LAUNCHER_VARIABLE.as_ptr());
        if launcher.is_null() || *launcher == 0 || !crate::images::is_program_marked() {
            return;
        }
        let old = slice::from_raw_parts(arguments, count as usize);
        let Some((&name, rest)) = old.split_first() else { return };
        let new = calloc(old.len() + 5, size_of::<*const c_char>()).cast::<*const c_char>();
        if !new.is_null() {
            let start =
                [launcher, c"run".as_ptr(), c"--quiet".as_ptr(), c"--".as_ptr(), own_path(name)];
            for (index, &word) in start.iter().chain(rest).enumerate() {
                new.add(index).write(word);
            }
            unsetenv(LAUNCHER_VARIABLE.as_ptr());
            execvp(launcher, new);
        }
        dprintf(
            2,
            c"gcnrt: cannot run %s, which %s names: %m\n".as_ptr(),
            launcher,
            LAUNCHER_VARIABLE.as_ptr(),
        );
        _exit(2);
    }
}

/// The name under which the program was started if that leads to its file, and else the file's own path.
///
/// # Safety
///
/// `name` must be a C string.
unsafe fn own_path(name: *const c_char) -> *const c_char {
    // SAFETY: as promised, and `realpath` gives null or a new C string.
    unsafe {
        let real = |path| realpath(path, ptr::null_mut()).as_ref().map(|it| CStr::from_ptr(it));
        let is_path = CStr::from_ptr(name).to_bytes().contains(&b'/');
        match real(c"/proc/self/exe".as_ptr()) {
            Some(own) if !is_path || real(name) != Some(own) => own.as_ptr(),
            _ => name,
        }
    }
}
