//! Static schedules in flang's form, for each type of counter, with and without chunks.

use gcnrt_device::grid;

use crate::support::audit::Items;
use crate::support::counter::Counter;
use crate::support::counter::Outlined::{self, Combined, Distribute, For};
use crate::support::{Team, final_region, opaque};

target!("outlined_loop", || final_region(|team| {
    loops::<i32>(team);
    loops::<u32>(team);
    loops::<i64>(team);
    loops::<u64>(team);
}));

const LOOPS: [(Outlined, u64); 10] = [
    (For { chunk: 0 }, 0),
    (For { chunk: 0 }, 311),
    (For { chunk: 3 }, 311),
    (Distribute { chunk: 0 }, 31),
    (Distribute { chunk: 4 }, 31),
    (Combined { team_chunk: 0, chunk: 0 }, 611),
    (Combined { team_chunk: 0, chunk: 2 }, 611),
    (Combined { team_chunk: 50, chunk: 0 }, 311),
    (Combined { team_chunk: 50, chunk: 3 }, 311),
    (Combined { team_chunk: 1 << 30, chunk: 1 << 30 }, 5),
];

fn loops<C: Counter>(team: Team) {
    let (thread, this_team) = ((team.thread, team.size), (grid::team(), grid::teams()));
    // With a chunk size, OpenMP says who runs an iteration.
    let owns = |(me, sharers): (usize, usize), chunk: u64, iteration: u64| {
        chunk == 0 || (iteration / chunk) as usize % sharers == me
    };
    for &(shape, count) in opaque(&LOOPS) {
        if matches!(shape, Distribute { .. }) && team.thread != 0 {
            continue;
        }
        let is_owner = team.thread == 0 && (matches!(shape, For { .. }) || grid::team() == 0);
        let iterations = Items::new(is_owner, 0..count);
        shape.run::<C, _>(count, false, |iteration| {
            iterations.done(iteration);
            assert!(match shape {
                For { chunk } => owns(thread, chunk, iteration),
                Distribute { chunk } => owns(this_team, chunk, iteration),
                Combined { team_chunk: 0, .. } => true,
                Combined { team_chunk, chunk } =>
                    owns(this_team, team_chunk, iteration)
                        && owns(thread, chunk, iteration % team_chunk),
            });
        });
    }
}
