//! The Mandelbrot set, coloured so that every colour covers about the same area.

#![no_std]
#![forbid(unsafe_code)]

pub mod matrix;

use core::f32::consts::TAU;

use gcnrt_device::{Float, Output, Shared, grid, kernel, shared, team};

/// A point that has not escaped after this many steps counts as inside.
pub const LIMIT: usize = 256;

/// How many steps each pixel takes to escape. `corner` is the top left pixel's point.
#[kernel]
pub fn escape(corner: [f64; 2], pixel_size: f64, width: usize, steps: Output<u32>) {
    for (pixel, steps) in steps {
        let re = corner[0] + (pixel % width) as f64 * pixel_size;
        let im = corner[1] - (pixel / width) as f64 * pixel_size;
        let (mut x, mut y, mut count) = (0.0, 0.0, 0);
        while count < LIMIT && x * x + y * y <= 4.0 {
            (x, y, count) = (x * x - y * y + re, 2.0 * x * y + im, count + 1);
        }
        *steps = count as u32;
    }
}

/// How many pixels took each number of steps, from 0 to `LIMIT`. Each team counts in its own fast
/// memory, and then adds its counts to the whole.
#[kernel]
pub fn histogram(steps: &[u32], totals: &[Shared<u32>]) {
    let counts = shared![u32; LIMIT + 1];
    let own_bins = || (grid::thread()..=LIMIT).step_by(grid::threads());
    own_bins().for_each(|bin| counts[bin].set(0));
    team::barrier();
    for pixel in grid::indices(steps.len()) {
        counts[steps[pixel] as usize].fetch_add(1);
    }
    team::barrier();
    for bin in own_bins() {
        totals[bin].fetch_add(counts[bin].get());
    }
}

/// Gives each pixel the colour of its rank, from 0 to 1. Those inside have no rank, and are black.
#[kernel]
pub fn paint(steps: &[u32], ranks: &[f32], picture: Output<[u8; 3]>) {
    for (pixel, colour) in picture {
        *colour = ranks.get(steps[pixel] as usize).map_or([0; 3], |&rank| {
            let wave = |phase: f32| 0.5 + 0.5 * (TAU * (rank * rank + phase)).cos();
            [0.5, 0.4, 0.3].map(|phase| (255.0 * wave(phase) * Float::sqrt(rank)) as u8)
        });
    }
}
