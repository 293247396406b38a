//! Compile, run and inspect OpenMP and Rust programs for AMD GPUs.

fn main() {}
