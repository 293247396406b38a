//! Hardware stages and their user data registers.

use std::fmt;

use gcnrt_abi::processor::{Family, Processor};

/// A hardware stage. The graphics stages are in the order of the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StageKind {
    /// Local: vertices before tessellation. Merged into [`Self::Hs`] from gfx9.
    Ls,
    /// Hull: tessellation control.
    Hs,
    /// Export: vertices before a geometry shader. Merged into [`Self::Gs`] from gfx9.
    Es,
    /// Geometry.
    Gs,
    /// Vertex: the last stage before rasterisation.
    Vs,
    /// Pixel.
    Ps,
    /// Compute.
    Cs,
}

impl StageKind {
    /// Every stage, in the order in which the legacy note numbers them.
    pub const ALL: [Self; 7] =
        [Self::Ls, Self::Hs, Self::Es, Self::Gs, Self::Vs, Self::Ps, Self::Cs];

    /// Its name in the metadata, without the dot.
    pub fn name(self) -> &'static str {
        ["ls", "hs", "es", "gs", "vs", "ps", "cs"][self as usize]
    }

    /// The number of its `USER_DATA_0` register; the others follow.
    pub fn first_user_data_register(self) -> u32 {
        [0x2d4c, 0x2d0c, 0x2ccc, 0x2c8c, 0x2c4c, 0x2c0c, 0x2e40][self as usize]
    }

    /// The number of its `PGM_RSRC1` register; `PGM_RSRC2` follows.
    pub(super) fn rsrc1_register(self) -> u32 {
        if self == Self::Cs { 0x2e12 } else { self.first_user_data_register() - 2 }
    }

    /// How many user data registers it has.
    pub fn user_data_registers(self, processor: &Processor) -> u32 {
        let doubled = match self {
            Self::Cs => processor.family == Family::Gfx125,
            _ => processor.generation() >= 9,
        };
        if doubled { 32 } else { 16 }
    }

    /// The SGPR in which user data register 0 arrives; the others follow.
    pub fn first_user_sgpr(self, processor: &Processor) -> u32 {
        // The merged stages start with eight SGPRs that the hardware fills.
        if processor.generation() >= 9 && matches!(self, Self::Hs | Self::Gs) { 8 } else { 0 }
    }
}

/// What the driver must put into one user data register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UserData {
    /// The `n` of `USER_DATA_n`.
    pub register: u32,
    /// What it holds.
    pub mapping: Mapping,
}

/// What a user data register holds, as the metadata encodes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mapping(pub u32);

macro_rules! mappings {
    ($($name:ident = $number:literal, $text:literal;)*) => {
        impl Mapping {
            $(
                #[doc = concat!("The ", $text, ".")]
                pub const $name: Self = Self(Self::FIRST_SPECIAL + $number);
            )*

            /// What the driver supplies, if this is a value that AMDGPUUsage defines for that.
            pub fn special(self) -> Option<&'static str> {
                match self {
                    $(Self::$name => Some($text),)*
                    _ => None,
                }
            }
        }
    };
}

mappings! {
    GLOBAL_TABLE = 0x00, "global table";
    PER_SHADER_TABLE = 0x01, "per-shader table";
    SPILL_TABLE = 0x02, "spill table";
    BASE_VERTEX = 0x03, "vertex offset";
    BASE_INSTANCE = 0x04, "instance offset";
    DRAW_INDEX = 0x05, "draw index";
    WORKGROUP_COUNT = 0x06, "workgroup count";
    ES_GS_LDS_SIZE = 0x0a, "ES-GS LDS size";
    VIEW_ID = 0x0b, "view ID";
    STREAM_OUT_TABLE = 0x0c, "stream-out table";
    PERFORMANCE_DATA = 0x0d, "performance data buffer";
    VERTEX_BUFFER_TABLE = 0x0f, "vertex buffer table";
    UAV_EXPORT_TABLE = 0x10, "UAV export table";
    NGG_CULLING_DATA = 0x11, "NGG culling data";
    FETCH_SHADER = 0x15, "fetch shader";
}

impl Mapping {
    /// How many user data entries an application has.
    pub const ENTRIES: u32 = 128;

    /// The values from here on stand for something that the driver supplies.
    pub const FIRST_SPECIAL: u32 = 0x1000_0000;

    /// A register that holds nothing.
    pub(super) const UNUSED: Self = Self(u32::MAX);

    /// The application's user data entry that this stands for, be it past [`Self::ENTRIES`].
    pub fn entry(self) -> Option<u32> {
        (self.0 < Self::FIRST_SPECIAL).then_some(self.0)
    }

    /// The registers that it fills: two for a 64-bit address, and else one.
    pub fn registers(self) -> u32 {
        match self {
            Self::WORKGROUP_COUNT | Self::NGG_CULLING_DATA | Self::FETCH_SHADER => 2,
            _ => 1,
        }
    }
}

impl fmt::Display for Mapping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.special(), self.entry()) {
            (Some(text), _) => f.write_str(text),
            (_, Some(entry)) => write!(f, "application entry {entry}"),
            _ => write!(f, "undocumented value {:#x}", self.0),
        }
    }
}

/// The 64-bit address of a table, from the 32-bit pointer in its user data register.
///
/// The high half is that of the shader's `program_counter`. Only for the global table can a shader
/// be compiled with another, by the attribute `amdgpu-git-ptr-high`; pass that as `high`.
///
/// ```
/// use code_object::pal::table_address;
///
/// assert_eq!(table_address(0x2000, 0x7f12_0000_0100, None), 0x7f12_0000_2000);
/// assert_eq!(table_address(0x2000, 0x7f12_0000_0100, Some(0x1234)), 0x1234_0000_2000);
/// // All ones is how the attribute says "the program counter's".
/// assert_eq!(table_address(0x2000, 0x7f12_0000_0100, Some(u32::MAX)), 0x7f12_0000_2000);
/// ```
pub fn table_address(pointer: u32, program_counter: u64, high: Option<u32>) -> u64 {
    let high = high.filter(|&high| high != u32::MAX).map_or(program_counter >> 32, u64::from);
    high << 32 | u64::from(pointer)
}
