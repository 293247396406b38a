//! AMDHSA fields against `llvm-readelf --notes` and `llvm-objdump`'s descriptor listing.

use code_object::check::Criteria;
use code_object::{Argument, CodeObject, Kernel};
use gcnrt_abi::descriptor::KernelDescriptor;
use gcnrt_abi::processor::Processor;

use crate::lab::{
    HIP, KERNELS, Lab, findings, for_each_processor, in_llvm, numbers, patched, sized, words,
};

/// Reads `out.o`, which must be sound, and compares it with both listings.
fn compare(lab: &Lab) -> CodeObject {
    let file = lab.read("out.o");
    let object = CodeObject::parse(&file).unwrap();
    let processor = object.target.processor;
    assert_eq!(findings(&file, Criteria::default()), [""; 0], "{processor}");
    assert!(!object.kernels.is_empty());
    compare_notes(&object, &lab.run("llvm-readelf --notes out.o"));

    // LLVM has no disassembler before gfx8, whose descriptor is the same.
    let decoder = if processor.generation() < 8 { "gfx803" } else { in_llvm(processor) };
    let listing = lab.run(&format!("llvm-objdump -D -j .rodata --mcpu={decoder} out.o"));
    for kernel in &object.kernels {
        let (_, rest) = listing.split_once(&format!(".amdhsa_kernel {}\n", kernel.name)).unwrap();
        let (listing, _) = rest.split_once(".end_amdhsa_kernel").unwrap();
        compare_descriptor(&kernel.descriptor, processor, listing);

        let stored = object.symbol(&format!("{}.kd", kernel.name)).unwrap().file_offset.unwrap();
        assert_eq!(kernel.descriptor.to_bytes(), file[stored as usize..][..64]);
    }
    object
}

fn compare_notes(object: &CodeObject, notes: &str) {
    let target = object.target;
    let kernels = |field: fn(&Kernel) -> u32| object.kernels.iter().map(field).collect::<Vec<_>>();
    let arguments = || object.kernels.iter().flat_map(Kernel::arguments);
    let of_arguments = |field: fn(&Argument) -> u32| arguments().map(field).collect::<Vec<_>>();
    for (key, found) in [
        (".vgpr_count:", kernels(|k| k.resources.vgprs)),
        (".sgpr_count:", kernels(|k| k.resources.sgprs)),
        (".group_segment_fixed_size:", kernels(|k| k.resources.lds_bytes)),
        (".private_segment_fixed_size:", kernels(|k| k.resources.stack_bytes)),
        (".wavefront_size:", kernels(|k| k.resources.wave.lanes())),
        (".kernarg_segment_size:", kernels(Kernel::kernarg_bytes)),
        (".kernarg_segment_align:", kernels(|k| k.metadata.as_ref().unwrap().kernarg_align)),
        (".max_flat_workgroup_size:", kernels(Kernel::max_workgroup_size)),
        (".offset:", of_arguments(|argument| argument.offset)),
        (".size:", of_arguments(|argument| argument.size)),
    ] {
        assert_eq!(found, numbers(notes, key), "{target} {key}");
    }
    // These keys are left out for some processors and versions.
    for (key, found) in [
        (".agpr_count:", kernels(|k| k.resources.agprs)),
        (".uses_dynamic_stack:", kernels(|k| k.resources.dynamic_stack.into())),
    ] {
        let mut expected = numbers(notes, key);
        expected.resize(found.len(), 0);
        assert_eq!(found, expected, "{target} {key}");
    }
    let kinds: Vec<_> = arguments().map(|argument| &argument.value_kind).collect();
    assert_eq!(kinds, words(notes, ".value_kind:"), "{target}");
    let symbols: Vec<_> = object.kernels.iter().map(|k| format!("{}.kd", k.name)).collect();
    assert_eq!(symbols, words(notes, ".symbol:"), "{target}");
}

fn compare_descriptor(descriptor: &KernelDescriptor, processor: &Processor, listing: &str) {
    let KernelDescriptor { rsrc1, rsrc2, rsrc3, properties, kernarg_preload, .. } = descriptor;
    let mut compared = 0;
    for (directive, found) in [
        ("group_segment_fixed_size", descriptor.group_segment_fixed_size),
        ("private_segment_fixed_size", descriptor.private_segment_fixed_size),
        ("kernarg_size", descriptor.kernarg_size),
        ("next_free_vgpr", descriptor.vgprs(processor)),
        ("next_free_sgpr", rsrc1.sgprs(processor).unwrap_or(8)),
        ("accum_offset", rsrc3.accum_offset()),
        ("tg_split", rsrc3.workgroup_split().into()),
        ("shared_vgpr_count", rsrc3.shared_vgpr_blocks()),
        ("float_round_mode_32", rsrc1.float_round_mode_32()),
        ("float_round_mode_16_64", rsrc1.float_round_mode_16_64()),
        ("float_denorm_mode_32", rsrc1.float_denorm_mode_32()),
        ("float_denorm_mode_16_64", rsrc1.float_denorm_mode_16_64()),
        ("dx10_clamp", rsrc1.dx10_clamp().into()),
        ("ieee_mode", rsrc1.ieee_mode().into()),
        ("fp16_overflow", rsrc1.fp16_overflow().into()),
        ("workgroup_processor_mode", rsrc1.wgp_mode().into()),
        ("memory_ordered", rsrc1.memory_ordered().into()),
        ("forward_progress", rsrc1.forward_progress().into()),
        ("enable_private_segment", rsrc2.private_segment().into()),
        ("system_sgpr_private_segment_wavefront_offset", rsrc2.private_segment().into()),
        ("system_sgpr_workgroup_id_x", rsrc2.workgroup_id_x().into()),
        ("system_sgpr_workgroup_id_y", rsrc2.workgroup_id_y().into()),
        ("system_sgpr_workgroup_id_z", rsrc2.workgroup_id_z().into()),
        ("system_sgpr_workgroup_info", rsrc2.workgroup_info().into()),
        ("system_vgpr_workitem_id", rsrc2.workitem_id()),
        ("exception_fp_ieee_invalid_op", rsrc2.exceptions() & 1),
        ("exception_int_div_zero", rsrc2.exceptions() >> 6),
        ("user_sgpr_private_segment_buffer", properties.private_segment_buffer().into()),
        ("user_sgpr_dispatch_ptr", properties.dispatch_ptr().into()),
        ("user_sgpr_queue_ptr", properties.queue_ptr().into()),
        ("user_sgpr_kernarg_segment_ptr", properties.kernarg_segment_ptr().into()),
        ("user_sgpr_dispatch_id", properties.dispatch_id().into()),
        ("user_sgpr_flat_scratch_init", properties.flat_scratch_init().into()),
        ("user_sgpr_private_segment_size", properties.private_segment_size().into()),
        ("user_sgpr_kernarg_preload_length", kernarg_preload.length().into()),
        ("user_sgpr_kernarg_preload_offset", kernarg_preload.offset().into()),
        ("wavefront_size32", properties.wave32().into()),
        ("uses_dynamic_stack", properties.uses_dynamic_stack().into()),
    ] {
        for expected in numbers(listing, &format!(".amdhsa_{directive}")) {
            assert_eq!(found, expected, "{processor} {directive}");
            compared += 1;
        }
    }
    assert!(compared >= 25, "{processor}: only {compared} directives in\n{listing}");
}

#[test]
fn llc_objects_agree_on_every_processor() {
    for_each_processor(|lab, processor| {
        lab.llc("amdhsa", processor.name, KERNELS);
        let object = compare(lab);
        assert_eq!((object.target.processor, object.linked), (processor, false));
        let dynamic: Vec<_> = object.kernels.iter().map(|k| k.resources.dynamic_stack).collect();
        assert_eq!(dynamic, [false, true]);
    });
}

#[test]
fn clang_objects_agree_on_every_processor() {
    for_each_processor(|lab, processor| {
        let target = format!("--offload-arch={}", in_llvm(processor));
        let agprs = processor.family.has_unified_registers() || processor.name == "gfx908";
        let flags = if agprs { "-DACCUMULATE" } else { "" };
        let line =
            format!("clang {HIP} {target} {flags} --offload-device-only --no-gpu-bundle-output");
        lab.write("out.o", patched(&lab.build("out.o", &line), 48, &[processor.mach]));
        let object = compare(lab);
        assert_eq!((object.target.processor, object.linked), (processor, true));
        assert_eq!(object.kernels[0].resources.agprs, if agprs { 10 } else { 0 });
    });
}

#[test]
fn each_bit_of_the_descriptor_is_the_one_that_objdump_names() {
    let lab = Lab::new();
    for name in ["gfx90a", "gfx1030"] {
        // A descriptor for each bit from RSRC3 on. objdump lists those without a reserved bit.
        let descriptor = |bit: usize| patched(&[0; 64], bit / 8, &[1 << (bit % 8)]);
        let definition = |bit| {
            let bytes = format!("{:?}", descriptor(bit)).replace(['[', ']'], "");
            format!(".type k{bit}.kd,@object\n.size k{bit}.kd,64\nk{bit}.kd: .byte {bytes}\n")
        };
        let source: String = (44 * 8..60 * 8).map(definition).collect();
        lab.assemble("amdhsa", name, &format!(".rodata\n{source}"));
        let listing = lab.run("llvm-objdump -D -j .rodata out.o");
        let listed = CodeObject::parse(&lab.read("out.o")).unwrap().kernels.into_iter().filter_map(
            |kernel| {
                let (_, rest) = listing.split_once(&format!(".amdhsa_kernel {}\n", kernel.name))?;
                let (fields, _) = rest.split(".kd>:").next()?.split_once(".end_amdhsa_kernel")?;
                compare_descriptor(&kernel.descriptor, Processor::from_name(name)?, fields);
                Some(())
            },
        );
        assert!(listed.count() >= 60, "{name}");
    }
}

#[test]
fn large_lds_on_gfx950_is_in_bytes() {
    let lab = Lab::new();
    for (bytes, blocks) in [(131_076, 103), (163_840, 128)] {
        lab.llc("amdhsa", "gfx950", &sized("kernel", "main", bytes, 0));
        let object = compare(&lab);
        assert_eq!(object.kernels[0].resources.lds_bytes, bytes);
        assert_eq!(object.target.processor.lds_blocks(bytes), blocks);
    }
}

#[test]
fn versions_3_to_6_are_read_relocatable_linked_and_stripped() {
    let lab = Lab::new();
    lab.write("in.ll", KERNELS);
    let llc = "llc in.ll -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a -mattr=-xnack -filetype=obj";
    for version in [6, 5, 4] {
        lab.build("out.o", &format!("{llc} --amdhsa-code-object-version={version}"));
        let relocatable = compare(&lab);
        assert_eq!(
            (relocatable.version, relocatable.target.to_string()),
            (version, "gfx90a:xnack-".into())
        );
        for flags in ["", "--strip-all"] {
            let linked =
                CodeObject::parse(&lab.build("a.so", &format!("ld.lld -shared out.o {flags}")))
                    .unwrap();
            let metadata = |object: CodeObject| object.kernels.into_iter().map(|k| k.metadata);
            assert!(linked.linked && metadata(linked).eq(metadata(relocatable.clone())));
        }
    }
    // LLVM 22 no longer writes version 3, which differs from 4 in the header.
    let file = patched(&patched(&lab.read("out.o"), 8, &[1]), 49, &[0b01]);
    let object = CodeObject::parse(&file).unwrap();
    assert_eq!((object.version, object.target.to_string()), (3, "gfx90a:sramecc-:xnack+".into()));
    assert_eq!(object.kernels.len(), 2);
}

#[test]
fn a_link_of_several_objects_has_the_kernels_of_all() {
    let lab = Lab::new();
    lab.write("first.o", lab.llc("amdhsa", "gfx1100", KERNELS));
    lab.llc("amdhsa", "gfx1100", &sized("kernel", "third", 8, 0));
    let object = CodeObject::parse(&lab.build("a.so", "ld.lld -shared first.o out.o")).unwrap();
    let described = object.kernels.iter().filter(|kernel| kernel.metadata.is_some());
    assert_eq!(described.map(|k| &k.name).collect::<Vec<_>>(), ["_Z5fixedPfi", "dynamic", "third"]);
}
