//! Arithmetic that compilers emit only for intrinsics, or only in other modes, on values worked out by hand.

use crate::assembly::{Pieces, Vgprs};

/// A piece of assembly language, what it finds in `v16` to `v18`, and what it leaves in `v20`, which starts as
/// `0xaaaabbbb`.
type Case = (&'static str, [u32; 3], u32);

fn check(target: &str, cases: &[Case]) {
    let pieces = Pieces::compile(target, cases.iter().map(|case| case.0));
    for (piece, (text, inputs, expected)) in cases.iter().enumerate() {
        let before = Vgprs::new(|vgpr, _| *inputs.get(vgpr - 16).unwrap_or(&0xaaaa_bbbb));
        let actual = pieces.run(piece, &before, 0).unwrap().get(20, 0);
        assert!(actual == *expected, "{target}: {text} of {inputs:x?} gives {actual:#x}");
    }
}

fn f(value: f32) -> u32 {
    value.to_bits()
}

#[test]
#[rustfmt::skip]
fn packing_and_bytes() {
    check("gfx90a", &[
        ("v_cvt_pknorm_i16_f32 v20, v16, v17", [f(-2.0), f(0.25), 0], 0x2000_8001),
        ("v_cvt_pknorm_u16_f32 v20, v16, v17", [f(f32::NAN), f(1.0), 0], 0xffff_0000),
        ("v_cvt_pknorm_i16_f16 v20, v16, v16 op_sel:[0,1]", [0xb400_3c00, 0, 0], 0xe000_7fff),
        ("v_cvt_norm_u16_f16 v20, v16", [0x3400, 0, 0], 0x4000),
        ("v_cvt_pk_u8_f32 v20, v16, 2, v17", [f(300.0), 0x1122_3344, 0], 0x11ff_3344),
        ("v_cvt_pkaccum_u8_f32 v20, v16, 1", [f(7.0), 0, 0], 0xaaaa_07bb),
        ("v_lerp_u8 v20, v16, v17, v18", [0xff01_0100, 0xff02_0209, 0x0100_0100], 0xff01_0204),
        ("v_msad_u8 v20, v16, v17, v18", [0x0509_0901, 0x0100_0003, 100], 106),
        ("v_qsad_pk_u16_u8 v[20:21], v[16:17], v18, 1", [0x0403_0201, 0x0807_0605, 0x0001_0101], 0x000b_0008),
        ("v_mqsad_pk_u16_u8 v[20:21], v[16:17], v18, 1", [0x0403_0201, 0x0807_0605, 0x0001_0101], 0x0006_0004),
        ("v_mad_legacy_f32 v20, v16, v17, v18", [0, f(f32::INFINITY), f(3.0)], f(3.0)),
        ("v_mov_b32 v20, v18; v_pk_fmac_f16 v20, v16, v17", [0x4000_3c00, 0x4200_4000, 0x3c00_4000], 0x4700_4400),
        ("v_mad_legacy_u16 v20, v16, v17, v18", [2, 3, 4], 10),
        // The same with bit 3 of `op_sel`, which LLVM does not assemble.
        (".long 0xd1eb4014, 0x044a2310", [2, 3, 4], 0x000a_bbbb),
        // Only the index, and the operands that get it, change in M0.
        ("s_mov_b32 m0, 0x10500; s_set_gpr_idx_on 2, gpr_idx(SRC0); v_mov_b32 v20, v16; s_set_gpr_idx_off; v_add_u32 v20, m0, v20", [0, 0, 1], 0x1_1503),
    ]);
}

#[test]
#[rustfmt::skip]
fn gfx942_has_its_own_8_bit_floats() {
    check("gfx942", &[
        ("v_cvt_f32_fp8 v20, v16", [0x40, 0, 0], f(1.0)),
        ("v_cvt_f32_bf8_sdwa v20, v16 src0_sel:BYTE_2", [0x00c2_0000, 0, 0], f(-1.5)),
        ("v_cvt_pk_f32_fp8_sdwa v[20:21], v16 src0_sel:WORD_1; v_sub_f32 v20, v21, v20", [0x7f40_0000, 0, 0], f(239.0)),
        ("v_cvt_pk_fp8_f32 v20, v16, v17 op_sel:[0,0,1]", [f(1.0), f(448.0), 0], 0x8040_bbbb),
        ("v_cvt_sr_bf8_f32 v20, v16, v17 op_sel:[0,0,1,0]", [f(1.0625), 0xc000_0000, 0], 0xaaaa_41bb),
    ]);
    check("gfx1200", &[
        ("v_cvt_f32_fp8 v20, v16 byte_sel:1", [0x4000, 0, 0], f(2.0)),
        ("v_cvt_f32_bf8 v20, v16 byte_sel:2", [0x00fc_0000, 0, 0], f(f32::NEG_INFINITY)),
        ("v_cvt_pk_f32_bf8_e64 v[20:21], v16 op_sel:[1,0]", [0x003c_0000, 0, 0], f(1.0)),
        ("v_cvt_pk_fp8_f32 v20, v16, v17", [f(1.0), f(448.0), 0], 0xaaaa_7e38),
        ("v_cvt_sr_fp8_f32 v20, v16, v17 byte_sel:2", [f(1.0625), 0x7000_0000, 0], 0xaa38_bbbb),
        ("v_dot4_f32_fp8_bf8 v20, v16, v17, v18 neg_lo:[0,0,1]", [0x4000_0038, 0x4200_003c, f(0.5)], f(6.5)),
    ]);
}

/// The saturating carries and `v_mullit_f32` agree with tinygrad's tests on hardware.
#[test]
#[rustfmt::skip]
fn gfx11() {
    check("gfx1100", &[
        ("s_mov_b32 vcc_lo, -1; v_add_co_ci_u32_e64 v20, vcc_lo, v16, v17, vcc_lo clamp", [u32::MAX - 3, 3, 0], u32::MAX),
        ("s_mov_b32 vcc_lo, -1; v_add_co_ci_u32_e64 v20, vcc_lo, v16, v17, vcc_lo clamp", [4, 3, 0], 8),
        ("s_mov_b32 vcc_lo, -1; v_sub_co_ci_u32_e64 v20, vcc_lo, v16, v17, vcc_lo clamp", [3, 3, 0], 0),
        ("s_mov_b32 vcc_lo, -1; v_subrev_co_ci_u32_e64 v20, vcc_lo, v16, v17, vcc_lo clamp", [3, 9, 0], 5),
        ("v_mullit_f32 v20, v16, v17, v18", [f(1.5), f(4.0), f(0.1)], f(6.0)),
        ("v_mullit_f32 v20, v16, v17, v18", [f(1.5), f(4.0), f(-0.1)], f(f32::MIN)),
        ("v_dot2_f32_bf16 v20, v16, v17, v18 neg_hi:[1,0,0]", [0x4000_3f80, 0x4040_4080, f(0.5)], f(-1.5)),
        ("v_dot2_f16_f16 v20, v16, v17, v18 op_sel:[0,0,1,1]", [0x4000_3c00, 0x4200_4000, 0x3c00_0000], 0x4880_bbbb),
        ("v_dot2_bf16_bf16 v20, v16, v17, v18", [0x4000_3f80, 0x4040_4080, 0x3f80], 0xaaaa_4130),
        // As the documentation says, this is exact here and not on a gfx1100.
        ("v_dot2_f32_f16 v20, v16, v16, -2.0", [0x3c00_3c00, 0, 0], 0),
    ]);
}

#[test]
#[rustfmt::skip]
fn halves_and_scalars_obey_the_rounding_mode() {
    // LLVM 23 would want the halves of registers named, which 22 refuses.
    check("gfx1200 -Xclang -target-feature -Xclang -real-true16", &[
        // Up for `f32`, and down for `f16`.
        ("s_round_mode 9; v_cvt_f16_f32 v20, v16", [f(-1.0001), 0, 0], 0xaaaa_bc01),
        ("s_round_mode 9; v_add_f16 v20, v16, v17", [0x7bff, 0x7bff, 0], 0xaaaa_7bff),
        ("s_round_mode 9; v_pk_mul_f16 v20, v16, v17", [0x3c01_bc01, 0x3c01_3c01, 0], 0x3c02_bc03),
        ("s_round_mode 9; v_cvt_f16_u16 v20, v16", [2051, 0, 0], 0xaaaa_6801),
        ("s_round_mode 9; v_fma_mixlo_f16 v20, v16, 1.0, 0", [f(1.0009), 0, 0], 0xaaaa_3c00),
        ("s_round_mode 9; s_add_f32 s20, 1.0, 1; v_mov_b32 v20, s20", [0; 3], f(1.0) + 1),
        ("s_round_mode 9; v_rndne_f32 v20, v16", [f(1.25), 0, 0], f(1.0)),
        ("s_round_mode 3; v_fract_f32 v20, v16", [f(-0.25) + 1, 0, 0], f(0.75) - 1),
    ]);
}
