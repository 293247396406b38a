//! Layouts that cross between host and device, and the processor table.
//!
//! ```
//! use gcnrt_abi::processor::{TargetId, WaveSize};
//!
//! let [device, image] = ["gfx942:xnack-", "gfx9-4-generic"].map(|id| id.parse::<TargetId>().unwrap());
//! assert!(device.runs(&image));
//! assert_eq!(device.processor.max_stack(WaveSize::Wave64), Some(131_056));
//! ```

#![no_std]

pub mod descriptor;
pub mod dispatch;
pub mod entry;
pub mod environment;
pub mod fortran;
pub mod hostcall;
pub mod libc;
pub mod llvm;
pub mod offload;
pub mod port_sharing;
pub mod processor;
