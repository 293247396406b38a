//! Has flang 23 look again for the device's procedures, just before it empties all others.
//!
//! It marks them once, in its first pipeline. The second then adds helpers, such as the one for an integer's power.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::hooks::Opaque;

const CREATE_FILTER: &CStr = c"_ZN4mlir3omp25createHostOpFilteringPassEv";
const CREATE_MARKER: &CStr = c"_ZN4mlir3omp27createMarkDeclareTargetPassEv";
const ADD_PASS: &CStr =
    c"_ZN4mlir13OpPassManager7addPassESt10unique_ptrINS_4PassESt14default_deleteIS2_EE";

/// A `std::unique_ptr` is returned and passed through a pointer to it.
type Create = unsafe extern "C" fn(pass: *mut Opaque) -> *mut Opaque;
type Add = unsafe extern "C" fn(manager: Opaque, pass: *mut Opaque);

/// MLIR's functions, each with the one that takes its place.
pub const STAND_INS: [(&CStr, *const c_void); 2] =
    [(CREATE_FILTER, create_filter as Create as _), (ADD_PASS, add_pass as Add as _)];

static IS_FILTER_NEXT: AtomicBool = AtomicBool::new(false);

/// MLIR's own function. LLVM 22 lacks some, so the plugin cannot be linked to them.
///
/// # Safety
///
/// flang must call `symbol` too, and `F` must be its type.
unsafe fn real<F>(symbol: &CStr) -> F {
    // SAFETY: the caller vouches for the type.
    unsafe { std::mem::transmute_copy(&libc::dlsym(libc::RTLD_DEFAULT, symbol.as_ptr())) }
}

unsafe extern "C" fn create_filter(pass: *mut Opaque) -> *mut Opaque {
    IS_FILTER_NEXT.store(true, Relaxed);
    // SAFETY: this is the caller's argument.
    unsafe { real::<Create>(CREATE_FILTER)(pass) }
}

unsafe extern "C" fn add_pass(manager: Opaque, pass: *mut Opaque) {
    // SAFETY: these are the caller's arguments, and a new pass, which the manager takes over.
    unsafe {
        let add = real::<Add>(ADD_PASS);
        if IS_FILTER_NEXT.swap(false, Relaxed) {
            add(manager, real::<Create>(CREATE_MARKER)(&mut null_mut()));
        }
        add(manager, pass);
    }
}
