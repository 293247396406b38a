//! Runs kernels that LLVM has compiled or assembled through the simulator's public interface.

mod arithmetic;
mod assembly;
mod buffers;
mod contiguous;
mod coverage;
mod differential;
mod expressions;
mod faults;
mod lanes;
mod math;
mod matrix;
mod rounding;
mod scheduling;
mod stepping;
mod support;
