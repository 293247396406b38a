//! Occupancy: how many waves of a kernel are resident at once, and which resource runs out.

use core::fmt;

use super::{Processor, WaveSize};

/// What one launch of a kernel takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    /// Its wave size.
    pub wave: WaveSize,
    /// Vector registers per work-item, as the metadata's `.vgpr_count` has them: AGPRs included.
    pub vgprs: u32,
    /// Scalar registers per wave.
    pub sgprs: u32,
    /// LDS per workgroup, static and dynamic together.
    pub lds_bytes: u32,
    /// Work-items per workgroup.
    pub workgroup_size: u32,
    /// Whether a workgroup spreads over a workgroup processor, where the processor has those.
    pub wgp_mode: bool,
}

/// The resource that keeps more waves from being resident.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limiter {
    /// Nothing that the kernel takes: every wave slot is filled.
    WaveSlots,
    /// The vector register file.
    Vgprs,
    /// The scalar register file, before gfx10.
    Sgprs,
    /// The LDS.
    Lds,
    /// The barriers, or the wave slots that are left are too few for one more workgroup.
    WorkgroupSize,
}

impl fmt::Display for Limiter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WaveSlots => "wave slots",
            Self::Vgprs => "VGPRs",
            Self::Sgprs => "SGPRs",
            Self::Lds => "LDS",
            Self::WorkgroupSize => "workgroup size",
        })
    }
}

/// How much of a kernel is resident at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occupancy {
    /// The waves per SIMD that the scarcest resource allows, which is the figure that compilers
    /// report; at most [`Processor::max_waves_per_simd`].
    pub waves_per_simd: u32,
    /// That resource.
    pub limiter: Limiter,
    /// The whole workgroups that fit on one compute unit, or on one workgroup processor in WGP
    /// mode. Zero means that the launch cannot start.
    pub workgroups: u32,
}

impl Processor {
    /// The occupancy of a launch on this processor.
    pub fn occupancy(&self, usage: &Usage) -> Occupancy {
        let units = if usage.wgp_mode && self.has_workgroup_processors() { 2 } else { 1 };
        let simds = units * self.simds_per_compute_unit();
        let group_waves = usage.workgroup_size.div_ceil(usage.wave.lanes()).max(1);

        let by_vgprs = self.waves_by_vgprs(usage.vgprs, usage.wave);
        let by_sgprs = self.waves_by_sgprs(usage.sgprs);
        let groups_by_lds = match self.lds_blocks(usage.lds_bytes) {
            _ if usage.lds_bytes > self.lds_bytes => 0,
            0 => u32::MAX,
            blocks => units * self.lds_blocks(self.lds_bytes) / blocks,
        };
        // A compute unit has 16 barriers, and a workgroup of one wave needs none.
        let barriers = if group_waves > 1 { units * 16 } else { u32::MAX };
        let groups_by_size = (simds * self.max_waves_per_simd / group_waves).min(barriers);

        let waves = |groups: u32| groups.saturating_mul(group_waves).div_ceil(simds);
        let (mut waves_per_simd, mut limiter) = (self.max_waves_per_simd, Limiter::WaveSlots);
        for (allowed, resource) in [
            (waves(groups_by_size), Limiter::WorkgroupSize),
            (by_vgprs, Limiter::Vgprs),
            (by_sgprs, Limiter::Sgprs),
            (waves(groups_by_lds), Limiter::Lds),
        ] {
            if allowed < waves_per_simd {
                (waves_per_simd, limiter) = (allowed, resource);
            }
        }
        let groups_by_registers = simds * by_vgprs.min(by_sgprs) / group_waves;
        let workgroups = groups_by_registers.min(groups_by_lds).min(groups_by_size);
        Occupancy { waves_per_simd, limiter, workgroups }
    }

    fn waves_by_vgprs(&self, vgprs: u32, wave: WaveSize) -> u32 {
        // A register of 32 lanes takes half the room, so a block holds twice as many.
        let per_block = self.vgpr_granule * 64 / wave.lanes();
        self.vgprs_per_simd / self.vgpr_granule / vgprs.div_ceil(per_block).max(1)
    }

    fn waves_by_sgprs(&self, sgprs: u32) -> u32 {
        let waves = match self.generation() {
            ..=7 => 512 / 8 / sgprs.div_ceil(8).max(1),
            8 | 9 => 800 / sgprs.max(1),
            // Every wave slot has scalar registers of its own.
            _ => u32::MAX,
        };
        waves.min(self.max_waves_per_simd)
    }
}
