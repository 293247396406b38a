//! Variables in LDS, the memory that the threads of a workgroup share.
//!
//! LDS holds garbage when a workgroup starts, so each variable must be written before it is read. A
//! kernel pays only for the variables that it still reads once it has been optimised.

use core::cell::UnsafeCell;
use core::mem::MaybeUninit;

unsafe extern "C" {
    /// The start of the LDS that the launch asked for beyond the kernel's variables.
    #[link_name = "gcnrt.lds.dynamic"]
    pub safe fn dynamic() -> *mut u8;
}

/// The static behind one of [`variables`].
#[repr(transparent)]
pub struct Storage<T>(UnsafeCell<MaybeUninit<T>>);

// SAFETY: each variable's type is built from `Cell`s where barriers order the accesses, and from
// atomics elsewhere.
unsafe impl<T> Sync for Storage<T> {}

impl<T> Storage<T> {
    /// rustc has no LDS. The build moves a zeroed static there if it is in the right section.
    pub const fn zeroed() -> Self {
        Self(UnsafeCell::new(MaybeUninit::zeroed()))
    }

    /// The calling workgroup's copy.
    #[inline(always)]
    pub fn get(&self) -> &T {
        // SAFETY: all of a variable's bytes are in cells, which are written before they are read.
        unsafe { &*self.0.get().cast() }
    }
}

/// Declares `fn name() -> &'static Type` for a variable in LDS. Each is a symbol of its own, so that
/// the optimiser can delete it by itself.
///
/// An array with an element for each thread ends in `= "gcnrt.per_thread.NAME"`. By that symbol the
/// plugin cuts it down to the image's largest workgroup, so only a thread's number may index it.
macro_rules! variables {
    ($($(#[$doc:meta])* $name:ident: $type:ty $(= $symbol:literal)?;)+) => {$(
        $(#[$doc])*
        #[inline(always)]
        fn $name() -> &'static $type {
            #[unsafe(link_section = "llvm:lds-state")]
            $(#[unsafe(export_name = $symbol)])?
            static STORAGE: $crate::arch::lds::Storage<$type> = $crate::arch::lds::Storage::zeroed();
            STORAGE.get()
        }
    )+};
}
pub(crate) use variables;
