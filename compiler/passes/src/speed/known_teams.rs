//! Tells a reduction within a team what kind of team that is.
//!
//! A region gets that from the runtime, as a constant, and hands it to nearly every entry point. The
//! reduction has no parameter for it, and the barriers in clang's function that gathers the waves'
//! results ask for it anew. All of them would read the team's state from LDS.

use crate::ir::{Builder, Module};
use crate::shape::is_outlined;

const REDUCE: &str = "__kmpc_nvptx_parallel_reduce_nowait_v2";
pub const REDUCE_IN_TEAM: &str = "__gcnrt_reduce_in_team";

pub fn run(module: &Module) {
    for call in module.calls_of(REDUCE) {
        let (region, number) = (call.function(), module.integer(32));
        let [_, _, list, combine, gather] = call.arguments()[..] else { continue };
        let is_region = is_outlined(region) && region.name().contains("_omp_outlined");
        let Some(gather) = gather.as_function().filter(|it| is_region && it.users().len() == 1)
        else {
            continue;
        };
        let builder = Builder::before(*call);
        let context = builder.load(number, region.parameters()[0]);

        let gather = gather.with_parameters(&[number]);
        let own = gather.parameters()[2];
        gather
            .own_calls()
            .filter(|it| it.calls("__kmpc_global_thread_num"))
            .for_each(|it| it.supersede_with(own));
        call.supersede_with(builder.call_runtime(
            REDUCE_IN_TEAM,
            number,
            &[context, list, combine, gather.into()],
        ));
    }
}
