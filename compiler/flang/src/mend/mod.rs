//! A mend for each erratum that needs MLIR. `gcnrt-errata` says what each fault is; a module here
//! says how it is recognised, and what it becomes.

pub mod array_bounds;
pub mod array_reduction;
pub mod array_storage;
pub mod component_bounds;
pub mod concurrent_reductions;
pub mod concurrent_results;
pub mod constant_if;
pub mod copied_results;
pub mod copyprivate;
pub mod data_depend;
pub mod distributed_scalars;
pub mod host_types;
pub mod implicit_mappers;
pub mod loop_barrier;
pub mod map_names;
pub mod map_order;
pub mod module_variables;
pub mod optional_dummies;
pub mod reduced_sections;
pub mod repeated_loop;
pub mod scattered_arrays;
pub mod schedule;
pub mod section_offsets;
pub mod section_updates;
pub mod sections;
pub mod shared_globals;
pub mod spmd_statements;
pub mod stop_lines;
pub mod strides;
pub mod teams_reduction;
pub mod trip_count;
pub mod undeferred;
pub mod wave_teams;
pub mod whole_objects;
pub mod wide_scalars;
