//! The host's launch of a kernel.

use gcnrt_errata::SMALL_LOOP;

use super::{StaticLoop, body_of, flow};
use crate::ir::{Call, Function, Instruction, Module, Opcode, Value};

/// The most bytes that a small variable has.
const SMALL_VARIABLE: u64 = 64;

/// A call of `__tgt_target_kernel`.
pub struct Launch<'m> {
    pub call: Call<'m>,
    /// The host's version of the target region, which has the kernel's name.
    pub region: Function<'m>,
}

/// The region that a call of `__kmpc_fork_teams` or `__kmpc_fork_call` starts.
fn forked(call: Call<'_>) -> Option<Function<'_>> {
    Some(body_of(call.arguments().get(2)?.as_function().filter(|it| !it.is_declaration())?))
}

/// The calls of a function, if it calls nothing but intrinsics and the runtime's `allowed` families.
fn only_calls<'m>(function: Function<'m>, allowed: &[&str]) -> Option<Vec<Call<'m>>> {
    let calls = Vec::from_iter(function.own_calls().filter(|call| !call.calls("llvm.")));
    calls
        .iter()
        .all(|call| allowed.iter().any(|name| call.calls(&format!("__kmpc_{name}"))))
        .then_some(calls)
}

impl<'m> Launch<'m> {
    pub const NAME: &'static str = "__tgt_target_kernel";
    /// The fields of libomptarget's `KernelArgsTy`.
    pub const COUNT: i64 = 1;
    pub const BASES: i64 = 2;
    pub const STARTS: i64 = 3;
    pub const MAP_TYPES: i64 = 5;
    pub const MAPPERS: i64 = 7;
    pub const TRIP_COUNT: i64 = 8;
    pub const TEAMS: i64 = 10;
    pub const THREADS: i64 = 11;

    pub fn all(module: &'m Module) -> impl Iterator<Item = Self> {
        module.calls_of(Self::NAME).into_iter().filter_map(|call| {
            let name = call.arguments().get(4)?.name();
            let region = module.function(name.strip_prefix('.')?.strip_suffix(".region_id")?)?;
            (!region.is_declaration()).then_some(Self { call, region })
        })
    }

    /// The store that fills in a field of the launch's arguments.
    pub fn field(&self, number: i64) -> Option<Instruction<'m>> {
        let arguments = *self.call.arguments().get(5)?;
        let is_field = |to: Value| {
            to.matches(Opcode::LLVMGetElementPtr)
                .is_some_and(|[base, _, it]| base == arguments && it.as_int() == Some(number))
        };
        self.call
            .earlier()
            .find(|it| it.matches(Opcode::LLVMStore).is_some_and(|[_, to]| is_field(to)))
    }

    /// Whether it is `teams distribute` with no count of teams or threads, and no reduction across
    /// teams, whose regions are each one small, plain loop.
    pub fn has_small_inner_loops(&self) -> bool {
        let is_unnamed =
            |number| self.field(number).is_some_and(|store| store.operands()[0].is_null());
        let has_trip_count =
            self.field(Self::TRIP_COUNT).is_some_and(|store| !store.operands()[0].is_null());
        let regions = || {
            let [teams] = only_calls(body_of(self.region), &["fork_teams"])?[..] else {
                return None;
            };
            let team =
                forked(teams).filter(|&it| is_light(it) && is_light(body_of(self.region)))?;
            let calls = only_calls(team, &["for_static_", "fork_call"])?;
            let forks = calls.into_iter().filter(|call| call.calls("__kmpc_fork_call"));
            forks.map(forked).collect::<Option<Vec<_>>>().filter(|regions| !regions.is_empty())
        };
        is_unnamed(Self::TEAMS)
            && is_unnamed(Self::THREADS)
            && has_trip_count
            && regions()
                .is_some_and(|all| all.into_iter().all(|it| is_light(it) && is_small_loop(it)))
    }
}

/// Whether it has no large variable.
fn is_light(function: Function) -> bool {
    let mut variables = function.instructions().filter_map(Instruction::as_alloca);
    variables.all(|(ty, count)| count.as_int() == Some(1) && ty.size() <= SMALL_VARIABLE)
}

fn is_small_loop(region: Function) -> bool {
    let last = || {
        only_calls(region, &["for_static_", "reduce", "end_reduce"])?;
        let each = StaticLoop::only_for(region).filter(|each| each.chunk.is_none())?;
        // A loop in the body would make an iteration as long as it likes. The host's reductions have some too.
        let end = region.own_calls().find(|call| call.calls("__kmpc_for_static_fini"))?;
        let inside = flow::after(*each.init, |it| it == *end);
        (flow::loop_headers(region).iter().filter(|it| inside.contains(&it.start())).count() == 1)
            .then_some(())?;
        let mut stores = each.init.earlier().filter_map(|it| it.matches::<2>(Opcode::LLVMStore));
        stores.find(|[_, to]| *to == each.upper)?[0].as_int()
    };
    last().is_some_and(|last| (0..SMALL_LOOP).contains(&last))
}
