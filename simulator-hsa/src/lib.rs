//! The simulator as an HSA runtime library.
