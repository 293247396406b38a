//! The processor table: what each AMD GPU allows a kernel, as data.
//!
//! ```
//! use gcnrt_abi::processor::{Processor, WaveSize};
//!
//! let gfx950 = Processor::from_name("GFX950:xnack-").unwrap();
//! assert_eq!((gfx950.lds_bytes, gfx950.lds_blocks(131_076)), (163_840, 103));
//! assert_eq!(gfx950.max_stack(WaveSize::Wave64), Some(131_056));
//! assert_eq!(gfx950.max_stack(WaveSize::Wave32), None);
//! assert_eq!(gfx950.generic().unwrap().name, "gfx9-4-generic");
//! ```

mod card;
mod occupancy;
mod product;
mod table;
mod target_id;

use core::fmt;

pub use card::Card;
pub use occupancy::{Limiter, Occupancy, Usage};
pub use table::PROCESSORS;
pub use target_id::{Feature, TargetId, TargetIdError};

/// The most work-items that a workgroup may have, on every processor.
pub const MAX_WORKGROUP_SIZE: u32 = 1024;

/// Processors that share an instruction encoding and a register file layout, oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    /// GCN 1.
    Gfx6,
    /// GCN 2.
    Gfx7,
    /// GCN 3 and 4.
    Gfx8,
    /// GCN 5, and CDNA 1 (gfx908).
    Gfx9,
    /// CDNA 2, where VGPRs and AGPRs share one file.
    Gfx90a,
    /// CDNA 3 and 4: gfx940 to gfx950.
    Gfx94,
    /// RDNA 1.
    Gfx101,
    /// RDNA 2.
    Gfx103,
    /// RDNA 3 and 3.5.
    Gfx11,
    /// RDNA 4.
    Gfx120,
    /// gfx1250 and gfx1251.
    Gfx125,
}

impl Family {
    /// The major version of the instruction set: 9 for gfx942.
    pub const fn generation(self) -> u32 {
        match self {
            Self::Gfx6 => 6,
            Self::Gfx7 => 7,
            Self::Gfx8 => 8,
            Self::Gfx9 | Self::Gfx90a | Self::Gfx94 => 9,
            Self::Gfx101 | Self::Gfx103 => 10,
            Self::Gfx11 => 11,
            Self::Gfx120 | Self::Gfx125 => 12,
        }
    }

    /// Whether AGPRs are allocated behind the VGPRs, from the same file.
    pub const fn has_unified_registers(self) -> bool {
        matches!(self, Self::Gfx90a | Self::Gfx94)
    }
}

/// How many work-items execute an instruction together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WaveSize {
    /// From gfx10.
    Wave32,
    /// Everywhere but on gfx125x.
    Wave64,
}

impl WaveSize {
    /// 32 or 64.
    pub const fn lanes(self) -> u32 {
        match self {
            Self::Wave32 => 32,
            Self::Wave64 => 64,
        }
    }

    /// The wave size with so many lanes, if there is one.
    pub const fn from_lanes(lanes: u32) -> Option<Self> {
        match lanes {
            32 => Some(Self::Wave32),
            64 => Some(Self::Wave64),
            _ => None,
        }
    }
}

/// One row of [`PROCESSORS`]: a GPU, or a generic target that stands for several.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Processor {
    /// The name that LLVM and ROCm use, in lower case.
    pub name: &'static str,
    /// The low byte of `e_flags` in a code object for this processor.
    pub mach: u8,
    /// Its family.
    pub family: Family,
    /// Whether it has the target feature `xnack`.
    pub xnack: bool,
    /// Whether it has the target feature `sramecc`.
    pub sramecc: bool,
    /// The most LDS that one workgroup may have, static and dynamic together.
    pub lds_bytes: u32,
    /// The bytes in one block of LDS, the unit of allocation.
    pub lds_granule: u32,
    /// The VGPRs that the waves of one SIMD share, counted in registers of 64 lanes.
    pub vgprs_per_simd: u32,
    /// How many of those are allocated at a time.
    pub vgpr_granule: u32,
    /// The most waves that one SIMD holds.
    pub max_waves_per_simd: u32,
    /// Whether the simulator executes its code.
    pub simulated: bool,
    /// The name of the generic target whose code it runs.
    generic: Option<&'static str>,
}

impl Processor {
    /// The processor that a name or a [`TargetId`] stands for, in any letter case.
    ///
    /// [`TargetId::parse`] also says why a text is refused.
    pub fn from_name(name: &str) -> Option<&'static Self> {
        TargetId::parse(name).ok().map(|target| target.processor)
    }

    /// The processor that a code object's `e_flags` name.
    pub fn from_e_flags(e_flags: u32) -> Option<&'static Self> {
        PROCESSORS.iter().find(|processor| u32::from(processor.mach) == e_flags & 0xff)
    }

    /// The major version of its instruction set: 9 for gfx942.
    pub const fn generation(&self) -> u32 {
        self.family.generation()
    }

    /// Whether this is a generic target, such as `gfx11-generic`, and not a GPU.
    pub fn is_generic(&self) -> bool {
        self.name.ends_with("-generic")
    }

    /// The generic target whose code this GPU also runs.
    pub fn generic(&self) -> Option<&'static Self> {
        self.generic.and_then(Self::from_name)
    }

    /// Whether LLVM 22 has dropped it. It then has the instructions of gfx942.
    pub fn is_retired(&self) -> bool {
        matches!(self.name, "gfx940" | "gfx941")
    }

    /// Whether LLVM compiles for it in the release `major`.
    pub fn is_in_llvm(&self, major: u32) -> bool {
        let came_in_23 = matches!(self.name, "gfx1154" | "gfx11-7-generic" | "gfx12-5-generic")
            || self.generic == Some("gfx11-7-generic");
        !self.is_retired() && (major >= 23 || !came_in_23)
    }

    /// The major and minor version and the stepping that its name spells: 9, 0 and 10 for gfx90a. A generic one has its
    /// first member's.
    pub fn version(&self) -> [u32; 3] {
        let name = self.members().next().unwrap_or(self).name;
        let mut digits = name.chars().rev().filter_map(|digit| digit.to_digit(16));
        let (stepping, minor) = (digits.next().unwrap_or(0), digits.next().unwrap_or(0));
        [self.generation(), minor, stepping]
    }

    /// The GPUs that run this generic target's code; none if it is not generic.
    pub fn members(&self) -> impl Iterator<Item = &'static Self> {
        PROCESSORS.iter().filter(|processor| processor.generic == Some(self.name))
    }

    /// Whether code that was compiled for `built_for` runs here.
    pub fn runs(&self, built_for: &Self) -> bool {
        self.name == built_for.name || self.generic == Some(built_for.name)
    }

    /// The wave size that compilers choose unless they are told otherwise.
    pub const fn default_wave(&self) -> WaveSize {
        if self.generation() >= 10 { WaveSize::Wave32 } else { WaveSize::Wave64 }
    }

    /// Whether it runs waves of this size.
    pub const fn supports(&self, wave: WaveSize) -> bool {
        match wave {
            WaveSize::Wave32 => self.generation() >= 10,
            WaveSize::Wave64 => !matches!(self.family, Family::Gfx125),
        }
    }

    /// The blocks that a workgroup with so many bytes of LDS takes.
    pub const fn lds_blocks(&self, bytes: u32) -> u32 {
        bytes.div_ceil(self.lds_granule)
    }

    /// The bytes in one block of a wave's scratch memory, the unit of allocation.
    pub const fn scratch_granule(&self) -> u32 {
        if self.generation() >= 11 { 256 } else { 1024 }
    }

    /// The largest private segment of one work-item, in bytes; `None` without such a wave size.
    pub const fn max_stack(&self, wave: WaveSize) -> Option<u32> {
        // The width of the register field that counts a wave's scratch blocks.
        let bits = match self.generation() {
            ..=10 => 13,
            11 => 15,
            _ => 18,
        };
        let wave_bytes = self.scratch_granule() * ((1 << bits) - 1);
        if self.supports(wave) { Some(wave_bytes / wave.lanes()) } else { None }
    }

    /// The most vector registers that one work-item may have, with AGPRs where they share a file.
    pub const fn max_vgprs(&self) -> u32 {
        match self.family {
            Family::Gfx90a | Family::Gfx94 => 512,
            Family::Gfx125 => 1024,
            _ => 256,
        }
    }

    /// The SIMDs in one compute unit. A workgroup processor (gfx10 to gfx120x) is two such units.
    pub const fn simds_per_compute_unit(&self) -> u32 {
        if self.has_workgroup_processors() { 2 } else { 4 }
    }

    /// Whether compute units come in pairs that one workgroup may spread over.
    pub const fn has_workgroup_processors(&self) -> bool {
        self.generation() >= 10 && !matches!(self.family, Family::Gfx125)
    }
}

impl fmt::Display for Processor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
