//! Layouts that cross between host and device, and the processor table.

#![no_std]

pub mod descriptor;
pub mod dispatch;
pub mod entry;
pub mod environment;
pub mod hostcall;
pub mod processor;
