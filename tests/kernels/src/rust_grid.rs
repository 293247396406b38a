//! Each way of numbering threads gives every number once, in a launch along three axes.
// @args --teams 2x3x2 --threads 5x7x3

use gcnrt_device::grid::{self, Axis};
use gcnrt_device::{kernel, wave};

use crate::support::audit::{self, Items};

#[kernel]
fn rust_grid() {
    let along = |value: fn(Axis) -> u32| [Axis::X, Axis::Y, Axis::Z].map(value);
    assert_eq!((along(Axis::teams), along(Axis::threads)), ([2, 3, 2], [5, 7, 3]));
    assert_eq!((grid::teams(), grid::threads(), grid::global_threads()), (12, 105, 1260));
    let [x, y, z] = along(Axis::global_thread);
    assert_eq!(grid::global_thread() as u32, (z * 21 + y) * 10 + x);

    let is_first = grid::global_thread() == 0;
    Items::new(is_first, 0..1260).done(grid::global_thread() as u64);
    Items::new(is_first, 0..1260).done((grid::team() * 105 + grid::thread()) as u64);
    let indices = Items::new(is_first, 0..3001);
    grid::indices(3001).for_each(|index| indices.done(index as u64));
    // The hardware forms waves in the same order.
    assert_eq!(wave::ballot(wave::lane() == 3), 1 << 3);
    audit::passed(1260);
}
