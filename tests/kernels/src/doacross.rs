//! A wavefront over a table, in which each cell waits for the one above and the one to its left.

use gcnrt_device::shared;

use crate::support::counter::static_loop;
use crate::support::final_region;
use crate::support::omp::schedule::STATIC_CHUNKED;
use crate::support::omp::*;

unsafe extern "C" {
    /// Each loop is its first index, its count and its step.
    fn __kmpc_doacross_init(_: Location, id: i32, loops: i32, nest: &[[i64; 3]; 2]);
    fn __kmpc_doacross_wait(_: Location, id: i32, indices: &[i64; 2]);
    fn __kmpc_doacross_post(_: Location, id: i32, indices: &[i64; 2]);
    fn __kmpc_doacross_fini(_: Location, id: i32);
}

const SIDE: i64 = 11;

target!("doacross", || final_region(|team| unsafe {
    let table = shared![u32; (SIDE * SIDE) as usize];
    let cell = |row: i64, column: i64| &table[(row * SIDE + column) as usize];
    team.alone(|| table.iter().for_each(|cell| cell.set(0)));

    __kmpc_doacross_init(HERE, team.id, 2, &[[0, SIDE, 1]; 2]);
    static_loop::<i32>(team.id, STATIC_CHUNKED, 1, SIDE as u64, |row| {
        let row = row as i64;
        for column in 0..SIDE {
            __kmpc_doacross_wait(HERE, team.id, &[row - 1, column]);
            __kmpc_doacross_wait(HERE, team.id, &[row, column - 1]);
            let paths = || cell(row - 1, column).get() + cell(row, column - 1).get();
            cell(row, column).set(if row == 0 || column == 0 { 1 } else { paths() });
            __kmpc_doacross_post(HERE, team.id, &[row, column]);
        }
    });
    __kmpc_doacross_fini(HERE, team.id);
    team.barrier();
    // The paths across the table: 20 choose 10.
    assert_eq!(cell(SIDE - 1, SIDE - 1).get(), 184_756);
}));
