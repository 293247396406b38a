//! An AMD GPU that can be stepped, stopped and resumed.
//!
//! A [`Gpu`] loads code objects into a [`Memory`], and turns a dispatch packet into a [`Launch`]. A
//! [`Machine`] holds that launch's waves. Each host thread steps it with a [`Runner`], which is given a
//! [`Scheduler`] and tells a [`Listener`] what happens. It reports facts, and words none of them.
//!
//! `simulator/tests/suite/stepping.rs` stops a kernel, reads a register and goes on.
//!
//! | Module | Job |
//! |---|---|
//! | `memory`, `image`, `code` | Allocations and their bounds; loading and source lines; basic blocks |
//! | `gpu`, `launch`, `start` | The device; a dispatch that it accepts; each wave's first registers |
//! | `machine`, `compute_unit`, `workgroup` | Where workgroups are resident, and which wave runs next |
//! | `execute` | Runs one wave, and notices when it only polls |
//! | `event`, `schedule`, `clock` | What the machine is given |

mod clock;
mod code;
mod compute_unit;
mod event;
mod exception;
mod execute;
mod gpu;
mod image;
mod launch;
mod machine;
mod memory;
mod schedule;
mod start;
mod workgroup;

pub use clock::{CLOCK_FREQUENCY, Clock, VirtualTime, clock};
pub use code::{BasicBlock, Code, Counts};
pub use compute_unit::Residency;
pub use event::{Breakpoint, Issue, Listener};
pub use exception::{Exception, LaunchError, Refusal, Site};
pub use execute::{Executor, Piece, Registers, Space, State, Stop, Wave};
pub use gpu::Gpu;
pub use image::{Image, LoadError, Location, SourceLine, Symbol, SymbolKind};
pub use launch::{Launch, Request};
pub use machine::{Halt, Machine, Runner, Status, Waves};
pub use memory::{Allocation, AllocationKind, HostListener, Memory, MemoryError};
pub use schedule::{RoundRobin, Scheduler, Seeded};
pub use workgroup::Workgroup;
