//! `single` with `copyprivate`, of variables that are on the source's own stack.

use gcnrt_device::grid;

use crate::support::audit::Items;
use crate::support::final_region;
use crate::support::omp::*;

#[repr(C)]
struct List(*mut u8, *mut [u64; 9]);

unsafe extern "C" {
    safe fn __kmpc_single(_: Location, id: i32) -> i32;
    safe fn __kmpc_end_single(_: Location, id: i32);
    fn __kmpc_copyprivate(
        _: Location,
        id: i32,
        list_bytes: usize,
        list: &List,
        assign: unsafe extern "C" fn(&List, &List),
        is_source: i32,
    );
}

unsafe extern "C" fn assign(to: &List, from: &List) {
    unsafe { (*to.0, *to.1) = (*from.0, *from.1) };
}

target!("copyprivate", || final_region(|team| {
    for round in 1..=3 {
        let values = || (round, core::array::from_fn(|index| (index + grid::team() * 9) as u64));
        let (mut byte, mut array) = (0, [0; 9]);
        let region = Items::new(team.thread == 0, 0..1);
        let is_source = __kmpc_single(HERE, team.id);
        if is_source != 0 {
            region.done(0);
            (byte, array) = values();
            __kmpc_end_single(HERE, team.id);
        }
        let list = List(&raw mut byte, &raw mut array);
        unsafe { __kmpc_copyprivate(HERE, team.id, size_of::<List>(), &list, assign, is_source) };
        assert!((byte, array) == values());
    }
}));
