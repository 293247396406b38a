//! Variables in LDS, the memory that the threads of a block share.
//!
//! LDS holds garbage when a block starts, so each variable must be written before it is read. A
//! kernel pays only for the variables that it still reads once it has been optimised.

unsafe extern "C" {
    #[link_name = "gcnrt.object_size"]
    safe fn object_size(object: *const u8) -> usize;
    /// The start of the LDS that the launch asked for beyond the kernel's variables.
    #[link_name = "gcnrt.lds.dynamic"]
    pub safe fn dynamic() -> *mut u8;
    /// Has no definition, so nothing links unless the optimiser removes each call.
    safe fn gcnrt_lds_variable_and_rust_type_differ_in_size();
}

/// Gives a Rust type to a variable of `amdgpu.ll`.
///
/// # Safety
///
/// `address` must be that of an LDS variable, aligned for `T` and given no other type.
#[inline(always)]
pub unsafe fn typed<T>(address: *const u8) -> &'static T {
    if object_size(address) != size_of::<T>() {
        gcnrt_lds_variable_and_rust_type_differ_in_size();
    }
    // SAFETY: the size was just checked, and the variable lives as long as the block.
    unsafe { &*address.cast() }
}

/// Declares `fn name() -> &'static Type` for the LDS variable `@gcnrt.name`.
///
/// The type is built from `Cell`s where barriers order the accesses, and from atomics elsewhere.
macro_rules! variables {
    ($($(#[$doc:meta])* $name:ident: $type:ty;)+) => {$(
        $(#[$doc])*
        #[inline(always)]
        fn $name() -> &'static $type {
            unsafe extern "C" {
                #[link_name = concat!("gcnrt.lds.", stringify!($name))]
                safe fn address() -> *const u8;
            }
            // SAFETY: this is the one declaration of the variable.
            unsafe { $crate::arch::lds::typed(address()) }
        }
    )+};
}
pub(crate) use variables;
