//! The release of LLVM that this archive is for.
//!
//! The Rust code is the same for all. Each archive gets the number as a constant, before it is optimised,
//! so a use of [`current`] costs nothing.

use gcnrt_abi::llvm::Release;

unsafe extern "C" {
    #[link_name = "gcnrt.llvm_major"]
    safe fn llvm_major() -> u32;
}

/// Its layouts.
#[inline(always)]
pub fn current() -> &'static Release {
    Release::of(llvm_major()).unwrap_or(Release::DEFAULT)
}
