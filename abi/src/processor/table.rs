//! The rows of the processor table.

use super::{Family, Processor};

/// What the members of a family have in common; the rows below say where one differs.
const fn row(name: &'static str, mach: u8, family: Family) -> Processor {
    use Family::*;
    let (lds_bytes, lds_granule) = match family {
        Gfx6 => (32 * 1024, 256),
        Gfx125 => (320 * 1024, 2048),
        _ => (64 * 1024, 512),
    };
    let (vgprs_per_simd, vgpr_granule, max_waves_per_simd) = match family {
        Gfx6 | Gfx7 | Gfx8 | Gfx9 => (256, 4, 10),
        Gfx90a | Gfx94 => (512, 8, 8),
        Gfx101 => (512, 4, 20),
        Gfx103 | Gfx11 | Gfx125 => (512, 8, 16),
        Gfx120 => (768, 12, 16),
    };
    Processor {
        name,
        mach,
        family,
        xnack: matches!(family, Gfx9 | Gfx90a | Gfx94 | Gfx101 | Gfx125),
        sramecc: matches!(family, Gfx90a | Gfx94 | Gfx125),
        lds_bytes,
        lds_granule,
        vgprs_per_simd,
        vgpr_granule,
        max_waves_per_simd,
        simulated: matches!(family, Gfx9 | Gfx90a | Gfx94 | Gfx103 | Gfx11 | Gfx120),
        generic: None,
    }
}

/// A GPU that also runs the code of a generic target.
const fn member(name: &'static str, mach: u8, generic: Processor) -> Processor {
    Processor { name, mach, generic: Some(generic.name), ..generic }
}

/// A GPU with half as many VGPRs again as the rest of its family.
const fn more_vgprs(processor: Processor) -> Processor {
    Processor { vgprs_per_simd: 768, vgpr_granule: 12, ..processor }
}

const GFX9: Processor = row("gfx9-generic", 0x51, Family::Gfx9);
const GFX9_4: Processor = row("gfx9-4-generic", 0x5f, Family::Gfx94);
const GFX10_1: Processor = row("gfx10-1-generic", 0x52, Family::Gfx101);
const GFX10_3: Processor = row("gfx10-3-generic", 0x53, Family::Gfx103);
const GFX11: Processor = row("gfx11-generic", 0x54, Family::Gfx11);
const GFX11_7: Processor =
    Processor { simulated: false, ..row("gfx11-7-generic", 0x62, Family::Gfx11) };
const GFX12: Processor = row("gfx12-generic", 0x59, Family::Gfx120);
const GFX12_5: Processor = row("gfx12-5-generic", 0x5b, Family::Gfx125);

/// Every processor up to gfx12 that LLVM 23 knows, with gfx940 and gfx941, which it no longer does.
/// GPUs come first, oldest first, and then the generic targets.
pub static PROCESSORS: &[Processor] = &[
    row("gfx600", 0x20, Family::Gfx6),
    row("gfx601", 0x21, Family::Gfx6),
    row("gfx602", 0x3a, Family::Gfx6),
    row("gfx700", 0x22, Family::Gfx7),
    row("gfx701", 0x23, Family::Gfx7),
    row("gfx702", 0x24, Family::Gfx7),
    row("gfx703", 0x25, Family::Gfx7),
    row("gfx704", 0x26, Family::Gfx7),
    row("gfx705", 0x3b, Family::Gfx7),
    Processor { xnack: true, ..row("gfx801", 0x28, Family::Gfx8) },
    row("gfx802", 0x29, Family::Gfx8),
    row("gfx803", 0x2a, Family::Gfx8),
    row("gfx805", 0x3c, Family::Gfx8),
    Processor { xnack: true, ..row("gfx810", 0x2b, Family::Gfx8) },
    member("gfx900", 0x2c, GFX9),
    member("gfx902", 0x2d, GFX9),
    member("gfx904", 0x2e, GFX9),
    Processor { sramecc: true, ..member("gfx906", 0x2f, GFX9) },
    Processor { sramecc: true, ..row("gfx908", 0x30, Family::Gfx9) },
    member("gfx909", 0x31, GFX9),
    row("gfx90a", 0x3f, Family::Gfx90a),
    member("gfx90c", 0x32, GFX9),
    row("gfx940", 0x40, Family::Gfx94),
    row("gfx941", 0x4b, Family::Gfx94),
    member("gfx942", 0x4c, GFX9_4),
    // The granule is the documented one. llc 22 encodes this processor's LDS in 2048-byte blocks.
    Processor { lds_bytes: 160 * 1024, lds_granule: 1280, ..member("gfx950", 0x4f, GFX9_4) },
    member("gfx1010", 0x33, GFX10_1),
    member("gfx1011", 0x34, GFX10_1),
    member("gfx1012", 0x35, GFX10_1),
    member("gfx1013", 0x42, GFX10_1),
    member("gfx1030", 0x36, GFX10_3),
    member("gfx1031", 0x37, GFX10_3),
    member("gfx1032", 0x38, GFX10_3),
    member("gfx1033", 0x39, GFX10_3),
    member("gfx1034", 0x3e, GFX10_3),
    member("gfx1035", 0x3d, GFX10_3),
    member("gfx1036", 0x45, GFX10_3),
    more_vgprs(member("gfx1100", 0x41, GFX11)),
    more_vgprs(member("gfx1101", 0x46, GFX11)),
    member("gfx1102", 0x47, GFX11),
    member("gfx1103", 0x44, GFX11),
    member("gfx1150", 0x43, GFX11),
    more_vgprs(member("gfx1151", 0x4a, GFX11)),
    member("gfx1152", 0x55, GFX11),
    member("gfx1153", 0x58, GFX11),
    member("gfx1154", 0x57, GFX11),
    member("gfx1170", 0x5d, GFX11_7),
    member("gfx1171", 0x5e, GFX11_7),
    member("gfx1172", 0x5c, GFX11_7),
    member("gfx1200", 0x48, GFX12),
    member("gfx1201", 0x4e, GFX12),
    member("gfx1250", 0x49, GFX12_5),
    member("gfx1251", 0x5a, GFX12_5),
    GFX9,
    GFX9_4,
    GFX10_1,
    GFX10_3,
    GFX11,
    GFX11_7,
    GFX12,
    GFX12_5,
];
