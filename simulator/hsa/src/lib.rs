//! The simulator as `libhsa-runtime64.so`.
//!
//! A program that finds this library in place of ROCm's sees a CPU and some GPUs, as `simulator-settings` describes
//! them:
//!
//! ```sh
//! LD_LIBRARY_PATH=folder/of/the/library GCNRT_SIM_PROCESSOR=gfx942 ./program
//! ```
//!
//! rustdoc runs no example of a C library, so `tests/libomptarget.rs` runs this one.
//!
//! It behaves as ROCr does on a discrete GPU, and where hardware would misbehave in silence it refuses and says why.
//! `refusal` lists those rules. `exports` is the C boundary, and the modules beside it hold the objects of HSA.

mod agent;
mod copy;
mod executable;
mod exports;
mod fault;
mod handles;
mod packet;
mod pool;
mod queue;
mod refusal;
mod ring;
mod runtime;
mod signal;
mod signal_memory;
mod visible;

use simulator_system::{lock, process, records};
