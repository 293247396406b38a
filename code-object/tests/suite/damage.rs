//! Truncated, corrupted and foreign files.

use std::fs;
use std::path::Path;

use code_object::{CodeObject, demangle};

use crate::exercise::exercise;
use crate::lab::{self, HIP, KERNELS, Lab, OPENMP, PIPELINE, patched};

fn error(file: &[u8]) -> String {
    exercise(file).errors.first().map_or("no error".into(), ToString::to_string)
}

/// A sound file of each kind. They are also left where `cargo fuzz` can start from them.
fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let lab = Lab::new();
    let hip = format!("clang {HIP} --offload-arch=gfx90a --offload-device-only -cuid=same");
    let pal = |request| lab.llc("amdpal", "gfx950", &format!("{PIPELINE}{request}"));
    let mut samples = vec![
        ("legacy", pal(lab::LEGACY)),
        ("pal-2", pal(lab::VERSION_2)),
        ("pal-3", pal(lab::VERSION_3)),
        ("relocatable", lab.llc("amdhsa", "gfx1100", KERNELS)),
        ("bundle", lab.build("out", &hip)),
        ("compressed", lab.build("out", &format!("{hip} --offload-compress"))),
        ("openmp", lab.build("out", &format!("clang {OPENMP} --offload-arch=gfx942 -O1 -r"))),
    ];
    lab.run("llvm-ar rc lib.a out.o");
    samples.push(("archive", lab.read("lib.a")));

    let seeds = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz-seeds");
    fs::create_dir_all(&seeds).unwrap();
    samples.iter().for_each(|(name, file)| fs::write(seeds.join(name), file).unwrap());
    samples
}

#[test]
fn truncation_is_always_an_error_and_mutation_never_a_panic() {
    let mut random = fastrand::Rng::with_seed(7);
    for (name, file) in samples() {
        assert_eq!(error(&file), "no error", "{name}");
        for length in (0..file.len()).rev().step_by(13) {
            assert_ne!(error(&file[..length]), "no error", "{name} cut to {length}");
        }
        let mut refused = 0;
        for _ in 0..600 {
            let mut file = file.clone();
            for _ in 0..random.usize(1..=4) {
                // Headers and tables lie at the two ends.
                let reach = random.choice([64, 1024, usize::MAX]).unwrap().min(file.len() - 8);
                let at = if random.bool() {
                    random.usize(..reach)
                } else {
                    file.len() - 8 - random.usize(..reach)
                };
                let value = random.choice([0, 1, u64::MAX, 1 << 31, u64::MAX >> 1]).unwrap();
                let value = if random.bool() { value } else { random.u64(..) };
                let width = 1 << random.usize(..4);
                file[at..][..width].copy_from_slice(&value.to_le_bytes()[..width]);
            }
            refused += exercise(&file).errors.len().min(1);
        }
        assert!(refused > 30, "{name}: only {refused} mutants were refused");
    }
}

#[test]
fn a_bad_code_object_is_refused_with_the_offset_and_the_value() {
    let file = Lab::new().llc("amdhsa", "gfx900", KERNELS);
    for (offset, value, expected) in [
        (4, 1, "at offset 0x4: the ELF class is 1 (0x1); expected 2, for 64 bits"),
        (5, 2, "at offset 0x5: the byte order is 2 (0x2)"),
        (7, 66, "at offset 0x7: the OS ABI is 66 (0x42)"),
        (
            8,
            0,
            "at offset 0x8: the ABI version is 0 (0x0); expected 1 to 4, for code object versions 3 to 6",
        ),
        (8, 5, "at offset 0x8: the ABI version is 5 (0x5)"),
        (16, 4, "at offset 0x10: the ELF type is 4 (0x4)"),
        (48, 0xfe, "at offset 0x30: the processor's number is 254 (0xfe)"),
        (58, 40, "at offset 0x3a: a section header's size is 40 (0x28)"),
        (62, 99, "at offset 0x3e: the section of section names is 99 (0x63)"),
    ] {
        let found = error(&patched(&file, offset, &[value]));
        assert!(found.starts_with(expected), "{found}");
    }
    let host = CodeObject::parse(&patched(&file, 18, &[62])).unwrap_err().to_string();
    assert_eq!(host, "at offset 0x12: the machine is 62 (0x3e); expected 224, an AMD GPU");

    let find = |text: &[u8]| file.windows(text.len()).position(|window| window == text).unwrap();
    let value = find(b".sgpr_count") + 11;
    let found = error(&patched(&file, value, &[0xff]));
    assert!(found.starts_with(&format!("at offset {:#x}: bad metadata", value + 1)), "{found}");
    assert!(found.contains(".sgpr_count") && found.contains("`-1`"), "{found}");
    let found = error(&patched(&file, find(b"\xaadynamic.kd") + 1, b"\x1b"));
    assert!(found.contains(r#"descriptor "\u{1b}ynamic.kd""#), "{found}");
}

#[test]
fn a_second_pipeline_is_refused_and_not_passed_over() {
    let lab = Lab::new();
    lab.llc("amdpal", "gfx900", PIPELINE);
    let found = error(&lab.build("both.o", "ld.lld -r -zmuldefs out.o out.o"));
    assert!(found.contains("the number of metadata notes is 2"), "{found}");
}

#[test]
fn foreign_files_are_refused_with_their_first_bytes() {
    let lab = Lab::new();
    for (file, expected) in [
        (&b""[..], "found no bytes"),
        (b"MZ\x90\0\x03\0\0\0\x04", r#"found "MZ\x90\x00\x03\x00\x00\x00""#),
        (b"!<thin>\n", "not a thin one"),
        (b"BC\xc0\xde", "not LLVM bitcode"),
        (&lab.build("out", "clang -c regions.c"), "holds no AMD GPU image"),
    ] {
        let found = error(file);
        assert!(found.starts_with("at offset 0x0: ") && found.contains(expected), "{found}");
    }
}

#[test]
fn a_bad_image_is_placed_in_the_whole_file_and_hides_no_other() {
    let line = format!("clang {HIP} --offload-arch=gfx90a,gfx942 --offload-device-only");
    let report = exercise(&patched(&Lab::new().build("out", &line), 0x1000 + 48, &[0xfe]));
    assert_eq!((report.images.len(), report.errors.len()), (1, 1));
    assert_eq!(report.errors[0].position.offset, 0x1030);
}

#[test]
fn a_compressed_bundle_is_held_to_its_header_and_to_the_limits() {
    let line =
        format!("clang {HIP} --offload-arch=gfx90a --offload-device-only --offload-compress");
    let file = Lab::new().build("out", &line);
    for (offset, bytes, expected) in [
        (4, &[4][..], "at offset 0x4: the compressed bundle's version is 4"),
        (6, &[2], "at offset 0x6: the compression method is 2"),
        (16, &[1, 0], "at offset 0x10: the decompressed size is 1 "),
        (
            16,
            &[1, 0, 0, 0, 1],
            "at offset 0x10: 4294967297 bytes for a decompressed bundle; the limit is 4294967296",
        ),
        (
            16,
            &[0, 0, 0, 64],
            "at offset 0x10: 1073741824 bytes for the decompressed bundles; the limit is ",
        ),
        (24, &[0; 8], "at offset 0x18: the bundle's hash is 0 "),
        (32, &[0], "at offset 0x20: the data that starts with "),
    ] {
        let found = error(&patched(&file, offset, bytes));
        assert!(found.starts_with(expected), "{found}");
    }
}

#[test]
fn a_small_file_cannot_ask_for_much_work() {
    let lab = Lab::new();
    let image = lab.llc("amdhsa", "gfx900", KERNELS);
    let numbers =
        |numbers: &[u64]| numbers.iter().flat_map(|n| n.to_le_bytes()).collect::<Vec<_>>();
    let entry = numbers(&[32 + 2 * 24, image.len() as u64, 0]);
    let twice =
        [b"__CLANG_OFFLOAD_BUNDLE__".to_vec(), numbers(&[2]), entry.repeat(2), image].concat();
    assert!(error(&twice).contains("may not overlap"), "{}", error(&twice));

    let symbols: String = (0..100).map(|n| format!("s{n}: .byte 0\n")).collect();
    let source = format!(".section {},\"a\"\n{symbols}", "x".repeat(10_000));
    assert!(error(&lab.assemble("amdhsa", "gfx900", &source)).contains("the symbols' names"));

    let nested = format!(".deep: {}{}", "[".repeat(40), "]".repeat(40));
    assert!(error(&crate::pal::with_metadata(&lab, "gfx900", 2, &nested)).contains("depth limit"));

    // Each parameter is a pair of the one before, so the name doubles 30 times.
    let pair =
        |n: u32| format!("S_IS{0}_S{0}_E", char::from_digit(n, 36).unwrap().to_ascii_uppercase());
    let name = |doublings| format!("_Z1f1PIiiE{}", (0..doublings).map(pair).collect::<String>());
    assert_eq!(demangle(&name(1)).unwrap(), "f(P<int, int>, P<P<int, int>, P<int, int> >)");
    assert_eq!(demangle(&name(30)), None);
}
