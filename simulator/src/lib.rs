//! Executes AMD GPU machine code on the host.

mod check;
mod decode;
mod device;
mod engine;
mod execute;
mod fault;
mod image;
mod instruction;
mod listing;
mod meaning;
mod memory;
mod report;

pub use check::{Finding, Gap, Place, Scope};
pub use device::{CLOCK_FREQUENCY, Config, Device, Dispatch, NotSimulated, clock};
pub use fault::{Access, Fault, FaultKind, Site};
pub use image::{Image, LoadError, Location, SourceLine, Symbol, SymbolKind};
pub use listing::{Disagreement, check_listing};
pub use memory::{Allocation, AllocationKind, Memory, MemoryError};
pub use report::{Counts, ProfileEntry, Report};
