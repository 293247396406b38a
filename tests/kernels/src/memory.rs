//! The heap, and the variables that a main thread shares with its team.

use core::slice;

use crate::support::omp::*;
use crate::support::{Region, Team, final_region};

unsafe extern "C" {
    safe fn __kmpc_alloc_shared(bytes: usize) -> *mut u8;
    fn __kmpc_free_shared(block: *mut u8, bytes: usize);
    safe fn calloc(count: usize, bytes: usize) -> *mut u8;
    fn realloc(block: *mut u8, bytes: usize) -> *mut u8;
}

target!("memory_generic", GENERIC, || {
    // The first fits in LDS, and the second does not.
    for bytes in [256, 8192] {
        let block = __kmpc_alloc_shared(bytes);
        Region::PLAIN.run(block.expose_provenance(), |team, address| unsafe {
            let block = core::ptr::with_exposed_provenance_mut::<u8>(address);
            block.add(team.thread).write(team.thread as u8);
        });
        let written = unsafe { slice::from_raw_parts(block, omp_get_thread_limit() as usize) };
        assert!(written.iter().enumerate().all(|(thread, &byte)| byte == thread as u8));
        unsafe { __kmpc_free_shared(block, bytes) };
    }
    final_region(private_blocks);
});

target!("memory_spmd", SPMD, || final_region(private_blocks));

/// Every thread holds blocks of several sizes at once, and none overwrites another's.
fn private_blocks(team: Team) {
    let (bytes, mark) = (1 + team.thread % 5 * 23, 1 + (team.thread % 255) as u8);
    let holds = |block: *mut u8, byte: u8| {
        block.addr().is_multiple_of(16)
            && unsafe { slice::from_raw_parts(block, bytes) }.iter().all(|&found| found == byte)
    };
    unsafe {
        let (plain, shared) = (malloc(bytes), __kmpc_alloc_shared(bytes));
        plain.write_bytes(mark, bytes);
        shared.write_bytes(!mark, bytes);
        team.barrier();
        let (grown, zeroed) = (realloc(plain, bytes + 300), calloc(bytes, 1));
        team.barrier();
        assert!(holds(grown, mark) && holds(shared, !mark) && holds(zeroed, 0));
        __kmpc_free_shared(shared, bytes);
        free(grown);
        free(zeroed);
    }
}
