//! What libomptarget knows of the devices, and `deviceless-callback`.

use core::ffi::{c_char, c_int, c_void};
use core::ptr::null_mut;

use crate::dlsym;

/// Serves a host call, given its port and the lanes of a wave.
type Callback = *const c_void;

unsafe extern "C" {
    fn dlvsym(
        library: *mut c_void,
        name: *const c_char,
        version: *const c_char,
    ) -> Option<extern "C" fn() -> c_int>;
}

/// How many there are. libomp has a function of the same name, which finds none once the library that loaded it has gone.
pub fn count() -> c_int {
    // SAFETY: the texts are C strings, and name libomptarget's function of that type.
    let count = unsafe { dlvsym(null_mut(), c"omp_get_num_devices".as_ptr(), c"VERS1.0".as_ptr()) };
    count.map_or(0, |count| count())
}

/// Without a device there is no server to tell. Every program of flang 23's calls this as it starts.
#[unsafe(no_mangle)]
extern "C" fn __wrap___tgt_register_rpc_callback(callback: Callback) {
    // SAFETY: the name is a C string, and that of a function of this type. LLVM 22 may lack it.
    let real: Option<extern "C" fn(Callback)> =
        unsafe { core::mem::transmute(dlsym(null_mut(), c"__tgt_register_rpc_callback".as_ptr())) };
    if let Some(real) = real.filter(|_| count() > 0) {
        real(callback);
    }
}
