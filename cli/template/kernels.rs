//! The code that runs on the GPU.

#![no_std]

use gcnrt_device::{Output, kernel};

/// `y += a * x`. Each thread of the launch gets its own elements of `y`.
#[kernel]
pub fn saxpy(a: f32, x: &[f32], y: Output<f32>) {
    for (i, y) in y {
        *y += a * x[i];
    }
}
