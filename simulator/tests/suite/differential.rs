//! Compiles the same C for the host and for a GPU, and compares the bits of every result.
//!
//! `GCNRT_TEST_SEED=N` tries other expressions and inputs.

use std::fs::File;
use std::process::Command;

use crate::expressions::{self, INPUTS};
use crate::support::{Gpu, Random, clang, words};

/// Makes wrapping and conversions that are out of range defined, and rounds after each operation.
const EXACT: &str = "-w -fwrapv -fno-strict-aliasing -fno-strict-float-cast-overflow -fno-math-errno \
                     -ffp-contract=off -Xclang -ffloat16-excess-precision=none";

fn seed() -> u64 {
    std::env::var("GCNRT_TEST_SEED")
        .map_or(1, |seed| seed.parse().expect("GCNRT_TEST_SEED is a number"))
}

/// Evaluates the expressions of `differential.c` on `sets` sets of inputs.
fn compare(target: &str, by_lane: &[String], by_wave: &[String], sets: u32, random: &mut Random) {
    let cases = [by_lane, by_wave].concat();
    let calls = |name: &str, cases: &[String]| {
        cases.iter().map(|case| format!("{name}(({case})) ")).collect::<String>()
    };
    let source = format!(
        "#define CASES(lane, wave) {}{}\nenum {{ INPUTS = {INPUTS}, BY_LANE = {}, COUNT = {} }};\n{}",
        calls("lane", by_lane),
        calls("wave", by_wave),
        by_lane.len(),
        cases.len(),
        include_str!("differential.c"),
    );
    let inputs: Vec<u64> = (0..sets).flat_map(|_| expressions::inputs(random)).collect();

    let (folder, program) = clang(&source, EXACT.split(' ').chain(["-O0", "-lm"]));
    let path = folder.path().join("inputs");
    std::fs::write(&path, inputs.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
        .unwrap();
    let expected =
        words(&Command::new(program).stdin(File::open(path).unwrap()).output().unwrap().stdout);
    assert_eq!(expected.len(), sets as usize * cases.len());

    let gpu = Gpu::compile(&format!("{target} {EXACT}"), &source);
    let (from, to) = (gpu.upload(&inputs), gpu.upload(&vec![0; expected.len()]));
    let scratch = gpu.upload(&vec![0; 8 * sets as usize]);
    gpu.run("by_lane", sets / 64, 64, &[from, to, scratch])
        .unwrap_or_else(|fault| panic!("{fault}"));
    gpu.run("by_wave", sets, 1, &[from, to]).unwrap_or_else(|fault| panic!("{fault}"));
    for (index, (actual, expected)) in
        gpu.download(to, expected.len()).into_iter().zip(expected).enumerate()
    {
        let (case, inputs) =
            (&cases[index % cases.len()], &inputs[index / cases.len() * INPUTS..][..INPUTS]);
        assert!(
            actual == expected,
            "{target}: {actual:#x}, not {expected:#x}, from {case} with {inputs:x?}"
        );
    }
}

fn random_expressions(target: &str) {
    // Each target gets other expressions.
    let random = &mut Random::new(
        target.bytes().fold(seed(), |seed, byte| seed.wrapping_mul(31) ^ u64::from(byte)),
    );
    let count = if target.contains("-O0") { 12 } else { 60 };
    let [by_lane, by_wave] = [count, count / 3]
        .map(|count| (0..count).map(|_| expressions::case(random)).collect::<Vec<_>>());
    compare(target, &by_lane, &by_wave, 64, random);
}

fn division_roots_and_conversions(target: &str) {
    let mut cases = Vec::new();
    for float in ["f16", "f32", "f64"] {
        cases.push(format!("BITS_{float}(IN_{float}(0) / IN_{float}(1))"));
        cases.push(format!("BITS_{float}(E(sqrt)(IN_{float}(2)))"));
        cases.extend(["f16", "f32", "f64"].map(|to| format!("BITS_{to}(IN_{float}(0))")));
        for integer in ["i16", "u16", "i32", "u32", "i64", "u64"] {
            cases.extend([
                format!("({integer}){}IN_{float}(1)", expressions::detour(float, integer)),
                format!("BITS_{float}(({integer})in[0])"),
            ]);
        }
    }
    compare(target, &cases, &[], 1024, &mut Random::new(seed()));
}

fn memory_atomics_and_calls(target: &str) {
    let mut cases =
        ["sizes(in, stack)", "sizes(in, either(in, places, stack))"].map(String::from).to_vec();
    for place in ["places.global", "places.shared", "either(in, places, places.global)"] {
        cases.push(format!("sizes(in, {place})"));
        cases.extend(
            ["i32", "u32", "i64", "u64", "u8", "f32", "f64"]
                .map(|kind| format!("atomics_{kind}(in, {place})")),
        );
    }
    let anywhere =
        ["indexed(in)", "dots(in)", "functions[in[0] & 1](in[1] % 4, in[2])"].map(String::from);
    compare(
        target,
        &[&cases[..], &anywhere].concat(),
        &anywhere[..2],
        64,
        &mut Random::new(seed()),
    );
}

/// Declares a test for each check and target.
macro_rules! tests {
    ($($check:ident: $($name:ident $target:literal),*;)*) => {$(
        mod $check {$(
            #[test]
            fn $name() {
                super::$check($target);
            }
        )*}
    )*};
}

tests! {
    random_expressions:
        gfx900 "gfx900", gfx906 "gfx906", gfx908 "gfx908", gfx90a "gfx90a", gfx942 "gfx942", gfx950 "gfx950",
        gfx1030 "gfx1030", gfx1100 "gfx1100", gfx1151 "gfx1151", gfx1200 "gfx1200",
        gfx1030_wave64 "gfx1030 -mwavefrontsize64", gfx1100_wave64 "gfx1100 -mwavefrontsize64",
        gfx1200_wave64 "gfx1200 -mwavefrontsize64", gfx90a_unoptimised "gfx90a -O0", gfx1100_unoptimised "gfx1100 -O0";
    division_roots_and_conversions: gfx90a "gfx90a", gfx1030 "gfx1030", gfx1100 "gfx1100", gfx1200 "gfx1200";
    memory_atomics_and_calls:
        gfx900 "gfx900", gfx90a "gfx90a", gfx942 "gfx942", gfx1030 "gfx1030", gfx1100 "gfx1100",
        gfx1200_wave64 "gfx1200 -mwavefrontsize64";
}
