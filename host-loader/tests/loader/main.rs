//! The loader, through its public API, on the simulator.

mod faults;
mod host_calls;
mod launching;
mod memory;
mod misuse;
mod openmp;
mod patching;
mod planning;
mod support;
