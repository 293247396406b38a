//! The largest product of each processor, and the stacks for which ROCr finds room there.

use super::{Processor, WaveSize};

/// The scratch that ROCr gives one wave at most. From gfx11 on, the processor could address more.
const MAX_WAVE_SCRATCH: u64 = 8_387_584;
/// ROCr's pool of scratch for each die.
const POOL_BYTES: u64 = 4 << 30;
/// What it sets aside from the whole pool for small stacks.
const RESERVED_BYTES: u64 = 140 << 20;
/// The waves of a compute unit that can have scratch at once.
const SCRATCH_SLOTS: u32 = 32;

/// How a product's compute units are grouped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Card {
    /// All of them.
    pub compute_units: u32,
    /// The shader engines that they belong to.
    pub engines: u32,
    /// The dies that those are on.
    pub dies: u32,
}

impl Processor {
    /// Its largest product. The processors of laptops and the generic targets get a small one.
    pub fn card(&self) -> Card {
        let (compute_units, engines, dies) = match self.name {
            "gfx900" | "gfx906" | "gfx1201" => (64, 4, 1),
            "gfx908" => (120, 8, 1),
            "gfx90a" => (110, 8, 1),
            "gfx940" | "gfx941" | "gfx942" | "gfx9-4-generic" => (304, 32, 8),
            "gfx950" => (256, 32, 8),
            "gfx1030" => (80, 4, 1),
            "gfx1100" => (96, 6, 1),
            "gfx1101" => (60, 3, 1),
            "gfx1031" | "gfx1151" => (40, 2, 1),
            "gfx1032" | "gfx1102" | "gfx1200" => (32, 2, 1),
            _ => (16, 1, 1),
        };
        Card { compute_units, engines, dies }
    }

    /// The largest stack of a work-item for which ROCr's pool has room on the [`card`](Self::card), in a
    /// launch of so many teams of so many threads.
    ///
    /// ROCr wants scratch for every wave that can be resident. Failing that it runs fewer at once, but
    /// some on every compute unit.
    ///
    /// ```
    /// use gcnrt_abi::processor::{Processor, WaveSize::Wave64};
    ///
    /// let gfx90a = Processor::from_name("gfx90a").unwrap();
    /// assert_eq!(gfx90a.max_pooled_stack(Wave64, 110, 1024), 73_648);
    /// assert_eq!(gfx90a.max_pooled_stack(Wave64, 1, 1024), 131_056);
    /// ```
    pub fn max_pooled_stack(&self, wave: WaveSize, teams: u64, threads: u32) -> u32 {
        let Card { compute_units, engines, dies } = self.card();
        let (waves, engines_of_die) = (threads.div_ceil(wave.lanes()).max(1), engines / dies);
        let slots = u64::from(compute_units.next_multiple_of(engines) * SCRATCH_SLOTS);
        let resident =
            (teams.clamp(1, slots).next_multiple_of(engines.into()) * u64::from(waves)).min(slots);
        let fewest =
            compute_units * if waves % engines_of_die == 0 { engines_of_die } else { waves };
        let pool = POOL_BYTES * u64::from(dies) - RESERVED_BYTES;
        let of_wave = (pool / resident.min(fewest.into())).min(MAX_WAVE_SCRATCH) as u32;
        (of_wave - of_wave % self.scratch_granule()) / wave.lanes()
    }
}
