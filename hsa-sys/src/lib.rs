//! The C types, constants and functions of HSA.
