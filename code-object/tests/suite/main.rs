//! Tests on objects that LLVM builds, with LLVM's own readers as the reference.

mod checks;
mod containers;
mod damage;
mod exercise;
mod fields;
mod lab;
mod pal;
mod table;
