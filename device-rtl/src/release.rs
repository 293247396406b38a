//! The release of LLVM that this archive is for.
//!
//! The Rust code is the same for all. Each archive gets the number as a constant, before it is optimised,
//! so a use of [`current`] costs nothing.

use gcnrt_abi::llvm::{RELEASES, Release as Llvm};

unsafe extern "C" {
    #[link_name = "gcnrt.llvm_major"]
    safe fn llvm_major() -> u32;
}

/// Its layouts.
#[inline(always)]
pub fn current() -> &'static Llvm {
    // Not `Llvm::of`: the optimiser does not know that the address of a constant is not null.
    let index = llvm_major().wrapping_sub(Llvm::DEFAULT.major) as usize;
    &RELEASES[index.min(RELEASES.len() - 1)]
}
