//! `exit` in one lane ends the launch with its status.
// @args --threads 100
// @exit 7

use gcnrt_device::{grid, kernel};

unsafe extern "C" {
    safe fn exit(status: i32) -> !;
}

#[kernel]
fn exit_status() {
    if grid::thread() == 70 {
        exit(7);
    }
}
