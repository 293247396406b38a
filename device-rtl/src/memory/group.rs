//! The memory that `dyn_groupprivate` gives each team.
//!
//! **Contract.** Any thread of an OpenMP kernel may ask. The host has chosen between dynamic LDS and,
//! if there is too little of that, global memory or none, and says so in the launch environment.

use crate::arch::{grid, lds};
use crate::release;
use crate::state::launch;
use core::ptr;

/// A team's block.
pub struct Block {
    /// Null if it has no bytes.
    pub start: *mut u8,
    /// Its size.
    pub bytes: usize,
    /// Whether it lies in LDS.
    pub is_lds: bool,
}

/// The calling thread's team's.
#[inline(always)]
pub fn block() -> Block {
    let described = || {
        let layout = release::current().launch.group_memory?;
        // SAFETY: the offsets are those of fields of these types, which only the host writes.
        unsafe {
            let bytes = *launch::field::<u32>(layout.bytes)? as usize;
            Some((bytes, *launch::field::<*mut u8>(layout.fallback)?))
        }
    };
    match described() {
        None | Some((0, _)) => Block { start: ptr::null_mut(), bytes: 0, is_lds: false },
        Some((bytes, fallback)) if fallback.is_null() => {
            Block { start: lds::dynamic(), bytes, is_lds: true }
        }
        Some((bytes, fallback)) => {
            let start = fallback.wrapping_add(bytes * grid::workgroup() as usize);
            Block { start, bytes, is_lds: false }
        }
    }
}
