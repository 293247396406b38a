//! A pass for each erratum that IR can mend or refuse. `gcnrt-errata` says what each fault is; a
//! module here says how its shape is recognised, and what it becomes.
//!
//! A pass calls the runtime by the names in `device-rtl/src/exports/plugin.rs`.

pub mod allocate_align;
pub mod allocate_global;
pub mod allocate_vla;
pub mod clamped_integers;
pub mod constant_mapped_back;
pub mod counter_overflow;
pub mod crowded_registers;
pub mod debug_noalias;
pub mod device_captures;
pub mod directed_rounding;
pub mod dynamic_alloca;
pub mod early_guard;
pub mod false_norecurse;
pub mod flang;
pub mod frame_carries;
pub mod fused_reduction;
pub mod gather_tail;
pub mod guarded_callee;
pub mod half_spmd;
pub mod hoisted_phi;
pub mod host_addresses;
pub mod last_image_served;
pub mod lastprivate;
pub mod lastprivate_scalar;
pub mod lock_turns;
pub mod long_double_moves;
pub mod lost_loop;
pub mod lost_progress;
pub mod mapper_counts;
pub mod masked_division;
pub mod merged_joins;
pub mod odd_frame_offsets;
pub mod own_allocator;
pub mod register_halves;
pub mod reversed_taskloop;
pub mod run_time_reduction;
pub mod saturated_integers;
pub mod scan;
pub mod shuffle_overrun;
pub mod simd_arrays;
pub mod slanted_counter;
pub mod stack_capture;
pub mod stale_inputs;
pub mod stale_offsets;
pub mod stale_select;
pub mod strict_threads;
pub mod strided_update;
pub mod task_privates;
pub mod task_statics;
pub mod thread_locals;
pub mod unguarded_copies;
pub mod wide_atomics;
pub mod wide_floats;
pub mod write_back_wait;

mod flat_pointers;
mod shared_variable;
mod turns;
