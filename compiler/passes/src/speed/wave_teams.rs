//! Gives each iteration of `teams distribute` a team of one wave, if its inner loops are small.
//!
//! With 256 threads, a row of 700 elements is three iterations for each, and then a reduction across
//! four waves. One wave needs no barrier. The host launches a team for each iteration to make up for
//! their size, so a team must be cheap: it has no array of its own to fill or to keep in LDS. This only applies if the program names neither count.
//!
//! Both sides decide from the host's IR, or for Fortran from flang's MLIR. The device's side waits for the link, since a kernel that is
//! still generic needs a wave more for its main thread.

use gcnrt_abi::processor::Processor;
use gcnrt_errata::WAVE_TEAMS_MARK;

use super::known_teams::REDUCE_IN_TEAM;
use crate::ir::{Builder, Call, Function, Module, Predicate, space};
use crate::shape::{HostFile, KernelEnvironment, Launch, Parallel, body_of, is_flangs};

/// The threads that the host asks for. The kernel allows only 32 where that is a wave.
const THREADS: i64 = 64;
/// Enough waves to fill any device.
const MOST_TEAMS: i64 = 1 << 14;
/// Marks a kernel between the compilation and the link.
const CHOSEN: &str = "gcnrt-wave-teams";

pub fn on_host(module: &Module) {
    let marked = take_marks(module);
    let is_chosen =
        |launch: &Launch| marked.contains(&launch.region) || launch.has_small_inner_loops();
    for launch in Launch::all(module).filter(is_chosen) {
        let stores =
            [Launch::TRIP_COUNT, Launch::TEAMS, Launch::THREADS].map(|it| launch.field(it));
        let [Some(trips), Some(teams), Some(threads)] = stores else { continue };
        let (builder, trips) = (Builder::before(teams), trips.operands()[0]);
        let count = builder.intrinsic(
            "llvm.umin",
            &[trips.ty()],
            &[trips, trips.ty().constant(MOST_TEAMS)],
        );
        // The count of an empty loop may have wrapped. With 0, libomptarget chooses.
        let is_count = builder.compare(Predicate::LLVMIntULT, trips, trips.ty().constant(1 << 31));
        let count = builder.select(is_count, count, trips.ty().zero());
        for (store, argument, value) in
            [(teams, 2, builder.resize(count, 32)), (threads, 3, module.int(32, THREADS))]
        {
            store.set_operand(0, builder.with_element(store.operands()[0], 0, value));
            launch.call.set_operand(argument, value);
        }
    }
}

/// The target regions that flang's plugin has chosen.
fn take_marks(module: &Module) -> Vec<Function<'_>> {
    let marks = module.calls_of(WAVE_TEAMS_MARK);
    let regions = marks.iter().map(|mark| mark.function()).collect();
    marks.into_iter().for_each(|mark| mark.erase());
    regions
}

pub fn mark_kernels(module: &Module, host: &HostFile) {
    if is_flangs(module) {
        return take_marks(module)
            .iter()
            .for_each(|kernel| kernel.attributes().set_text(CHOSEN, ""));
    }
    let starts = module.calls_of("__kmpc_target_init");
    if !starts.iter().filter_map(|&start| KernelEnvironment::of(start)).any(|it| it.is_generic()) {
        return;
    }
    let names = |host: &Module| {
        Launch::all(host)
            .filter(Launch::has_small_inner_loops)
            .map(|it| it.region.name().into_owned())
            .collect()
    };
    for name in host.consult(module, &["__kmpc_fork_teams"], names) {
        module.function(&name).inspect(|kernel| kernel.attributes().set_text(CHOSEN, ""));
    }
}

pub fn narrow_kernels(module: &Module) {
    for start in module.calls_of("__kmpc_target_init") {
        narrow(module, start);
    }
}

fn narrow<'m>(module: &'m Module, start: Call<'m>) -> Option<()> {
    let attributes = start.function().attributes();
    attributes.text(CHOSEN)?;
    let environment = KernelEnvironment::of(start).filter(|it| !it.is_generic())?;
    // clang 23 names only the features that the processor does not have anyway.
    let is_wide =
        attributes.text("target-features").is_some_and(|it| it.contains("+wavefrontsize64"));
    let processor = Processor::from_name(&attributes.text("target-cpu")?)?;
    let lanes = if is_wide { THREADS } else { processor.default_wave().lanes().into() };
    environment.set_most_threads(lanes);
    attributes.set_text("amdgpu-flat-work-group-size", &format!("1,{lanes}"));
    attributes.set_text("omp_target_thread_limit", &lanes.to_string());
    // With one wave, a reduction has nothing to gather.
    let regions = Parallel::all(module).filter(|it| it.call.function() == start.function());
    for call in regions
        .flat_map(|it| body_of(it.outlined).own_calls())
        .filter(|it| it.calls(REDUCE_IN_TEAM))
    {
        call.set_operand(3, module.pointer(space::FLAT).zero());
    }
    Some(())
}
