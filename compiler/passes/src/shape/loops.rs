//! clang's worksharing loops. It counts their iterations from 0, in steps of 1.

use super::{Parallel, body_of};
use crate::ir::{Call, Function, Module, Opcode, Type, Value};

const FOR: &str = "__kmpc_for_static_init_";
const DISTRIBUTE: &str = "__kmpc_distribute_static_init_";

/// A loop with a static schedule. The call narrows its variables to the caller's first chunk.
#[derive(Clone, Copy)]
pub struct StaticLoop<'m> {
    pub init: Call<'m>,
    pub is_last: Value<'m>,
    pub lower: Value<'m>,
    pub upper: Value<'m>,
    pub stride: Value<'m>,
    /// The chunk size, if chunks go round. Otherwise each sharer gets one.
    pub chunk: Option<Value<'m>>,
    pub counter: Type<'m>,
    pub is_signed: bool,
}

impl<'m> StaticLoop<'m> {
    /// The position of the call's argument for the step, which clang always makes 1.
    pub const STEP: usize = 7;
    pub const SCHEDULE: usize = 2;
    /// clang's number for the schedule that gives each team one block.
    pub const BLOCKS_OF_TEAMS: i64 = 92;
    pub const CHUNK: usize = 8;

    pub fn all(module: &'m Module) -> impl Iterator<Item = Self> {
        [FOR, DISTRIBUTE]
            .into_iter()
            .flat_map(|family| module.calls_of_family(family))
            .filter_map(Self::at)
    }

    /// The one `for` loop of a function.
    pub fn only_for(function: Function<'m>) -> Option<Self> {
        Self::at(only_call(function, FOR)?)
    }

    pub fn at(init: Call<'m>) -> Option<Self> {
        let name = init.callee()?.name();
        let width = name.strip_prefix(FOR).or_else(|| name.strip_prefix(DISTRIBUTE))?;
        let [_, _, schedule, is_last, lower, upper, stride, step, chunk] = init.arguments()[..]
        else {
            return None;
        };
        let [is_last, lower, upper, stride] =
            [is_last, lower, upper, stride].map(Value::without_casts);
        // `is_last` may be the caller's, once `lastprivate` is mended.
        for variable in [lower, upper, stride] {
            variable.as_instruction()?.as_alloca()?;
        }
        // `kmp_sch_static` and `kmp_distribute_static`, without their modifiers.
        let has_chunks = !matches!(schedule.as_int()? & 0xff, 34 | Self::BLOCKS_OF_TEAMS);
        let (chunk, is_signed) = (has_chunks.then_some(chunk), !width.ends_with('u'));
        Some(Self { init, is_last, lower, upper, stride, chunk, counter: step.ty(), is_signed })
    }
}

/// `distribute parallel for` in a kernel that is SPMD from the start. Every thread runs the loop
/// over its team's chunks, and calls the region for each with the chunk's bounds.
#[derive(Clone, Copy)]
pub struct Combined<'m> {
    pub distribute: StaticLoop<'m>,
    pub parallel: Parallel<'m>,
}

/// The function's one call of the family `prefix`.
fn only_call<'m>(function: Function<'m>, prefix: &str) -> Option<Call<'m>> {
    let [call] = Vec::from_iter(function.own_calls().filter(|call| call.calls(prefix)))[..] else {
        return None;
    };
    Some(call)
}

impl<'m> Combined<'m> {
    pub fn all(module: &'m Module) -> Vec<Self> {
        let read = |parallel: Parallel<'m>| {
            let function = parallel.call.function();
            only_call(function, Parallel::NAME)?;
            let distribute = StaticLoop::at(only_call(function, DISTRIBUTE)?)?;
            parallel.is_spmd().then_some(Self { distribute, parallel })
        };
        Parallel::all(module).filter_map(read).collect()
    }

    /// Whether the program leaves it to the implementation how the loop is cut for the teams.
    pub fn has_default_chunks(self) -> bool {
        // For a 64-bit counter, it is widened.
        let narrow = |it: Value<'m>| {
            it.matches(Opcode::LLVMSExt)
                .or(it.matches(Opcode::LLVMZExt))
                .map_or(it, |[inner]| inner)
        };
        self.distribute
            .chunk
            .map(narrow)
            .and_then(Value::as_call)
            .is_some_and(|it| it.calls("__kmpc_get_hardware_num_threads_in_block"))
    }

    /// The region's variable that tells a thread that it ran the chunk's last iteration.
    pub fn inner_is_last(self) -> Option<Value<'m>> {
        let body = body_of(self.parallel.outlined);
        match (only_call(body, FOR), only_call(body, "__kmpc_dispatch_next_")) {
            (Some(init), None) => Some(StaticLoop::at(init)?.is_last),
            (None, Some(next)) => Some(next.arguments().get(2)?.without_casts()),
            _ => None,
        }
    }
}
