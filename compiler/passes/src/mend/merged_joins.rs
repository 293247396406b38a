//! Keeps the code generator from merging the ends of nested divergent branches.
//!
//! Where nothing lies between the inner end and the outer one, it drops the instruction that brings
//! the inner branch's lanes back. The register allocator comes later, and may put a reload there.

use crate::ir::{Module, option};

const MERGE: &str = "amdgpu-remove-redundant-endcf";

pub fn run(_: &Module) {
    if !option::is_given(MERGE) {
        option::give(MERGE, "false");
    }
}
