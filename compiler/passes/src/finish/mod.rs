//! What rustc's bitcode needs before it can be linked for the device, and that rustc has no flag for.
//! `toolchain` runs these through `opt`.

pub mod any_processor;
pub mod lds_statics;
pub mod section_attributes;
pub mod slow_paths;
pub mod symbols;
