//! AMDPAL objects.

use code_object::Binary;
use code_object::check::{Criteria, inspect};
use code_object::pal::{Format, PalObject, StageKind};

use crate::lab::{self, Lab, PIPELINE, findings, for_each_processor, numbers, sized, words};

const GLOBAL: u32 = 0x1000_0000;
const SPILL: u32 = 0x1000_0002;
const DRAW_INDEX: u32 = 0x1000_0005;
const WORKGROUPS: u32 = 0x1000_0006;

fn parse(file: &[u8]) -> PalObject {
    match inspect(file, &Criteria::default()).images.remove(0).binary {
        Binary::Pal(object) => object,
        other => panic!("{other:?}"),
    }
}

/// The value of a register in readelf's listing of either note.
fn register(notes: &str, number: u32) -> u32 {
    numbers(&notes.replace(['[', ']'], "\n"), &format!("{number}:"))[0]
}

#[test]
fn resources_agree_with_readelf_on_every_processor_in_every_format() {
    for_each_processor(|lab, processor| {
        for (request, format) in [
            (lab::LEGACY, Format::Legacy),
            (lab::VERSION_2, Format::MessagePack(Some((2, 6)))),
            (lab::VERSION_3, Format::MessagePack(Some((3, 0)))),
        ] {
            let object = parse(&lab.llc("amdpal", processor.name, &format!("{PIPELINE}{request}")));
            let notes = lab.run("llvm-readelf --notes out.o");
            let context = format!("{processor} {format}\n{notes}");
            assert_eq!((object.target.processor, object.format), (processor, format));
            let [gs, ps, cs] = &object.stages[..] else { panic!("{context}") };
            assert_eq!([gs.kind, ps.kind, cs.kind], [StageKind::Gs, StageKind::Ps, StageKind::Cs]);
            for stage in [gs, ps, cs] {
                assert_eq!(stage.resources.wave, processor.default_wave(), "{context}");
            }

            let lds = match format {
                Format::MessagePack(Some((3, _))) => numbers(&notes, ".lds_size:")[0],
                _ => (register(&notes, 0x2e13) >> 15 & 0x1ff) * processor.lds_granule,
            };
            assert_eq!(cs.resources.lds_bytes, lds, "{context}");
            if format == Format::Legacy {
                for (stage, index) in [(gs, 3), (ps, 5), (cs, 6)] {
                    let expected =
                        [0x21, 0x28, 0x44].map(|key| register(&notes, 0x1000_0000 + key + index));
                    let found = stage.resources;
                    assert_eq!(
                        [found.vgprs, found.sgprs, found.stack_bytes],
                        expected,
                        "{context}"
                    );
                }
                continue;
            }
            let helper = object.functions[0].resources;
            let listed = [cs.resources, gs.resources, ps.resources, helper];
            assert_eq!(numbers(&notes, ".vgpr_count:"), listed.map(|r| r.vgprs), "{context}");
            assert_eq!(numbers(&notes, ".sgpr_count:"), listed.map(|r| r.sgprs), "{context}");
            let stacks = [".scratch_memory_size:", ".stack_frame_size_in_bytes:"]
                .map(|key| numbers(&notes, key));
            assert_eq!(stacks.concat(), listed.map(|r| r.stack_bytes), "{context}");
            assert_eq!(numbers(&notes, ".lds_size:").last(), Some(&helper.lds_bytes), "{context}");
            assert_eq!(words(&notes, ".entry_point_symbol:"), [&cs.name, &gs.name, &ps.name]);
        }
    });
}

#[test]
fn registers_give_the_wave_size_and_the_pixel_stages_lds() {
    let lab = Lab::new();
    for processor in ["gfx600", "gfx1030", "gfx1100"] {
        let ir = sized("ps", "main", 4096, 0)
            .replace("() {", r#"() "target-features"="+wavefrontsize64" {"#);
        let object = parse(&lab.llc("amdpal", processor, &ir));
        let resources = object.stages[0].resources;
        assert_eq!(object.format, Format::MessagePack(None));
        assert_eq!((resources.wave.lanes(), resources.lds_bytes), (64, 4096), "{processor}");
    }
}

#[test]
fn llcs_encoding_of_gfx950_lds_is_pointed_out() {
    let lab = Lab::new();
    for (asked, blocks, given, meant) in
        [(131_076, 65, 83200, 133_120), (163_840, 80, 102_400, 163_840)]
    {
        for request in [lab::LEGACY, lab::UNVERSIONED, lab::VERSION_2, lab::VERSION_3] {
            let file = lab.llc("amdpal", "gfx950", &(sized("cs", "main", asked, 0) + request));
            let notes = lab.run("llvm-readelf --notes out.o");
            match request {
                lab::VERSION_3 => assert_eq!(numbers(&notes, ".lds_size:"), [given]),
                _ => assert_eq!(register(&notes, 0x2e13) >> 15 & 0x1ff, blocks),
            }
            assert_eq!(parse(&file).stages[0].resources.lds_bytes, given);
            let expected = format!(
                "note: stage cs is given {blocks} blocks of LDS, which is {given} bytes; llc 22 counts \
                 gfx950's LDS in 2048-byte blocks, so if it compiled this, the code uses up to {meant} bytes"
            );
            assert_eq!(findings(&file, Criteria::default()), [expected]);
        }
    }
    // Where a front end states the size too, the fault is certain. 103 blocks are right.
    let stated = |blocks: u32| {
        let fields = format!(
            ".hardware_stages: {{.cs: {{.lds_size: 131076}}}}, .registers: {{0x2e13: {}}}",
            blocks << 15
        );
        findings(&with_metadata(&lab, "gfx950", 2, &fields), Criteria::default())
    };
    assert_eq!(
        stated(65)[0],
        "stage cs needs 131076 bytes of LDS, but its registers allocate 65 blocks of 1280"
    );
    assert!(stated(65)[1].contains("2048-byte blocks"));
    assert_eq!(stated(103), [""; 0]);
}

pub fn with_metadata(lab: &Lab, processor: &str, major: u32, fields: &str) -> Vec<u8> {
    let document = format!("amdpal.version: [{major}, 0]\namdpal.pipelines: [{{{fields}}}]");
    lab.assemble(
        "amdpal",
        processor,
        &format!(".amdgpu_pal_metadata\n---\n{document}\n...\n.end_amdgpu_pal_metadata"),
    )
}

/// The same mappings in the legacy note, in `.registers` and in `.user_data_reg_map`.
fn in_each_format(lab: &Lab, processor: &str, mappings: &[(StageKind, u32, u32)]) -> [Vec<u8>; 3] {
    let registers = |between: &str| {
        let pair = |&(stage, n, value): &(StageKind, u32, u32)| {
            format!("{}{between} {value}", stage.first_user_data_register() + n)
        };
        mappings.iter().map(pair).collect::<Vec<_>>().join(", ")
    };
    let stage = |kind: StageKind| {
        let value = |n| mappings.iter().find(|m| (m.0, m.1) == (kind, n)).map_or(u32::MAX, |m| m.2);
        format!(
            ".{}: {{.user_data_reg_map: {:?}}}",
            kind.name(),
            Vec::from_iter((0..32).map(value))
        )
    };
    let present = StageKind::ALL.into_iter().filter(|&kind| mappings.iter().any(|m| m.0 == kind));
    let stages = present.map(stage).collect::<Vec<_>>().join(", ");
    [
        lab.assemble("amdpal", processor, &format!(".amd_amdgpu_pal_metadata {}", registers(","))),
        with_metadata(lab, processor, 2, &format!(".registers: {{{}}}", registers(":"))),
        with_metadata(lab, processor, 3, &format!(".hardware_stages: {{{stages}}}")),
    ]
}

fn table(object: &PalObject) -> Vec<String> {
    let mut rows = Vec::new();
    for stage in &object.stages {
        let first = stage.kind.first_user_sgpr(object.target.processor);
        let row = |data: &code_object::pal::UserData| {
            format!("{} s{} {}", stage.kind.name(), first + data.register, data.mapping)
        };
        rows.extend(stage.user_data.iter().map(row));
    }
    rows
}

#[test]
fn user_data_reads_the_same_in_each_format() {
    use StageKind::{Hs, Ps};
    let lab = Lab::new();
    let mappings = [(Hs, 0, GLOBAL), (Hs, 2, DRAW_INDEX), (Ps, 3, 127), (Ps, 31, SPILL)];
    for file in in_each_format(&lab, "gfx900", &mappings) {
        let expected = [
            "hs s8 global table",
            "hs s10 draw index",
            "ps s3 application entry 127",
            "ps s31 spill table",
        ];
        assert_eq!(table(&parse(&file)), expected);
        assert_eq!(findings(&file, Criteria::default()), [""; 0]);
    }
    for (processor, expected) in
        [("gfx803", "es s0 global table"), ("gfx900", "gs s8 global table")]
    {
        let file = with_metadata(&lab, processor, 2, ".registers: {0x2c8a: 0, 0x2ccc: 0x10000000}");
        assert_eq!(table(&parse(&file)), [expected]);
    }
}

#[test]
fn the_global_table_arrives_where_llcs_code_reads_it() {
    let lab = Lab::new();
    for name in ["gfx803", "gfx900", "gfx1030"] {
        for stage in StageKind::ALL {
            lab.write("in.ll", sized(stage.name(), "main", 0, 64));
            let code = lab.run(&format!("llc in.ll -mtriple=amdgcn-amd-amdpal -mcpu={name} -o -"));
            // The table's address is the program counter with its low half replaced.
            let mut after = code.lines().skip_while(|line| !line.contains("s_getpc_b64"));
            let source = after.nth(1).unwrap().rsplit(", ").next().unwrap();
            let processor = gcnrt_abi::processor::Processor::from_name(name).unwrap();
            assert_eq!(
                source,
                format!("s{}", stage.first_user_sgpr(processor)),
                "{name} {stage:?}"
            );
        }
    }
}

#[test]
fn each_rule_for_user_data_is_checked_in_each_format() {
    use StageKind::{Cs, Gs, Ps, Vs};
    let lab = Lab::new();
    let check = |processor, mappings: &[_], expected: &str| {
        for file in in_each_format(&lab, processor, mappings) {
            let found = findings(&file, Criteria::default()).join("\n");
            assert!(
                found.ends_with(expected) && found.lines().count() == expected.lines().count(),
                "{found}"
            );
        }
    };
    check("gfx803", &[(Ps, 15, 0), (Vs, 2, DRAW_INDEX)], "");
    check(
        "gfx803",
        &[(Ps, 16, 0)],
        "stage ps asks for 17 user data registers; it has 16 on gfx803",
    );
    check("gfx1100", &[(Cs, 14, WORKGROUPS)], "");
    check(
        "gfx1100",
        &[(Cs, 15, WORKGROUPS)],
        "stage cs asks for 17 user data registers; it has 16 on gfx1100",
    );
    check("gfx1100", &[(Cs, 2, WORKGROUPS), (Cs, 3, 0)], "for the high half of its address");
    check(
        "gfx900",
        &[(Vs, 2, WORKGROUPS)],
        "stage vs has workgroup count in user data register 2, which only compute can have",
    );
    for value in 0x1000_0003..=DRAW_INDEX {
        for mappings in [&[(Gs, 2, 0), (Vs, 2, value)][..], &[(Ps, 2, value)], &[(Cs, 2, value)]] {
            check("gfx900", mappings, "only the first stage of a graphics pipeline can have");
        }
    }
    check("gfx900", &[(Cs, 2, 128)], "is past the last entry, 127");
    check("gfx900", &[(Cs, 1, GLOBAL)], "belongs in register 0");
    check("gfx900", &[(Cs, 0, GLOBAL + 1)], "belongs in register 1");
    check("gfx900", &[(Vs, 2, 0x1000_0010)], "only the pixel stage can have");
    check(
        "gfx900",
        &[(Gs, 2, 0x1000_000c), (Vs, 2, 0x1000_000c)],
        "only one stage of a pipeline can have",
    );
    check(
        "gfx900",
        &[(Cs, 15, 0x1000_0007)],
        "note: stage cs has undocumented value 0x10000007 in user data register 15",
    );
}

#[test]
fn counts_and_sizes_in_the_metadata_are_checked() {
    let lab = Lab::new();
    let map = "0x10000000, 0xffffffff, 0x10000005";
    for (fields, expected) in [
        (
            &*format!(
                ".type: TaskMesh, .hardware_stages: {{.cs: {{.user_data_reg_map: [{map}]}}}}"
            ),
            "",
        ),
        (
            ".hardware_stages: {.ps: {.user_sgprs: 33}}",
            "stage ps asks for 33 user data registers; it has 32 on gfx1100",
        ),
        (
            ".registers: {0x2e13: 4, 0x2e42: 7}",
            "stage cs has application entry 7 in user data register 2, but loads only 2 registers",
        ),
        (
            ".shader_functions: {f: {.lds_size: 65537}}",
            "function `f` asks for 65537 bytes of LDS; gfx1100 allows 65536",
        ),
    ] {
        let file = with_metadata(&lab, "gfx1100", 2, fields);
        assert_eq!(findings(&file, Criteria::default()).join("\n"), expected);
    }
}
