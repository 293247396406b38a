//! A matrix product in tiles, for a launch along two axes.

use gcnrt_device::grid::Axis;
use gcnrt_device::{Shared, kernel, shared, team};

/// A team has this many threads along each axis, one for each element of its tile of the product.
pub const TILE: usize = 16;

/// Sets `c` to `a` times `b`. All are stored by rows: `a` has `rows` of `inner` elements, and `b` has
/// `inner` of `columns`.
#[kernel]
pub fn multiply(
    rows: usize,
    inner: usize,
    columns: usize,
    a: &[f32],
    b: &[f32],
    c: &[Shared<f32>],
) {
    let (a_tile, b_tile) = (shared![f32; TILE * TILE], shared![f32; TILE * TILE]);
    // Neighbouring lanes lie along x, so that is the axis of neighbouring elements.
    let (x, y) = (Axis::X.thread() as usize, Axis::Y.thread() as usize);
    let (column, row) = (Axis::X.global_thread() as usize, Axis::Y.global_thread() as usize);

    let mut sum = 0.0;
    for start in (0..inner).step_by(TILE) {
        // Threads beyond the edge stay, and bring zeros: all must reach the barriers.
        let (in_a, in_b) = (row < rows && start + x < inner, start + y < inner && column < columns);
        a_tile[y * TILE + x].set(if in_a { a[row * inner + start + x] } else { 0.0 });
        b_tile[y * TILE + x].set(if in_b { b[(start + y) * columns + column] } else { 0.0 });
        team::barrier();
        for k in 0..TILE {
            sum += a_tile[y * TILE + k].get() * b_tile[k * TILE + x].get();
        }
        // Nobody may load the next tiles while others still read these.
        team::barrier();
    }
    if row < rows && column < columns {
        c[row * columns + column].set(sum);
    }
}
