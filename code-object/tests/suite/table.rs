//! The processor table against llc.

use std::collections::BTreeSet;

use code_object::{Binary, CodeObject, for_each_image};
use gcnrt_abi::processor::{Limiter, Processor, Usage, WaveSize};

use crate::lab::{Lab, for_each_processor, in_llvm, numbers, sized};

const WAVES: [WaveSize; 2] = [WaveSize::Wave32, WaveSize::Wave64];

fn llc_line(processor: &Processor, wave: WaveSize) -> String {
    let target = format!("-mcpu={} -mattr=+wavefrontsize{}", in_llvm(processor), wave.lanes());
    format!("llc in.ll -mtriple=amdgcn-amd-amdhsa {target} -filetype=obj -o out.o")
}

#[test]
fn it_has_the_processors_of_llc_up_to_gfx12_and_two_more() {
    let lab = Lab::new();
    let help = lab.run("llc -mtriple=amdgcn-amd-amdhsa -mcpu=help");
    let names = help.lines().filter(|line| line.ends_with(" processor."));
    let names = names.filter_map(|line| line.split_whitespace().next());
    let expected: BTreeSet<_> = names
        .filter(|name| name.starts_with("gfx") && !name.starts_with("gfx13"))
        .chain(["gfx940", "gfx941"])
        .collect();
    assert_eq!(lab.processors().map(|row| row.name).collect::<BTreeSet<_>>(), expected);
    assert_eq!(
        [0x40, 0x4b].map(|n| Processor::from_e_flags(n).unwrap().name),
        ["gfx940", "gfx941"]
    );
}

#[test]
fn llc_accepts_each_limit_and_refuses_one_byte_more() {
    for_each_processor(|lab, processor| {
        for wave in WAVES {
            let Some(stack) = processor.max_stack(wave) else { continue };
            let lds = processor.lds_bytes;
            // llc adds four bytes of its own to a frame, and rounds it up to four.
            let kernels = [
                sized("kernel", "at_both", lds, stack - 4),
                sized("kernel", "past_lds", lds + 1, 0),
                sized("kernel", "past_stack", 0, stack - 3),
            ];
            lab.write("in.ll", kernels.concat());
            let errors = String::from_utf8(lab.try_run(&llc_line(processor, wave)).stderr).unwrap();
            let errors: Vec<_> =
                errors.lines().map(|line| line.rsplit(": ").next().unwrap()).collect();
            let (past_lds, past_stack) = (lds + 1, stack + 4);
            let expected = [
                format!("local memory ({past_lds}) exceeds limit ({lds}) in function 'past_lds'"),
                format!(
                    "stack frame size ({past_stack}) exceeds limit ({stack}) in function 'past_stack'"
                ),
            ];
            assert_eq!(errors, expected, "{processor} {wave:?}");
        }
    });
}

#[test]
fn llc_has_the_same_number_features_wave_and_lds_granule_but_for_gfx950() {
    for_each_processor(|lab, processor| {
        let file = lab.llc("amdhsa", processor.name, &sized("kernel", "main", 0, 0));
        let object = CodeObject::parse(&file).unwrap();
        assert_eq!(object.target.processor, processor);
        assert_eq!((file[49] & 3 != 0, file[49] & 12 != 0), (processor.xnack, processor.sramecc));
        assert_eq!(object.kernels[0].resources.wave, processor.default_wave());

        let file = lab.llc("amdpal", processor.name, &sized("cs", "main", processor.lds_bytes, 0));
        let mut blocks = None;
        for_each_image(&file, |image| {
            if let Binary::Pal(object) = image.parse()? {
                blocks = object.stages[0].encoded_lds_blocks;
            }
            Ok(())
        })
        .unwrap();
        let granules = (processor.lds_bytes / blocks.unwrap(), processor.lds_granule);
        match processor.name {
            "gfx950" => assert_eq!(granules, (2048, 1280)),
            _ => assert_eq!(granules.0, granules.1, "{processor}"),
        }
    });
}

#[test]
fn occupancy_is_what_llc_reports() {
    // The last VGPR, the last SGPR, the LDS and the workgroup. LDS is whole blocks of every granule,
    // because llc does not round it.
    let by_vgprs = [0, 24, 40, 64, 84, 96, 128, 200, 255].map(|vgpr| (vgpr, 0, 0, 256));
    let by_sgprs = [47, 60, 76, 89].map(|sgpr| (0, sgpr, 0, 256));
    let by_lds = [(10240, 64), (20480, 256), (30720, 512)].map(|(lds, size)| (0, 0, lds, size));
    let by_size = [64, 128, 448, 768, 1024].map(|size| (0, 0, 0, size));
    let cases = [&by_vgprs[..], &by_sgprs, &by_lds, &by_size].concat();
    let kernel = |(index, &(vgpr, sgpr, lds, size)): (usize, &(u32, u32, u32, u32))| {
        let attribute = format!(r#"() "amdgpu-flat-work-group-size"="{size},{size}" {{"#);
        let registers = format!(r#"call void asm sideeffect "", "~{{v{vgpr}}},~{{s{sgpr}}}"()"#);
        sized("kernel", &format!("k{index}"), lds, 0).replace("() {", &(attribute + &registers))
    };
    let ir: String = cases.iter().enumerate().map(kernel).collect();

    for_each_processor(|lab, processor| {
        lab.write("in.ll", &ir);
        for wave in WAVES.into_iter().filter(|&wave| processor.supports(wave)) {
            let line = llc_line(processor, wave) + " -pass-remarks-analysis=kernel-resource-usage";
            let expected = numbers(&lab.run(&line), "[waves/SIMD]:");
            let kernels = CodeObject::parse(&lab.read("out.o")).unwrap().kernels;
            let usages = kernels.iter().map(|k| k.resources.usage(k.max_workgroup_size(), 0));
            // llc 23 counts scalar registers in whole blocks, with those of a trap handler.
            let block = if processor.generation() < 8 { 8 } else { 16 };
            let usages = usages.map(|usage| match lab.major() {
                22 => usage,
                _ => Usage { sgprs: usage.sgprs.next_multiple_of(block) + 16, ..usage },
            });
            let waves: Vec<_> =
                usages.map(|usage| processor.occupancy(&usage).waves_per_simd).collect();
            // Where a workgroup's size limits the waves, it takes more of those registers than the metadata says.
            let is_padded = lab.major() > 22 && matches!(processor.generation(), 8 | 9);
            let count = cases.len() - if is_padded { by_size.len() } else { 0 };
            assert_eq!(waves[..count], expected[..count], "{processor} {wave:?}");
        }
    });
}

#[test]
fn occupancy_names_its_limit_and_counts_whole_workgroups() {
    let wave = WaveSize::Wave64;
    let small =
        Usage { wave, vgprs: 8, sgprs: 8, lds_bytes: 0, workgroup_size: 256, wgp_mode: false };
    for (name, usage, expected) in [
        ("gfx900", small, (10, Limiter::WaveSlots, 10)),
        ("gfx900", Usage { vgprs: 65, ..small }, (3, Limiter::Vgprs, 3)),
        ("gfx900", Usage { sgprs: 101, ..small }, (7, Limiter::Sgprs, 7)),
        ("gfx900", Usage { workgroup_size: 1024, ..small }, (8, Limiter::WorkgroupSize, 2)),
        ("gfx900", Usage { workgroup_size: 1024, vgprs: 65, ..small }, (3, Limiter::Vgprs, 0)),
        ("gfx950", Usage { lds_bytes: 81920, ..small }, (2, Limiter::Lds, 2)),
        ("gfx950", Usage { lds_bytes: 81921, ..small }, (1, Limiter::Lds, 1)),
        ("gfx1100", Usage { lds_bytes: 65537, wgp_mode: true, ..small }, (0, Limiter::Lds, 0)),
    ] {
        let found = Processor::from_name(name).unwrap().occupancy(&usage);
        assert_eq!((found.waves_per_simd, found.limiter, found.workgroups), expected, "{usage:?}");
    }
}
