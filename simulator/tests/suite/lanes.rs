//! Instructions that move data between lanes, or that compilers rarely emit.

use crate::support::Gpu;

/// LLVM turns this atomic operation into a scan over the wave, built from each generation's DPP and
/// permute instructions. Since it is known to be right on hardware, it checks what the simulator
/// makes of those.
#[test]
fn the_scans_that_llvm_builds_from_dpp_are_right() {
    let source = "KERNEL scan(u64 *out) {
        if (THREAD % 5 != 3) out[THREAD] = __scoped_atomic_fetch_add(out + 64, THREAD * 0x123456789 + 1, 0, 1);
    }";
    for target in [
        "gfx900",
        "gfx90a",
        "gfx1030",
        "gfx1030 -mwavefrontsize64",
        "gfx1100 -mwavefrontsize64",
        "gfx1200",
    ] {
        let gpu =
            Gpu::compile(&format!("{target} -mllvm -amdgpu-atomic-optimizer-strategy=DPP"), source);
        assert!(gpu.listing.contains("_dpp"), "{target}");
        let threads = if target.starts_with("gfx9") || target.ends_with("64") { 64 } else { 32 };
        let (out, mut expected) = (gpu.upload(&[0; 65]), [0; 65]);
        gpu.run("scan", 1, threads, &[out]).unwrap();
        for thread in (0..u64::from(threads)).filter(|thread| thread % 5 != 3) {
            expected[thread as usize] = expected[64];
            expected[64] += thread * 0x1_2345_6789 + 1;
        }
        assert_eq!(gpu.download(out, 65), expected, "{target}");
    }
}

/// Assembly that leaves its result in `%0`, which starts as 999, with the lane's number in `%1`;
/// and that result.
type Case = (&'static str, fn(u32) -> u32);

fn check(target: &str, threads: u32, cases: &[Case]) {
    let agprs = if target == "gfx950" { r#", "a2""# } else { "" };
    let statement = |(index, (text, _)): (usize, &Case)| {
        let text = text.replace("; ", "\\n");
        format!(
            r#"r = 999; __asm__ volatile("{text}" : "+&v"(r) : "v"(THREAD) : "v20", "vcc", "s20"{agprs}); out[{index} * 64 + THREAD] = r;"#
        )
    };
    let body: String = cases.iter().enumerate().map(statement).collect();
    let gpu = Gpu::compile(target, &format!("KERNEL cases(u64 *out) {{ u32 r; {body} }}"));
    let out = gpu.upload(&vec![0; 64 * cases.len()]);
    gpu.run("cases", 1, threads, &[out]).unwrap();
    for ((text, expected), actual) in
        cases.iter().zip(gpu.download(out, 64 * cases.len()).chunks(64))
    {
        let expected: Vec<_> = (0..threads).map(|lane| u64::from(expected(lane))).collect();
        assert_eq!(actual[..expected.len()], expected, "{target}: {text}");
    }
}

#[test]
#[rustfmt::skip]
fn gfx9() {
    check("gfx950", 64, &[
        ("v_mov_b32 %0, %1 quad_perm:[3,2,1,0]", |lane| lane ^ 3),
        ("v_mov_b32 %0, %1 row_shl:3", |lane| if lane % 16 < 13 { lane + 3 } else { 999 }),
        ("v_mov_b32 %0, %1 row_shr:3 bound_ctrl:1", |lane| if lane % 16 >= 3 { lane - 3 } else { 0 }),
        ("v_mov_b32 %0, %1 row_ror:1 row_mask:2 bank_mask:1", |lane| match lane { 16 => 31, 17..20 => lane - 1, _ => 999 }),
        ("v_mov_b32 %0, %1 wave_rol:1", |lane| (lane + 1) % 64),
        ("v_mov_b32 %0, %1 row_half_mirror", |lane| lane / 8 * 8 + 7 - lane % 8),
        ("v_lshlrev_b32 v20, 2, %1; ds_bpermute_b32 %0, v20, %1 offset:8; s_waitcnt 0", |lane| (lane + 2) % 64),
        ("v_lshlrev_b32 v20, 2, %1; ds_permute_b32 %0, v20, %1 offset:8; s_waitcnt 0", |lane| (lane + 62) % 64),
        ("ds_swizzle_b32 %0, %1 offset:swizzle(SWAP,8); s_waitcnt 0", |lane| lane ^ 8),
        ("ds_swizzle_b32 %0, %1 offset:swizzle(BROADCAST,4,1); s_waitcnt 0", |lane| lane / 4 * 4 + 1),
        ("v_readlane_b32 s20, %1, 40; v_writelane_b32 %0, s20, 7", |lane| if lane == 7 { 40 } else { 999 }),
        ("v_mov_b32 v20, %1; v_permlane32_swap_b32 %0, v20", |lane| lane.checked_sub(32).unwrap_or(999)),
        ("v_mov_b32 v20, %1; v_swap_b32 %0, v20; v_sub_u32 %0, v20, %0", |lane| 999 - lane),
        ("v_not_b32_sdwa %0, %1 dst_sel:BYTE_2 dst_unused:UNUSED_SEXT", |lane| !lane << 16),
        ("v_mov_b32_sdwa %0, %1 dst_sel:BYTE_0 dst_unused:UNUSED_PRESERVE", |lane| 0x300 | lane),
        ("v_add_u32_sdwa %0, %1, sext(%0) src1_sel:BYTE_0", |lane| lane.wrapping_sub(25)),
        ("v_mov_b32 %0, -1; v_add_u16 %0, 1, %1", |lane| lane + 1),
        ("v_mov_b32 %0, -1; v_mad_u16 %0, %1, 2, 1", |lane| 0xffff_0001 + 2 * lane),
        ("v_cvt_f32_u32 %0, %1; s_setreg_imm32_b32 hwreg(1, 9, 1), 0; v_mul_f32 %0, %0, 0.5 div:2; v_add_f32 %0, -|%0|, 2.0 clamp", |lane| (2.0 - lane as f32 / 4.0).clamp(0.0, 1.0).to_bits()),
        ("v_accvgpr_write_b32 a1, %1; v_accvgpr_mov_b32 a2, a1; v_accvgpr_read_b32 %0, a2", |lane| lane),
        // The mode flushes subnormals, and then no longer.
        ("s_setreg_imm32_b32 hwreg(1, 4, 2), 0; v_add_f32 %0, %1, 0; s_setreg_imm32_b32 hwreg(1, 4, 2), 3; v_add_f32 %0, 5, %0", |_| 5),
    ]);
}

#[test]
#[rustfmt::skip]
fn gfx12() {
    check("gfx1200", 32, &[
        ("v_mov_b32 %0, %1 dpp8:[7,6,5,4,3,2,1,0]", |lane| lane ^ 7),
        ("v_add3_u32_e64_dpp %0, %1, %1, %0 row_xmask:5", |lane| (lane ^ 5) + lane + 999),
        ("v_mov_b32 %0, %1 row_share:9", |lane| lane / 16 * 16 + 9),
        ("v_permlanex16_b32 %0, %1, 0, -1", |lane| (!lane & 16) + if lane % 16 < 8 { 0 } else { 15 }),
        ("v_not_b32 v20, %1; v_permlane16_var_b32 %0, %1, v20", |lane| lane ^ 15),
        ("v_mov_b32 v20, 3.0; v_add_f32_e64 %0, v20, 1.0 mul:2", |_| 8_f32.to_bits()),
        ("s_mov_b32 s20, 4.0; v_s_rcp_f32 s20, -s20; v_mov_b32 %0, s20", |_| (-0.25_f32).to_bits()),
    ]);
}

/// The results come from tinygrad's tests on hardware, AMD's rocjitsu tests and AMD's pseudocode.
#[test]
#[rustfmt::skip]
fn gfx11() {
    check("gfx1100", 32, &[
        ("v_mov_b32 v20, 0x00800000; v_div_scale_f32 %0, vcc_lo, v20, 1.0, v20; v_mov_b32 %0, vcc_lo", |_| u32::MAX),
        ("v_div_scale_f32 %0, vcc_lo, 1.0, 0, 1.0; v_mov_b32 %0, vcc_lo", |_| u32::MAX),
        ("v_frexp_mant_f32 %0, 0xff80002a", |_| 0xffc0_002a),
        ("v_mov_b32 v20, 3.0; v_add_f32_e64 %0, v20, 1.0 mul:2", |_| 4_f32.to_bits()),
        ("v_permlane64_b32 %0, %1", |_| 999),
        ("s_max_u32 s20, 5, 5; s_cselect_b32 s20, 1, 0; v_mov_b32 %0, s20", |_| 1),
        ("s_trap 2", |_| 999),
        ("v_mov_b32 v20, 0x00800000; v_mul_f32 %0, 0x3f7fffff, v20", |_| 0x0080_0000),
        ("s_denorm_mode 0; v_mov_b32 v20, 0x00800000; v_mul_f32 %0, 0xbf7fffff, v20", |_| 0x8000_0000),
        ("v_mov_b32 v20, 0x00800000; v_mul_f32 %0, 1.0, v20", |_| 0x0080_0000),
    ]);
}

#[test]
fn gfx11_has_no_broadcast_across_rows() {
    let source = r#"KERNEL k(void) { __asm__ volatile(".long 0x7e0002fa, 0xff014200" ::: "v0"); }"#;
    let fault = Gpu::compile_unchecked("gfx1100", source).run("k", 1, 32, &[]).unwrap_err();
    assert!(fault.to_string().contains("another generation's DPP control"), "{fault}");
}
