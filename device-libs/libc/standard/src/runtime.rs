//! What this member takes from the one that holds the runtime.

use c_text::format::Arguments;
use core::cell::UnsafeCell;
use core::ffi::{CStr, c_void};
use gcnrt_abi::libc::Request;

pub const EIO: i32 = 5;
pub const EINVAL: i32 = 22;
pub const ERANGE: i32 = 34;
pub const EILSEQ: i32 = 84;

unsafe extern "C" {
    fn __gcnrt_alone(act: unsafe extern "C" fn(*mut c_void), context: *mut c_void);
    fn __gcnrt_fatal(message: *const u8) -> !;
    #[allow(improper_ctypes, reason = "both sides are Rust, from one build")]
    fn __gcnrt_host_request(request: &Request) -> u64;
    safe fn __errno_location() -> *mut i32;
    pub safe fn __gcnrt_host_function(device: u64) -> u64;
    pub safe fn malloc(size: usize) -> *mut u8;
    pub fn free(block: *mut u8);
    pub fn fflush(stream: *const u8) -> i32;
    pub fn fprintf(stream: *const u8, template: *const u8, ...) -> i32;
    pub fn vfprintf(stream: *const u8, template: *const u8, arguments: Arguments) -> i32;
    pub fn vsnprintf(
        buffer: *mut u8,
        size: usize,
        template: *const u8,
        arguments: Arguments,
    ) -> i32;
}

/// Says what went wrong, and stops the kernel.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse optsize")]
pub fn fatal(message: &CStr) -> ! {
    // SAFETY: it is a C string.
    unsafe { __gcnrt_fatal(message.as_ptr().cast()) }
}

pub fn errno() -> i32 {
    // SAFETY: it is this thread's own.
    unsafe { __errno_location().read() }
}

pub fn set_errno(code: i32) {
    // SAFETY: it is this thread's own.
    unsafe { __errno_location().write(code) }
}

/// Proof that no other thread of the image is in [`alone`].
pub struct Alone(());

/// Runs `act` in each active lane in turn, under the library's one lock. It must not come here again.
#[inline(always)]
pub fn alone<R: Default>(mut act: impl FnMut(&Alone) -> R) -> R {
    #[inline(never)]
    #[unsafe(link_section = "llvm:noinline norecurse cold \"gcnrt-few-registers\"")]
    fn erased<F: FnMut()>(mut act: F) {
        unsafe extern "C" fn run<F: FnMut()>(act: *mut c_void) {
            // SAFETY: it is the closure below.
            unsafe { (*act.cast::<F>())() }
        }
        // SAFETY: the closure outlives the call.
        unsafe { __gcnrt_alone(run::<F>, (&raw mut act).cast()) }
    }
    let mut result = R::default();
    erased(|| result = act(&Alone(())));
    result
}

impl Alone {
    /// # Safety
    ///
    /// The request must be what its opcode asks for, with room for the reply.
    pub unsafe fn request(&self, request: &Request) -> u64 {
        // SAFETY: only this lane is active, and the caller vouches for the rest.
        unsafe { __gcnrt_host_request(request) }
    }
}

/// A variable that all threads share.
pub struct Guarded<T>(UnsafeCell<T>);

// SAFETY: only the holder of the lock reaches it.
unsafe impl<T> Sync for Guarded<T> {}

impl<T> Guarded<T> {
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    pub fn get(&self, _: &Alone) -> *mut T {
        self.0.get()
    }
}
