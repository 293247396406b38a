//! Calls that the host serves: text for both streams, and memory beyond the image's own.
// @args --threads 3
// @stdout thread 0: 0
// @stdout thread 1: 000000000000000000000000000000000000000000000000000000000000000000001
// @stdout thread 2: 2
// @stdout ok
// @stderr thread 2 has 32 MiB

use core::ffi::{c_char, c_void};

use gcnrt_device::{grid, kernel};

use crate::support::audit;
use crate::support::omp::{free, malloc};

unsafe extern "C" {
    safe static stderr: *mut c_void;
    fn printf(template: *const c_char, ...) -> i32;
    fn fprintf(stream: *mut c_void, template: *const c_char, ...) -> i32;
}

const BYTES: usize = 32 << 20;

#[kernel]
fn hostcall() {
    let thread = grid::thread() as i32;
    // One lane's line takes more packets than the others'.
    let digits = if thread == 1 { 69 } else { 1 };
    unsafe {
        assert_eq!(printf(c"thread %d: %0*d\n".as_ptr(), thread, digits, thread), 11 + digits);
        let block = malloc(BYTES);
        assert!(!block.is_null());
        block.add(BYTES - 1).write_volatile(32);
        let size = i32::from(block.add(BYTES - 1).read_volatile());
        fprintf(stderr, c"thread %d has %d MiB\n".as_ptr(), thread, size);
        free(block);
    }
    audit::passed(grid::global_threads());
}
