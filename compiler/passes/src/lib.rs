//! The LLVM pass plugin, which stock clang, flang, lld and `opt` load.
//!
//! | Module | Holds |
//! |---|---|
//! | `mend` | A pass for each fault in `gcnrt-errata` that IR can mend or refuse |
//! | `speed` | Passes that make a right program leaner |
//! | `occupancy` | Passes that keep code which seldom runs from costing registers, stack and LDS |
//! | `notes` | What a checked run needs to know, and machine code does not say |
//! | `host_accesses` | What `--check-host` adds to the host's code |
//! | `finish` | What rustc's bitcode needs before it can be linked for the device |
//! | `shape` | Readers for the code that the compilers emit |
//! | `ir` | A safe layer over LLVM's C API |
//! | `plugin` | The entry point |
//!
//! A pass that does not recognise a shape leaves it alone. `opt -passes=gcnrt-NAME` runs one by
//! itself, which is how `tests/ir` shows each before and after.

mod finish;
mod host_accesses;
mod ir;
mod mend;
mod notes;
mod occupancy;
mod plugin;
mod shape;
mod speed;

use gcnrt_errata as errata;

use crate::ir::{Function, Module};

/// When a pass runs by itself. `bridge.cpp` knows these by their numbers.
#[derive(Clone, Copy)]
enum Stage {
    /// On one file's IR, just as the front end wrote it.
    Compile = 0,
    /// On the whole image with the runtime in it, each file optimised but nothing joined yet.
    Link = 1,
    /// On the whole image, after all optimisation.
    BeforeCodegen = 2,
    /// Straight after each run of the OpenMP optimiser on a file or the image. Such a pass gets no
    /// analyses, and may change only what the optimiser has just changed: LLVM keeps those of the rest.
    AfterOpenMpOptimiser = 3,
    /// On the whole image, optimised, just before its variables in LDS are packed. Such a pass gets no analyses either.
    BeforeLdsLayout = 4,
    /// Before and after each pass that is built on LLVM's Attributor, for [`Run::Around`].
    AroundAttributor = 5,
}

/// The IR that a pass is for.
#[derive(Clone, Copy)]
enum Run {
    Device(fn(&Module)),
    Host(fn(&Module)),
    /// The device's, with the host's IR for the same file to consult.
    Both(fn(&Module, &shape::HostFile)),
    /// Each of the device's functions that another pass works on, before that and after. The second undoes the first.
    Around([fn(Function); 2]),
}

struct Pass {
    name: &'static str,
    stages: &'static [Stage],
    run: Run,
}

const fn pass(name: &'static str, stages: &'static [Stage], run: Run) -> Pass {
    Pass { name, stages, run }
}

/// Every pass. Those of one stage run in this order.
#[rustfmt::skip]
const PASSES: &[Pass] = {
    use {Run::*, Stage::*};
    &[
        // First, since the IR that it mends is not valid.
        pass(errata::RUN_TIME_REDUCTION.name, &[Compile], Device(mend::run_time_reduction::run)),
        // Before the passes that share variables.
        pass(errata::FLANG_SEQUENTIAL_PART.name, &[Compile], Device(mend::flang::own_sharing::undo)),
        // Before the passes that look for a `distribute`.
        pass(errata::FUSED_REDUCTION.name, &[Compile], Device(mend::fused_reduction::run)),
        pass(errata::LOST_LOOP.name, &[Compile], Device(mend::lost_loop::run)),
        pass(errata::DEVICE_CAPTURES.name, &[Compile], Both(mend::device_captures::on_device)),
        pass(errata::DEBUG_NOALIAS.name, &[Compile], Device(mend::debug_noalias::run)),
        pass(errata::FALSE_NORECURSE.name, &[Compile], Device(mend::false_norecurse::run)),
        pass(errata::LASTPRIVATE_SCALAR.name, &[Compile], Host(mend::lastprivate_scalar::on_host)),
        pass(errata::LASTPRIVATE_SCALAR.name, &[Compile], Both(mend::lastprivate_scalar::on_device)),
        pass(errata::SLANTED_COUNTER.name, &[Compile], Device(mend::slanted_counter::run)),
        pass(errata::SCAN.name, &[Compile], Device(mend::scan::run)),
        pass(errata::ALLOCATE_VLA.name, &[Compile], Both(mend::allocate_vla::run)),
        pass(errata::OWN_ALLOCATOR.name, &[Compile], Both(mend::own_allocator::run)),
        pass(errata::ALLOCATE_ALIGN.name, &[Compile], Both(mend::allocate_align::run)),
        pass(errata::ALLOCATE_GLOBAL.name, &[Compile], Device(mend::allocate_global::run)),
        pass(errata::STACK_CAPTURE.name, &[Compile], Device(mend::stack_capture::run)),
        pass(errata::WIDE_ATOMICS.name, &[Compile], Device(mend::wide_atomics::run)),
        pass(errata::DIRECTED_ROUNDING.name, &[Compile], Device(mend::directed_rounding::run)),
        pass(errata::SHUFFLE_OVERRUN.name, &[Compile], Device(mend::shuffle_overrun::run)),
        pass(errata::GATHER_TAIL.name, &[Compile], Device(mend::gather_tail::run)),
        pass(errata::STRICT_THREADS.name, &[Compile], Both(mend::strict_threads::run)),
        pass(errata::TASK_STATICS.name, &[Compile], Both(mend::task_statics::run)),
        pass(errata::SIMD_ARRAYS.name, &[Compile], Device(mend::simd_arrays::run)),
        pass(errata::LASTPRIVATE.name, &[Compile], Device(mend::lastprivate::run)),
        pass(errata::SINGLE_ITERATIONS.name, &[Compile], Device(speed::single_iterations::run)),
        pass(errata::SHORT_OFFSETS.name, &[Compile], Device(speed::short_offsets::run)),
        pass(errata::FUSE_LOOPS.name, &[Compile], Device(speed::fuse_loops::run)),
        pass(errata::TEAM_CHUNKS.name, &[Compile], Device(speed::team_chunks::run)),
        pass(errata::FLANG_STRAY_LINES.name, &[Compile], Device(mend::flang::stray_lines::run)),
        pass(errata::FLANG_SHARED_GLOBALS.name, &[Compile], Device(mend::flang::shared_globals::run)),
        pass(errata::FLANG_COMPLEX_ATOMICS.name, &[Compile], Host(mend::flang::complex_atomics::run)),
        pass(errata::FLANG_COMPLEX_ATOMICS.name, &[Compile], Device(mend::flang::complex_atomics::run)),
        pass(errata::FLANG_COUNTERS.name, &[Compile], Device(speed::flang_counters::run)),
        pass(errata::FLANG_SCHEDULE.name, &[Compile], Device(mend::flang::loops::run_scheduled)),
        pass(errata::FLANG_COLLAPSE.name, &[Compile], Device(speed::flang_collapse::run)),
        pass(errata::FLANG_SEQUENTIAL_PART.name, &[Compile], Device(mend::flang::run)),
        pass(errata::FLANG_SEQUENTIAL_PART.name, &[Compile, Link], Device(mend::flang::sharing::for_regions)),
        pass(errata::FLANG_COPYPRIVATE.name, &[Compile, Link], Device(mend::flang::sharing::for_copyprivate)),
        pass(errata::FLANG_GENERIC_KERNELS.name, &[Link], Device(mend::flang::spare_old_kernels)),
        pass(errata::SHORT_OFFSETS.name, &[Compile], Device(speed::short_offsets::run_for_flang)),
        pass(errata::KNOWN_TEAMS.name, &[Compile], Device(speed::known_teams::run)),
        pass(errata::NEAR_LOCKS.name, &[Compile], Device(speed::near_locks::run)),
        pass(errata::WAVE_TEAMS.name, &[Compile], Host(speed::wave_teams::on_host)),
        pass(errata::WAVE_TEAMS.name, &[Compile], Both(speed::wave_teams::mark_kernels)),
        pass(errata::WAVE_TEAMS.name, &[Link], Device(speed::wave_teams::narrow_kernels)),
        pass(errata::COUNTER_OVERFLOW.name, &[Compile], Device(mend::counter_overflow::run)),
        pass(errata::REVERSED_TASKLOOP.name, &[Compile], Device(mend::reversed_taskloop::run)),
        pass(errata::TASK_PRIVATES.name, &[Compile], Device(mend::task_privates::run)),
        pass(errata::FLANG_CRITICAL.name, &[Compile], Device(mend::flang::critical::run)),
        pass(errata::BARRIER_FENCES.name, &[Compile], Device(mend::flang::cu_mode::run)),
        pass(errata::STRIDED_UPDATE.name, &[Compile], Host(mend::strided_update::run)),
        pass(errata::CONSTANT_MAPPED_BACK.name, &[Compile], Host(mend::constant_mapped_back::run)),
        pass(errata::MAPPER_COUNTS.name, &[Compile], Host(mend::mapper_counts::run)),
        // After the passes that change a launch's arrays, since it copies those.
        pass(errata::DEVICE_CAPTURES.name, &[Compile], Host(mend::device_captures::on_host)),
        // After the host's mends, which look for the code that the front end wrote.
        pass("host-accesses", &[Compile], Host(host_accesses::run)),
        // Again at the link, for the locks that inlining has brought into one function.
        pass(errata::LOCK_TURNS.name, &[Compile, Link], Device(mend::lock_turns::run)),
        pass(errata::DYNAMIC_ALLOCA.name, &[Compile, Link], Device(mend::dynamic_alloca::run)),
        pass(errata::GUARDED_CALLEE.name, &[Compile, Link], Device(mend::guarded_callee::run)),
        pass(errata::HALF_SPMD.name, &[Compile, Link], Device(mend::half_spmd::allow_more_rounds)),
        pass(errata::HALF_SPMD.name, &[Link, BeforeCodegen], Device(mend::half_spmd::refuse_unfinished)),
        // Before the passes that follow the optimiser, so that it has cleared up by then.
        pass(errata::STALE_OFFSETS.name, &[AroundAttributor], Around([mend::stale_offsets::hide, mend::stale_offsets::reveal])),
        pass(errata::UNGUARDED_COPIES.name, &[Compile, Link], Device(mend::unguarded_copies::mark_generic_kernels)),
        pass(errata::UNGUARDED_COPIES.name, &[AfterOpenMpOptimiser], Device(mend::unguarded_copies::guard_rewritten_kernels)),
        pass(errata::EARLY_GUARD.name, &[AfterOpenMpOptimiser], Device(mend::early_guard::run)),
        pass(errata::LOST_PROGRESS.name, &[Link], Device(mend::lost_progress::hide)),
        pass(errata::LOST_PROGRESS.name, &[AfterOpenMpOptimiser], Device(mend::lost_progress::reveal_inlined)),
        pass(errata::LOST_PROGRESS.name, &[BeforeCodegen], Device(mend::lost_progress::reveal)),
        pass(errata::STALE_INPUTS.name, &[Link], Device(mend::stale_inputs::run)),
        pass(errata::HOST_ADDRESSES.name, &[Link], Device(mend::host_addresses::run)),
        pass(errata::THREAD_STATE.name, &[Link], Device(occupancy::thread_state::run)),
        pass(errata::NON_NULL_GLOBALS.name, &[Link], Device(occupancy::non_null_globals::run)),
        pass(errata::DYNAMIC_ALLOCA.name, &[BeforeCodegen], Device(mend::dynamic_alloca::run_again)),
        pass(errata::LONG_DOUBLE_MOVES.name, &[BeforeCodegen], Device(mend::long_double_moves::run)),
        pass(errata::THREAD_LOCALS.name, &[BeforeCodegen], Device(mend::thread_locals::run)),
        pass(errata::LAST_IMAGE_SERVED.name, &[Link], Device(mend::last_image_served::open_to_host)),
        pass(errata::LAST_IMAGE_SERVED.name, &[BeforeCodegen], Device(mend::last_image_served::export)),
        pass(errata::WIDE_FLOATS.name, &[BeforeCodegen], Device(mend::wide_floats::run)),
        pass(errata::SATURATED_INTEGERS.name, &[BeforeCodegen], Device(mend::saturated_integers::run)),
        pass(errata::CLAMPED_INTEGERS.name, &[BeforeCodegen], Device(mend::clamped_integers::run)),
        pass(errata::MASKED_DIVISION.name, &[BeforeCodegen], Device(mend::masked_division::run)),
        pass(errata::CROWDED_REGISTERS.name, &[BeforeCodegen], Device(mend::crowded_registers::run)),
        pass(errata::REGISTER_HALVES.name, &[BeforeCodegen], Device(mend::register_halves::run)),
        pass(errata::ODD_FRAME_OFFSETS.name, &[BeforeCodegen], Device(mend::odd_frame_offsets::run)),
        pass(errata::FRAME_CARRIES.name, &[BeforeCodegen], Device(mend::frame_carries::run)),
        pass(errata::SHIFTED_PRODUCTS.name, &[BeforeCodegen], Device(speed::shifted_products::run)),
        pass(errata::STALE_SELECT.name, &[BeforeCodegen], Device(mend::stale_select::run)),
        pass(errata::HOISTED_PHI.name, &[BeforeCodegen], Device(mend::hoisted_phi::run)),
        pass(errata::MERGED_JOINS.name, &[BeforeCodegen], Device(mend::merged_joins::run)),
        pass(errata::WRITE_BACK_WAIT.name, &[BeforeCodegen], Device(mend::write_back_wait::run)),
        pass(errata::FEW_REGISTERS.name, &[BeforeCodegen], Device(occupancy::few_registers::run)),
        pass(errata::CHECKER_NOTES.name, &[Compile], Device(notes::allocations::name_pointers)),
        pass(errata::CHECKER_NOTES.name, &[Compile, Link], Device(notes::allocations::name_shared)),
        pass(errata::CHECKER_NOTES.name, &[Link], Device(notes::mark_barriers)),
        pass(errata::CHECKER_NOTES.name, &[BeforeLdsLayout], Device(notes::variables::run)),
        pass(errata::CHECKER_NOTES.name, &[BeforeCodegen], Device(notes::finish)),
        pass("note-protected", &[], Device(finish::symbols::note_protected)),
        pass("runtime-symbols", &[], Device(finish::symbols::for_runtime)),
        pass("program-symbols", &[], Device(finish::symbols::for_program)),
        pass("section-attributes", &[], Device(finish::section_attributes::run)),
        pass("lds-statics", &[], Device(finish::lds_statics::run)),
        pass("slow-paths", &[], Device(finish::slow_paths::run)),
        pass("any-processor", &[], Device(finish::any_processor::run)),
        pass("plain-panics", &[], Device(occupancy::plain_panics::run)),
    ]
};
