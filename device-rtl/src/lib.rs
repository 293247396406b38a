//! An OpenMP device runtime for AMD GPUs.

#![no_std]
