//! What the conformance runner, the fuzzer and the benchmarks share: installing tools, building
//! `gcnrt`, and running processes under a time limit.

pub mod apt;
pub mod finished;
pub mod gcnrt;
pub mod gpu;
pub mod other_llvm;
pub mod setup;
