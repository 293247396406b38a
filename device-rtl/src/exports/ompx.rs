//! LLVM's extensions in `ompx.h`. They read no state, so they also work in bare kernels.

use crate::arch::grid::Axis;
use crate::arch::{lds, sync, wave};

fn axis(dimension: i32) -> Axis {
    match dimension {
        0 => Axis::X,
        1 => Axis::Y,
        _ => Axis::Z,
    }
}

/// The `value` of the lane `distance` above, or this lane's own past the end of its `width` lanes.
fn shuffle_down(value: u32, distance: u32, width: u32) -> u32 {
    let (lane, width) = (wave::lane(), width.min(wave::size()));
    let stays_inside = (lane & width.wrapping_sub(1)).saturating_add(distance) < width;
    wave::shuffle(value, if stays_inside { lane + distance } else { lane })
}

fn shuffle_down_wide(value: u64, distance: u32, width: u32) -> u64 {
    let half = |shift: u32| u64::from(shuffle_down((value >> shift) as u32, distance, width));
    half(32) << 32 | half(0)
}

export!(
    fn ompx_thread_id(dimension: i32) -> u32 {
        axis(dimension).thread()
    }

    fn ompx_block_dim(dimension: i32) -> u32 {
        axis(dimension).threads()
    }

    fn ompx_block_id(dimension: i32) -> u32 {
        axis(dimension).workgroup()
    }

    fn ompx_grid_dim(dimension: i32) -> u32 {
        axis(dimension).workgroups()
    }

    // Within a workgroup, acquire and release cost so little that every ordering gets both.
    fn ompx_sync_block(_ordering: i32) {
        sync::workgroup_barrier();
    }

    fn ompx_sync_block_acq_rel() {
        sync::workgroup_barrier();
    }

    fn ompx_sync_block_divergent(_ordering: i32) {
        sync::workgroup_barrier();
    }

    fn ompx_ballot_sync(lanes: u64, condition: i32) -> u64 {
        wave::ballot(condition != 0) & lanes
    }

    fn ompx_shfl_down_sync_i(_lanes: u64, value: u32, distance: u32, width: u32) -> u32 {
        shuffle_down(value, distance, width)
    }

    fn ompx_shfl_down_sync_f(_lanes: u64, value: f32, distance: u32, width: u32) -> f32 {
        f32::from_bits(shuffle_down(value.to_bits(), distance, width))
    }

    fn ompx_shfl_down_sync_l(_lanes: u64, value: u64, distance: u32, width: u32) -> u64 {
        shuffle_down_wide(value, distance, width)
    }

    fn ompx_shfl_down_sync_d(_lanes: u64, value: f64, distance: u32, width: u32) -> f64 {
        f64::from_bits(shuffle_down_wide(value.to_bits(), distance, width))
    }

    /// Ours, for Rust kernels: the `value` of any active lane.
    fn gcnrt_shuffle(value: u32, lane: u32) -> u32 {
        wave::shuffle(value, lane)
    }

    fn llvm_omp_target_dynamic_shared_alloc() -> *mut u8 {
        lds::dynamic()
    }

    fn llvm_omp_get_dynamic_shared() -> *mut u8 {
        lds::dynamic()
    }

    fn __kmpc_get_dynamic_shared() -> *mut u8 {
        lds::dynamic()
    }
);
