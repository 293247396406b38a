//! A thread's private stack, and buffers that use it while it lasts.

use alloc::alloc::{Layout, handle_alloc_error};
use core::ffi::c_void;
use core::slice;

use bytemuck::Pod;

use crate::sys;

/// The bytes of stack that this launch gave each thread.
#[inline]
pub fn size() -> usize {
    sys::gcnrt_stack_size()
}

/// How many of them lie beyond the frames that are in use.
#[inline]
pub fn remaining() -> usize {
    sys::gcnrt_stack_remaining()
}

/// Lends `body` a buffer of `len` zeros: on the stack if 2 KiB would still remain, and otherwise on
/// the heap. Each thread decides for itself, so `body` should hold no barrier.
///
/// ```
/// fn median(x: &[u32]) -> u32 {
///     gcnrt_device::stack::with_buffer(x.len(), |copy| {
///         copy.copy_from_slice(x);
///         *copy.select_nth_unstable(x.len() / 2).1
///     })
/// }
/// ```
///
/// # Panics
///
/// If the heap has no room either.
pub fn with_buffer<T: Pod, R>(len: usize, body: impl FnOnce(&mut [T]) -> R) -> R {
    const { assert!(align_of::<T>() <= 16, "a buffer is aligned to 16 bytes") };
    let layout = Layout::array::<T>(len).expect("the buffer is larger than memory");
    let (mut body, mut result) = (Some(body), None);
    lend(layout.size(), &mut |buffer| {
        let start = buffer.cast::<T>();
        // SAFETY: the buffer has room for `len` aligned elements, and zeros are a valid `Pod`.
        let elements = unsafe {
            start.write_bytes(0, len);
            slice::from_raw_parts_mut(start, len)
        };
        result = body.take().map(|body| body(elements));
    });
    result.unwrap_or_else(|| handle_alloc_error(layout))
}

/// Calls `body` with `bytes` of memory, unless there is no room.
fn lend<F: FnMut(*mut c_void)>(bytes: usize, body: &mut F) {
    unsafe extern "C" fn call<F: FnMut(*mut c_void)>(buffer: *mut c_void, body: *mut c_void) {
        // SAFETY: the runtime hands back the context that it was given, which is an `F`.
        unsafe { (*body.cast::<F>())(buffer) }
    }
    // SAFETY: `call` is the function for that context, which outlives this call.
    unsafe { sys::gcnrt_with_buffer(bytes, call::<F>, (&raw mut *body).cast()) };
}
