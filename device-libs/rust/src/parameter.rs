//! The types that a kernel may take, and the function that the host really launches.

use core::slice;

use bytemuck::Pod;
use gcnrt_abi::entry::{Read, Write};

use crate::{Output, Scalar, Shared};

/// Makes a parameter from the host's copy of it.
///
/// # Safety
///
/// The host must have passed a `T`, as [`Copied`](gcnrt_abi::entry::Copied) says.
#[inline]
pub unsafe fn copy<T: Pod>(address: *const u8) -> T {
    // SAFETY: passed on from the caller. A buffer is aligned to a page.
    unsafe { address.cast::<T>().read() }
}

/// Makes a slice parameter. It borrows `start`, so a kernel that asks for `'static` does not compile.
///
/// # Safety
///
/// The host must have passed a buffer of `len` elements, as the marker `M` says.
#[inline]
pub unsafe fn lend<'a, M, S: Slice<'a, M>>(start: &'a *mut u8, len: usize) -> S {
    // SAFETY: passed on from the caller.
    unsafe { S::new(*start, len) }
}

/// A parameter that lasts for `'a`, and that the host passes as the marker `M` says.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take `{Self}`",
    note = "it may take `T`, `&[T]`, `Output<T>` and `&[Shared<T>]`, where `T` is `Pod`"
)]
pub trait Slice<'a, M> {
    /// # Safety
    ///
    /// As for [`lend`].
    unsafe fn new(start: *mut u8, len: usize) -> Self;
}

impl<'a, T: Pod> Slice<'a, Read<T>> for &'a [T] {
    #[inline]
    unsafe fn new(start: *mut u8, len: usize) -> Self {
        // SAFETY: the host's borrow keeps the buffer alive, and keeps every kernel from writing it.
        unsafe { slice::from_raw_parts(start.cast(), len) }
    }
}

impl<'a, T: Scalar> Slice<'a, Write<T>> for &'a [Shared<T>] {
    #[inline]
    unsafe fn new(start: *mut u8, len: usize) -> Self {
        // SAFETY: the host borrows the buffer exclusively, and a `Shared<T>` has the layout of `T`.
        unsafe { slice::from_raw_parts(start.cast(), len) }
    }
}

impl<'a, T: Pod> Slice<'a, Write<T>> for Output<'a, T> {
    #[inline]
    unsafe fn new(start: *mut u8, len: usize) -> Self {
        // SAFETY: the host borrows the buffer exclusively, and each thread does this once.
        unsafe { Self::from_raw_parts(start.cast(), len) }
    }
}

/// Exports a kernel and the symbol that vouches for its signature. The attribute leaves this to a
/// macro of this crate so that the user's crate needs no unstable feature.
#[cfg(target_arch = "amdgpu")]
#[doc(hidden)]
#[macro_export]
#[allow_internal_unstable(abi_gpu_kernel)]
macro_rules! __export_kernel {
    ($name:expr, $signature:expr, ($($parameters:tt)*) $call:expr) => {
        #[unsafe(export_name = $signature)]
        static __SIGNATURE: u8 = 0;

        #[unsafe(export_name = $name)]
        extern "gpu-kernel" fn __launched($($parameters)*) {
            $call
        }
    };
}

/// On the host there is nothing to export, but the call is checked all the same.
#[cfg(not(target_arch = "amdgpu"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __export_kernel {
    ($name:expr, $signature:expr, ($($parameters:tt)*) $call:expr) => {
        #[allow(dead_code, clippy::too_many_arguments)]
        fn __launched($($parameters)*) {
            $call
        }
    };
}
