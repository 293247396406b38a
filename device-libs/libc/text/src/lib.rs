//! C's strings and `printf`'s formats. They need no device, so they are tested on the host, against
//! its own C library.

#![no_std]

pub mod format;
pub mod string;
