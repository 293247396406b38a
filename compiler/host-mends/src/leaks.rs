//! `teardown-leaks`.
//!
//! As it shuts down, libomptarget forgets memory that it has not freed, and LeakSanitizer would fail every program for
//! that. The sanitizer checks only once, so it is asked to do so just before. Whatever is freed later is still reachable.

use crate::dlsym;

/// Runs the check, if the program has the sanitizer and is ending. A library may merely be unloaded.
pub fn check_now() {
    // SAFETY: the name is a C string, and that of a function with no arguments. Null stands for every library.
    let check = unsafe { dlsym(core::ptr::null_mut(), c"__lsan_do_leak_check".as_ptr()) };
    if let Some(check) = check.filter(|_| is_in_main_program()) {
        check();
    }
}

/// Whether this copy of the code is the program's, and not a shared library's.
fn is_in_main_program() -> bool {
    const AT_PHDR: usize = 3;
    /// Which word of an ELF header holds the offset of the program headers.
    const E_PHOFF: usize = 4;
    unsafe extern "C" {
        safe fn getauxval(kind: usize) -> usize;
        /// The linker defines it for each file.
        safe static __ehdr_start: [usize; 8];
    }
    getauxval(AT_PHDR) == __ehdr_start.as_ptr().addr() + __ehdr_start[E_PHOFF]
}
