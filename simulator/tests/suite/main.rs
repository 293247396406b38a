//! Runs kernels that LLVM has compiled or assembled through the simulator's public interface.

mod contiguous;
mod differential;
mod expressions;
mod faults;
mod lanes;
mod math;
mod scheduling;
mod stepping;
mod support;
