//! The hardware: every intrinsic that the runtime uses, and the wrappers of `amdgpu.ll`.
//!
//! Nothing here knows OpenMP's rules or keeps any state. Nor does anything know which processor it
//! is for. The wave size in particular is a value that only becomes a constant in the user's final
//! link.
//!
//! Three facts about these processors shape everything above this layer:
//!
//! - The lanes of a wave share one program counter. While some lanes run, the others are stopped,
//!   so **a lane can never wait for another lane of its wave**.
//! - The hardware barrier counts waves, not lanes, and it counts all of a team's live waves.
//! - A thread's stack is private. Its address names another thread's own stack in that thread.

pub mod call;
pub mod grid;
pub mod lds;
pub mod memory;
pub mod note;
pub mod sync;
pub mod wave;

/// Stops the kernel, and has the host told that it failed.
///
/// Not inlined: on gfx11, llc 22 fails on a call that is laid out after a trap instruction.
#[inline(never)]
#[unsafe(link_section = "llvm:noinline norecurse cold")]
pub fn trap() -> ! {
    core::intrinsics::abort()
}

/// `1 / value` in one instruction, to 23 bits at least.
#[inline(always)]
pub fn rough_reciprocal(value: f64) -> f64 {
    reciprocal(value)
}

/// `a * b + c`, rounded once.
#[inline(always)]
pub fn multiply_add(a: f64, b: f64, c: f64) -> f64 {
    core::intrinsics::fmaf64(a, b, c)
}

/// [`trap`] as an instruction, for a function that makes no call.
#[inline(always)]
pub fn trap_in_leaf() -> ! {
    core::intrinsics::abort()
}

/// The square root, correctly rounded.
pub fn sqrt(value: f64) -> f64 {
    core::intrinsics::sqrtf64(value)
}

unsafe extern "C" {
    #[link_name = "gcnrt.reciprocal"]
    safe fn reciprocal(value: f64) -> f64;
    /// Has the driver wake whoever waits for `event`, which all active lanes share.
    #[link_name = "gcnrt.interrupt_host"]
    pub safe fn interrupt_host(event: u32);
    /// A [`trap`] that the compiler takes to return. Inside loops that is much cheaper than one
    /// more way out of each of them, for which every trip would have to keep a mask of lanes.
    #[link_name = "gcnrt.trap_in_passing"]
    pub safe fn trap_in_passing();
}
