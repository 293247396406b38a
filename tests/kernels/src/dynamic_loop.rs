//! Loops whose chunks are asked for one by one, for each type of counter.

use gcnrt_device::shared;

use crate::support::audit::Items;
use crate::support::counter::{Bounds, Counter};
use crate::support::omp::schedule::*;
use crate::support::omp::*;
use crate::support::{Team, final_region, opaque};

unsafe extern "C" {
    safe fn __kmpc_ordered(_: Location, id: i32);
    safe fn __kmpc_end_ordered(_: Location, id: i32);
    safe fn __kmpc_dispatch_deinit(_: Location, id: i32);
}

target!("dynamic_loop", || {
    omp_set_schedule(2, 4);
    final_region(|team| {
        loops::<i32>(team);
        loops::<u32>(team);
        loops::<i64>(team);
        loops::<u64>(team);
    });
});

/// A schedule, its chunk size, and the loop's iterations.
const LOOPS: [(i32, u64, u64); 7] = [
    (DYNAMIC, 1, 3),
    (DYNAMIC, 1, 411),
    (DYNAMIC, 7, 411),
    (GUIDED, 2, 411),
    (RUNTIME, 1, 411),
    (AUTO, 1, 411),
    (ORDERED_DYNAMIC, 2, 151),
];

fn loops<C: Counter>(team: Team) {
    let [next_in_order] = shared![u64; 1];
    team.alone(|| next_in_order.set(0));
    // No barrier stands between the loops, as with `nowait`.
    for &(code, chunk, count) in opaque(&LOOPS) {
        let (iterations, mut ran_last) = (Items::new(team.thread == 0, 0..count), false);
        let (mut bounds, mut in_order) = (Bounds::<C>::of(count), true);
        unsafe {
            C::dispatch_init(team.id, code, bounds.lower, bounds.upper, C::new(1), C::new(chunk));
        }
        while let Bounds { is_last, lower, upper, stride } = &mut bounds
            && unsafe { C::dispatch_next(team.id, is_last, lower, upper, stride) } != 0
        {
            for iteration in bounds.chunk() {
                iterations.done(iteration);
                ran_last = iteration == count - 1;
                if code == ORDERED_DYNAMIC {
                    __kmpc_ordered(HERE, team.id);
                    in_order &= next_in_order.fetch_add(1) == iteration;
                    __kmpc_end_ordered(HERE, team.id);
                    unsafe { C::dispatch_fini(team.id) };
                }
            }
        }
        __kmpc_dispatch_deinit(HERE, team.id);
        assert!(in_order);
        assert_eq!(bounds.is_last != 0, ran_last);
    }
}
