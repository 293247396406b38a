//! The processor table.
