//! The plugin that flang loads beside the LLVM passes, to mend its MLIR.
//!
//! flang drops some clauses and garbles others on its way to LLVM IR. Before that, each OpenMP
//! construct is one operation that has all its clauses.
//!
//! | Module | Holds |
//! |---|---|
//! | `mend` | A mend for each fault in `gcnrt-errata` that needs MLIR |
//! | `omp` | Readers for the operations of the OpenMP dialect |
//! | `mlir` | A safe layer over MLIR's C API |
//! | `hooks` | The entry point, and how flang is made to call this crate |
//! | `late_helpers` | The one mend that changes flang's own pipeline |

mod hooks;
mod late_helpers;
mod mend;
mod mlir;
mod omp;

use gcnrt_errata as errata;

use crate::mlir::Module;

/// When a mend runs.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// On HLFIR as it comes from the parse tree. Each item of a `map` clause is one operation.
    Lowered,
    /// On HLFIR after flang's OpenMP passes, which turn `loop` and `do concurrent` into the older
    /// constructs.
    Mapped,
    /// On the LLVM dialect, just before the OpenMP operations become calls.
    Final,
}

/// The compilations that a mend is for. A kernel's parameters must change in both.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Host,
    Device,
    Both,
}

type Mend = (&'static str, Stage, Side, fn(&Module));

/// Every mend. Those of one stage run in this order.
#[rustfmt::skip]
const MENDS: &[Mend] = {
    use {Side::*, Stage::*};
    &[
        (errata::FLANG_DATA_DEPEND.name, Lowered, Both, mend::data_depend::run),
        (errata::FLANG_SIMD_COUNTER.name, Lowered, Both, mend::simd_counter::run),
        (errata::FLANG_STRIDES.name, Lowered, Host, mend::strides::run),
        (errata::FLANG_DISTRIBUTED_SCALARS.name, Lowered, Host, mend::distributed_scalars::run),
        (errata::FLANG_COMPONENT_BOUNDS.name, Lowered, Both, mend::component_bounds::run),
        (errata::FLANG_SECTION_OFFSETS.name, Lowered, Host, mend::section_offsets::run),
        (errata::FLANG_REDUCED_SECTIONS.name, Lowered, Host, mend::reduced_sections::run),
        (errata::FLANG_MODULE_VARIABLES.name, Lowered, Host, mend::module_variables::record),
        (errata::FLANG_MODULE_VARIABLES.name, Lowered, Both, mend::module_variables::recall),
        (errata::FLANG_MODULE_VARIABLES.name, Lowered, Both, mend::module_variables::restore_requirement),
        (errata::FLANG_IMPLICIT_MAPPERS.name, Lowered, Both, mend::implicit_mappers::run),
        (errata::FLANG_CONCURRENT_RESULTS.name, Lowered, Both, mend::concurrent_results::mark),
        (errata::FLANG_OPTIONAL_DUMMIES.name, Lowered, Both, mend::optional_dummies::list),
        (errata::FLANG_SECTION_UPDATES.name, Lowered, Host, mend::section_updates::run),
        (errata::FLANG_MAP_ORDER.name, Lowered, Host, mend::map_order::run),
        (errata::FLANG_ARRAY_REDUCTION.name, Lowered, Device, mend::array_storage::restore),
        (errata::FLANG_ARRAY_REDUCTION.name, Lowered, Device, mend::array_storage::hide_shapes),
        (errata::FLANG_COPYPRIVATE.name, Lowered, Device, mend::copyprivate::run),
        (errata::FLANG_COPIED_RESULTS.name, Mapped, Both, mend::copied_results::run),
        (errata::FLANG_CONCURRENT_RESULTS.name, Mapped, Both, mend::concurrent_results::run),
        (errata::FLANG_WIDE_SCALARS.name, Mapped, Both, mend::wide_scalars::run),
        (errata::FLANG_WHOLE_OBJECTS.name, Mapped, Both, mend::whole_objects::run),
        (errata::FLANG_IMPLICIT_MAPPERS.name, Mapped, Both, mend::implicit_mappers::part_components),
        (errata::FLANG_OPTIONAL_DUMMIES.name, Mapped, Both, mend::optional_dummies::tell_regions),
        (errata::FLANG_OPTIONAL_DUMMIES.name, Mapped, Host, mend::optional_dummies::spare_host),
        (errata::FLANG_SCATTERED_ARRAYS.name, Mapped, Host, mend::scattered_arrays::mark),
        (errata::FLANG_HOST_TYPES.name, Mapped, Device, mend::host_types::run),
        (errata::FLANG_TASKS.name, Mapped, Device, mend::undeferred::refuse_lost_writes),
        (errata::FLANG_TRIP_COUNT.name, Mapped, Host, mend::trip_count::run),
        (errata::FLANG_REPEATED_LOOP.name, Mapped, Both, mend::repeated_loop::run),
        (errata::FLANG_SPMD_STATEMENTS.name, Mapped, Device, mend::spmd_statements::run),
        (errata::FLANG_SECTION_OFFSETS.name, Final, Host, mend::section_offsets::put_characters_first),
        (errata::FLANG_TASKS.name, Final, Device, mend::undeferred::run),
        (errata::FLANG_SIMD_COUNTER.name, Final, Host, mend::simd_counter::fill_in_bounds),
        (errata::FLANG_CONSTANT_IF.name, Final, Host, mend::constant_if::run),
        (errata::FLANG_SHARED_GLOBALS.name, Final, Both, mend::shared_globals::run),
        (errata::FLANG_MODULE_VARIABLES.name, Final, Device, mend::shared_globals::define_copies),
        (errata::FLANG_SCATTERED_ARRAYS.name, Final, Host, mend::scattered_arrays::run),
        (errata::FLANG_STOP_LINES.name, Final, Device, mend::stop_lines::run),
        (errata::FLANG_SECTIONS.name, Final, Device, mend::sections::run),
        (errata::FLANG_LOOP_BARRIER.name, Final, Device, mend::loop_barrier::run),
        (errata::FLANG_ARRAY_REDUCTION.name, Final, Device, mend::array_reduction::run),
        (errata::FLANG_TEAMS_REDUCTION.name, Final, Device, mend::teams_reduction::run),
        (errata::FLANG_SCHEDULE.name, Final, Device, mend::schedule::run),
        (errata::SHORT_OFFSETS.name, Final, Device, mend::array_bounds::run),
        (errata::WAVE_TEAMS.name, Mapped, Both, mend::wave_teams::choose),
        (errata::WAVE_TEAMS.name, Final, Both, mend::wave_teams::mark),
        // Last, since it hides the maps' places.
        (errata::FLANG_MAP_NAMES.name, Final, Host, mend::map_names::run),
    ]
};
