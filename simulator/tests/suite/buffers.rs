//! Buffers, loads to LDS, and the other accesses that have no register of addresses or of data.

use crate::assembly::{Pieces, Vgprs};

/// A piece of assembly language, what it leaves in `v20` in each lane, and what it leaves in each word of memory.
///
/// `v16` has the lane's number, `v17` four times that, and `v20` to `v23` have `OLD`. `s[20:23]` describe 100 bytes of
/// the memory, whose words start as [`word`] says.
type Case = (&'static str, fn(u32) -> u32, fn(u32) -> u32);

const OLD: u32 = 0x7777_7777;
const WORDS: u32 = 256;

fn word(index: u32) -> u32 {
    0x8000 + index
}

fn below(limit: u32, index: u32) -> u32 {
    if index < limit { word(index) } else { 0 }
}

fn vgprs() -> Vgprs {
    Vgprs::new(|vgpr, lane| match vgpr {
        16 => lane as u32,
        17 => 4 * lane as u32,
        _ => OLD,
    })
}

fn compile<'a>(target: &str, texts: impl Iterator<Item = &'a str>) -> Pieces {
    let flags = if target.starts_with("gfx9") { 0x2_0000 } else { 0x3100_4000 };
    Pieces::compile(
        target,
        texts.map(|text| {
            format!("s_mov_b32 s22, 100; s_mov_b32 s23, {flags}; s_mov_b32 s24, 0; {text}")
        }),
    )
}

/// Each case must hold with the checker and without.
fn check(target: &str, cases: &[Case]) {
    let hold = |pieces: &Pieces| {
        for (index, (text, result, memory)) in cases.iter().enumerate() {
            let address = pieces.upload(&Vec::from_iter((0..WORDS).map(word)));
            let after = pieces
                .run(index, &vgprs(), address)
                .unwrap_or_else(|fault| panic!("{target}: {text}: {fault}"));
            let results = Vec::from_iter((0..pieces.lanes).map(|lane| after.get(20, lane)));
            assert_eq!(
                results,
                Vec::from_iter((0..pieces.lanes as u32).map(result)),
                "{target}: {text}"
            );
            assert_eq!(
                pieces.download(address, WORDS as usize),
                Vec::from_iter((0..WORDS).map(memory)),
                "{target}: {text}"
            );
        }
    };
    let pieces = compile(target, cases.iter().map(|case| case.0));
    hold(&pieces);
    hold(&pieces.checked());
}

#[test]
#[rustfmt::skip]
fn lanes_out_of_range_load_zeros_and_store_nothing() {
    for target in ["gfx90a", "gfx1030", "gfx1100", "gfx1200"] {
        check(target, &[
            ("buffer_load_dword v20, v17, s[20:23], s24 offen", |lane| below(25, lane), word),
            ("buffer_load_dword v20, off, s[20:23], s24 offset:8", |_| word(2), word),
            ("s_mov_b32 s24, 8; buffer_load_dword v20, v17, s[20:23], s24 offen offset:4", |lane| below(25, lane + 3), word),
            // Each word is in range or not by itself.
            ("buffer_load_dwordx4 v[20:23], v17, s[20:23], s24 offen", |lane| below(25, lane), word),
            ("buffer_load_dwordx3 v[18:20], v17, s[20:23], s24 offen", |lane| below(25, lane + 2), word),
            ("s_mov_b32 s22, -1; buffer_load_dwordx2 v[20:21], v17, s[20:23], s24 offen; s_waitcnt 0; v_mov_b32 v20, v21", |lane| word(lane + 1), word),
            ("buffer_load_sshort v20, v17, s[20:23], s24 offen", |lane| below(25, lane) as i16 as u32, word),
            ("buffer_load_short_d16_hi v20, v17, s[20:23], s24 offen", |lane| below(25, lane) << 16 | 0x7777, word),
            ("buffer_store_dword v16, v17, s[20:23], s24 offen", |_| OLD, |at| if at < 25 { at } else { word(at) }),
            ("v_lshlrev_b32 v18, 3, v16; buffer_store_dwordx2 v[16:17], v18, s[20:23], s24 offen", |_| OLD,
                |at| if at < 25 { at / 2 * [1, 4][at as usize % 2] } else { word(at) }),
            ("v_mov_b32 v18, -1; buffer_store_dwordx4 v[20:23], v18, s[20:23], s24 offen offset:1", |_| OLD, word),
            ("buffer_atomic_add v16, off, s[20:23], s24 offset:100", |_| OLD, word),
            // 20 records of 12 bytes. From gfx10 the descriptor says what is checked.
            ("s_or_b32 s21, s21, 12 << 16; s_mov_b32 s22, 20; s_bitset0_b32 s23, 29; v_mov_b32 v17, 8; \
              buffer_load_dword v20, v[16:17], s[20:23], s24 idxen offen", |lane| below(60, 3 * lane + 2), word),
            ("s_buffer_load_dwordx4 s[24:27], s[20:23], 92; s_waitcnt 0; s_add_u32 s25, s25, s26; v_mov_b32 v20, s25", |_| word(24), word),
        ]);
    }
}

#[test]
#[rustfmt::skip]
fn gfx9() {
    check("gfx90a", &[
        ("buffer_atomic_add v20, v17, s[20:23], 0 offen glc", |lane| below(25, lane), |at| word(at) + if at < 25 { OLD } else { 0 }),
        ("v_mov_b32 v21, 0x8003; buffer_atomic_cmpswap v[20:21], v17, s[20:23], 0 offen glc", |lane| below(25, lane), |at| if at == 3 { OLD } else { word(at) }),
        ("buffer_load_dword a3, v17, s[20:23], 0 offen; s_waitcnt 0; v_accvgpr_read_b32 v20, a3", |lane| below(25, lane), word),
        // Records of two words, interleaved eight at a time.
        ("s_or_b32 s21, s21, 0x80080000; buffer_load_dwordx2 v[20:21], v16, s[20:23], 0 idxen; s_waitcnt 0; v_mov_b32 v20, v21", |lane| word(lane / 8 * 16 + 8 + lane % 8), word),
        ("s_or_b32 s21, s21, 8 << 16; s_mov_b32 s23, 1 << 23; buffer_load_dword v20, off, s[20:23], 0", |lane| word(2 * lane), word),
        ("s_mov_b32 m0, 16; buffer_load_dword v17, s[20:23], 0 offen offset:4 lds; s_waitcnt 0; ds_read_b32 v20, v17 offset:20", |lane| below(25, lane + 1), word),
        ("s_mov_b32 m0, 0; buffer_load_ubyte v17, s[20:23], 0 offen lds; s_waitcnt 0; ds_read_b32 v20, v17", |lane| below(25, lane) & 255, word),
        ("s_mov_b32 m0, 8; global_load_dword v17, s[20:21] lds; s_waitcnt 0; ds_read_b32 v20, v17 offset:8", word, word),
        ("s_store_dwordx2 s[22:23], s[20:21], 8", |_| OLD, |at| match at { 2 => 100, 3 => 0x2_0000, _ => word(at) }),
        ("s_buffer_store_dwordx2 s[22:23], s[20:23], 96", |_| OLD, |at| if at == 24 { 100 } else { word(at) }),
        ("s_mov_b64 exec, 0; s_atomic_add s22, s[20:21], 4 glc; s_waitcnt 0; s_mov_b64 exec, -1; v_mov_b32 v20, s22", |_| word(1), |at| word(at) + if at == 1 { 100 } else { 0 }),
        ("s_mov_b32 s25, 0x8002; s_buffer_atomic_cmpswap s[24:25], s[20:23], 8", |_| OLD, |at| if at == 2 { 0 } else { word(at) }),
        ("s_mov_b32 m0, 8; ds_write_addtid_b32 v16 offset:4; ds_read_b32 v20, v17 offset:12", |lane| lane, word),
        ("ds_write_b32 v17, v17; s_mov_b32 m0, 8; ds_append v21 offset:4; ds_consume v20 offset:4", |_| 12 + 64, word),
        ("ds_write2st64_b32 v17, v16, v17 offset1:1; ds_wrxchg2st64_rtn_b32 v[20:21], v17, v22, v20 offset1:1; ds_read_b32 v22, v17 offset:256; s_waitcnt 0; v_add3_u32 v20, v20, v21, v22", |lane| 5 * lane + OLD, word),
        ("v_mov_b32 v18, 9; ds_write_b32 v17, v16; ds_wrap_rtn_b32 v21, v17, v18, v17; ds_read_b32 v20, v17", |lane| lane.checked_sub(9).unwrap_or(5 * lane), word),
    ]);
}

#[test]
#[rustfmt::skip]
fn later_generations() {
    check("gfx950", &[
        ("s_mov_b32 m0, 0; global_load_lds_sshort v17, s[20:21]; s_waitcnt 0; ds_read_b32 v20, v17", |lane| word(lane) | 0xffff_0000, word),
        ("s_mov_b32 m0, 0; global_load_lds_dwordx3 v17, s[20:21]; s_waitcnt 0; v_lshlrev_b32 v18, 4, v16; ds_read_b32 v20, v18 offset:8", |lane| word(lane + 2), word),
    ]);
    check("gfx1100", &[
        // The last word ends out of range.
        ("s_mov_b32 s22, 98; buffer_load_b32 v20, v17, s[20:23], 0 offen", |lane| below(24, lane), word),
        // An offset must be inside its record; and then nothing is checked.
        ("s_or_b32 s21, s21, 64 << 16; s_mov_b32 s23, 0x4000; buffer_load_b32 v20, v17, s[20:23], 0 offen", |lane| below(16, lane), word),
        ("s_bitset0_b32 s23, 28; buffer_load_b32 v20, v17, s[20:23], 0 offen", word, word),
        ("global_load_addtid_b32 v20, s[20:21] offset:8", |lane| word(lane + 2), word),
    ]);
}

#[test]
fn faults_and_findings_are_not_hidden_by_a_descriptor() {
    let cases = [
        (
            "s_mov_b32 s22, -1; buffer_load_dword v20, v17, s[20:23], 0 offen offset:1024",
            "memory fault",
        ),
        ("s_mov_b32 s23, 0; buffer_load_dword v20, off, s[20:23], 0", "without a data format"),
        ("s_mov_b32 m0, 2000; buffer_load_dword v17, s[20:23], 0 offen lds", "the team has 2048"),
        ("buffer_load_dword v20, v17, s[20:23], 0 offen; v_mov_b32 v21, v20", "v20"),
        ("s_buffer_load_dword s25, s[20:23], 0; v_mov_b32 v21, s25", "s25"),
        (
            "ds_read_b32 v20, v17; s_waitcnt 0; buffer_store_dword v20, v17, s[20:23], 0 offen; \
          s_mov_b32 m0, 512; buffer_load_dword v17, s[20:23], 0 offen lds; s_waitcnt 0; \
          ds_read_b32 v20, v17 offset:512; s_waitcnt 0; buffer_load_dword v20, v20, s[20:23], 0 offen",
            "an address",
        ),
    ];
    let pieces = compile("gfx90a", cases.iter().map(|case| case.0)).checked();
    for (index, (text, cause)) in cases.iter().enumerate() {
        let fault =
            pieces.run(index, &vgprs(), pieces.upload(&[0; WORDS as usize])).err().expect(text);
        assert!(fault.to_string().contains(cause), "{text}: {fault}");
    }
}
