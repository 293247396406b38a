//! The C names that compilers and programs call. They convert arguments and delegate.
//!
//! Signatures are those of LLVM's `OMPKinds.def` and `omp.h`, to the bit: the optimiser only
//! recognises an entry point whose types match. What the caller must uphold is the contract at
//! the top of the module that is delegated to.

/// Defines exported functions that announce themselves when tracing is on.
///
/// They are always inlined. Besides being faster, that keeps the optimiser from merging two calls
/// of a routine such as `omp_get_level` across the edge of an inlined parallel region.
macro_rules! export {
    ($($(#[$attribute:meta])* fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)+) => {$(
        $(#[$attribute])*
        #[unsafe(no_mangle)]
        #[unsafe(link_section = "llvm:alwaysinline")]
        unsafe extern "C" fn $name($($parameters)*) $(-> $result)? {
            $crate::debug::trace(stringify!($name));
            $body
        }
    )+};
}

mod affinity;
mod kernel;
mod loops;
mod memory;
mod ompx;
mod plugin;
mod reduction;
mod routines;
mod synchronisation;
mod task;

/// A source location, which most entry points take first and we have no use for.
type Location = *const core::ffi::c_void;

/// `severity(warning)`. Any other value is fatal.
const WARNING: i32 = 1;
