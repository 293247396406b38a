//! The rounding modes, against the host's own.

use std::fmt::Write as _;
use std::fs::File;
use std::process::Command;

use crate::assembly::{Pieces, Vgprs};
use crate::support::{Random, clang, words};

/// An instruction and its expression in C. `x`, `y` and `z` are the doubles in `v[16:21]`; `a`, `b` and `c` the floats
/// in `v22` to `v24`; and `n` is `v25`.
const CASES: [(&str, &str); 13] = [
    ("v_add_f64 PAIR, v[16:17], v[18:19]", "x + y"),
    ("v_mul_f64 PAIR, v[16:17], v[18:19]", "x * y"),
    ("v_fma_f64 PAIR, v[16:17], v[18:19], v[20:21]", "fma(x, y, z)"),
    ("v_ldexp_f64 PAIR, v[16:17], -16", "x * 0x1p-16"),
    ("v_add_f32 WORD, v22, v23", "a + b"),
    ("v_subrev_f32 WORD, v22, v23", "b - a"),
    ("v_sub_f32 WORD, v22, v22", "a - a"),
    ("v_mul_f32 WORD, v22, v23", "a * b"),
    ("v_fma_f32 WORD, v22, v23, -v24", "fmaf(a, b, -c)"),
    ("v_ldexp_f32 WORD, v22, 60", "a * 0x1p60f"),
    ("v_cvt_f32_f64 WORD, v[16:17]", "(f32)x"),
    ("v_cvt_f32_i32 WORD, v25", "(f32)n"),
    ("v_cvt_f32_u32 WORD, v25", "(f32)(u32)n"),
];
const RESULTS: usize = 32;

/// For each mode, lane and case.
fn on_the_host(vgprs: &Vgprs) -> Vec<u64> {
    let puts = String::from_iter(CASES.map(|case| format!("PUT({});", case.1)));
    let source = format!(
        "#include <fenv.h>
         #include <math.h>
         #include <stdio.h>
         #define PUT(e) {{ union {{ u64 bits; __typeof__(e) it; }} r = {{0}}; r.it = e; fwrite(&r, 8, 1, stdout); }}
         int main(void) {{
           struct {{ f64 x, y, z; f32 a, b, c; i32 n; }} lanes[64];
           fread(lanes, sizeof lanes, 1, stdin);
           for (int at = 0; at < 4 * 64; at++) {{
             fesetround((int[]){{FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}}[at / 64]);
             __auto_type it = lanes[at % 64];
             f64 x = it.x, y = it.y, z = it.z; f32 a = it.a, b = it.b, c = it.c; i32 n = it.n;
             {puts}
           }}
         }}"
    );
    let (folder, program) = clang(&source, ["-O0", "-frounding-math", "-ffp-contract=off", "-lm"]);
    let path = folder.path().join("inputs");
    let inputs =
        (0..64).flat_map(|lane| (16..26).flat_map(move |vgpr| vgprs.get(vgpr, lane).to_le_bytes()));
    std::fs::write(&path, Vec::from_iter(inputs)).unwrap();
    words(&Command::new(program).stdin(File::open(path).unwrap()).output().unwrap().stdout)
}

#[test]
fn each_direction_gives_the_hosts_results() {
    let random = &mut Random::new(1);
    // Exponents are near 1 in most lanes, and elsewhere lead to overflow and to subnormals.
    let before = Vgprs::new(|vgpr, lane| {
        let (bits, width) = (random.bits() as u32, if vgpr < 22 { 11 } else { 8 });
        let (one, scatter) = ((1 << (width - 1)) - 1, random.below(4) as u32);
        let exponent = match lane % 8 {
            0 => scatter,
            1 => 2 * one - scatter,
            2 => one / 2 - scatter,
            _ => one + 5 * scatter,
        };
        match vgpr {
            17 | 19 | 21..=24 => {
                bits & !(((1 << width) - 1) << (31 - width)) | exponent << (31 - width)
            }
            _ => bits,
        }
    });
    let mut text = String::from("s_setreg_b32 hwreg(1, 0, 4), s20");
    for ((instruction, _), to) in CASES.iter().zip((RESULTS..).step_by(2)) {
        let instruction = instruction
            .replace("PAIR", &format!("v[{to}:{}]", to + 1))
            .replace("WORD", &format!("v{to}"));
        write!(text, "; v_mov_b32 v{}, 0; {instruction}", to + 1).unwrap();
    }
    let (pieces, expected) = (Pieces::compile("gfx90a", [text]), on_the_host(&before));
    // `f32` has one direction, and `f64` another.
    for single in 0..4 {
        let double = (single + 1) % 4;
        let after = pieces.run(0, &before, (double << 2 | single) as u64).unwrap();
        for (lane, case) in (0..64 * CASES.len()).map(|at| (at % 64, at / 64)) {
            let (instruction, _) = CASES[case];
            let mode = if instruction.contains("f64") { double } else { single };
            let [low, high] =
                [0, 1].map(|word| u64::from(after.get(RESULTS + 2 * case + word, lane)));
            let expected = expected[(64 * mode + lane) * CASES.len() + case];
            assert_eq!(high << 32 | low, expected, "{instruction} in mode {mode}, lane {lane}");
        }
    }
}
