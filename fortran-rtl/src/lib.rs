//! The part of flang's runtime that device code calls.

#![no_std]
