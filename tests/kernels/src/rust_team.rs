//! Team-shared arrays, barriers and reductions.

use gcnrt_device::{grid, kernel, shared, team};

use crate::support::{affine, audit};

#[kernel]
fn rust_team() {
    let (thread, threads) = (grid::thread(), grid::threads());
    // Each team has its own arrays, and two of them do not overlap.
    let (bytes, [total]) = (shared![u8; 256], shared![f64; 1]);
    bytes[thread].set((thread + grid::team()) as u8);
    if thread == 0 {
        total.set(0.0);
    }
    team::barrier();
    assert_eq!(bytes[threads - 1 - thread].get(), (threads - 1 - thread + grid::team()) as u8);
    total.fetch_add(0.5);
    team::barrier();
    assert!(total.get() == threads as f64 / 2.0);

    assert_eq!(team::sum(thread), threads * (threads - 1) / 2);
    assert_eq!(team::reduce(thread as u8, Ord::max), (threads - 1) as u8);
    let expected = (0..threads).map(affine::map).reduce(affine::then).unwrap();
    assert!(team::reduce(affine::map(thread), affine::then) == expected);
    audit::passed(grid::global_threads());
}
