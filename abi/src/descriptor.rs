//! The kernel descriptor.
