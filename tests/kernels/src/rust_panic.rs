//! However many threads panic, one of them gets its message and line to the host.
// @exit 1
// @variant one-lane
// @args --teams 3 --threads 100 u32:0
// @stderr panicked in team 2, thread 70, at tests/kernels/src/rust_panic.rs:28:41: 270 is unlucky
// @variant every-thread
// @args --teams 3 --threads 100 u32:1
// @stderr rust_panic.rs:29:27: index out of bounds: the len is 1 but the index is 1
// @variant twice
// @args --teams 3 --threads 100 u32:2
// @stderr rust_panic.rs:21:9, while formatting the message of another panic

use core::fmt;

use gcnrt_device::{grid, kernel};

struct Unprintable;

impl fmt::Display for Unprintable {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        panic!("{Unprintable}")
    }
}

#[kernel]
fn rust_panic(case: u32) {
    match (case, grid::global_thread()) {
        (0, thread) if thread == 270 => panic!("{thread} is unlucky"),
        (1, _) => assert!([true][case as usize]),
        (2, _) => panic!("{Unprintable}"),
        _ => {}
    }
}
