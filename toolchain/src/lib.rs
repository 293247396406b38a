//! Finds the compilers and turns Rust crates into device bitcode.
