//! Keeps flang 23 from emptying the helpers that it has written for the device.
//!
//! Its first pipeline marks each procedure as the host's or the device's. The second adds helpers, such as those for an
//! integer's power and for `workshare`, and at its end takes all that has no mark for the host's. That step is put off
//! until they have one.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;

use crate::hooks::Opaque;
use crate::mlir::Module;
use crate::omp;

const CREATE_FILTER: &CStr = c"_ZN4mlir3omp25createHostOpFilteringPassEv";
/// This pass has nothing left to do by then.
const CREATE_IDLE: &CStr = c"_ZN4mlir34createReconcileUnrealizedCastsPassEv";

/// A `std::unique_ptr` is returned through a pointer to it.
type Create = unsafe extern "C" fn(pass: &mut Opaque) -> &mut Opaque;

/// MLIR's function, and the one that takes its place.
pub const STAND_IN: (&CStr, *const c_void) = (CREATE_FILTER, create_harmless as Create as _);

unsafe extern "C" fn create_harmless(pass: &mut Opaque) -> &mut Opaque {
    *pass = create(CREATE_IDLE);
    pass
}

/// One of the two passes. LLVM 22 lacks the filter, so the plugin cannot be linked to its maker.
fn create(maker: &CStr) -> Opaque {
    // SAFETY: both are in MLIR's shared library, and have this type.
    unsafe {
        let maker: Create = std::mem::transmute(libc::dlsym(libc::RTLD_DEFAULT, maker.as_ptr()));
        *maker(&mut null_mut())
    }
}

/// Marks the helpers, and then takes the step that was put off. Says whether that succeeded.
pub fn mark_and_filter(module: &Module) -> bool {
    for function in module.find(&["llvm.func"]) {
        let is_helper = !function.has(omp::DECLARE_TARGET) && !function.children().is_empty();
        if is_helper && function.find(&["omp.target"]).is_empty() {
            omp::declare_for_device(function);
        }
    }
    // SAFETY: the pass is new, and no handle is left.
    unsafe { module.run_pass(create(CREATE_FILTER)) }
}
