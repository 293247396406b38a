//! The problems and remarks of AMDHSA code objects.

use code_object::CodeObject;
use code_object::check::{Criteria, inspect};

use crate::lab::{HIP, KERNELS, Lab, findings, patched, sized};

fn on(device: &str) -> Criteria {
    Criteria { device: Some(device.parse().unwrap()), ..Criteria::default() }
}

#[test]
fn sizes_that_the_assembler_lets_through_are_refused_at_the_exact_edge() {
    let lab = Lab::new();
    for (processor, directive, limit, unit) in [
        ("gfx600", "group", 32768, "LDS"),
        ("gfx950", "group", 163_840, "LDS"),
        ("gfx900", "private", 131_056, "stack per work-item"),
        ("gfx1010", "private", 262_112, "stack per work-item"),
    ] {
        let problems = |bytes: u32| {
            let agprs = if processor == "gfx950" { ".amdhsa_accum_offset 4" } else { "" };
            let source = format!(
                "k: s_endpgm\n.rodata\n.amdhsa_kernel k\n.amdhsa_{directive}_segment_fixed_size {bytes}
                 .amdhsa_next_free_vgpr 4\n.amdhsa_next_free_sgpr 4\n{agprs}\n.end_amdhsa_kernel"
            );
            let mut found =
                findings(&lab.assemble("amdhsa", processor, &source), Criteria::default());
            assert!(found.pop().unwrap().starts_with("note: kernel `k` has no metadata"));
            found
        };
        assert_eq!(problems(limit), [""; 0]);
        let expected = format!(
            "kernel `k` asks for {} bytes of {unit}; {processor} allows {limit}",
            limit + 1
        );
        assert_eq!(problems(limit + 1), [expected]);
    }
}

#[test]
fn a_descriptor_that_disagrees_with_the_metadata() {
    let file = Lab::new().llc("amdhsa", "gfx900", KERNELS);
    let object = CodeObject::parse(&file).unwrap();
    let at = object.symbol("_Z5fixedPfi.kd").unwrap().file_offset.unwrap() as usize;
    let sound = object.kernels[0].descriptor;
    let check = |change: &dyn Fn(&mut gcnrt_abi::descriptor::KernelDescriptor), expected: &str| {
        let mut descriptor = sound;
        change(&mut descriptor);
        let found = findings(&patched(&file, at, &descriptor.to_bytes()), Criteria::default());
        let start = format!("kernel `fixed(float*, int)` disagrees with itself about {expected}");
        assert!(found[0].starts_with(&start), "{found:?}");
    };
    check(
        &|d| d.group_segment_fixed_size = 4,
        "the bytes of LDS: 4 in its descriptor, 4100 in its metadata",
    );
    check(&|d| d.private_segment_fixed_size = 0, "the bytes of stack: 0 in its descriptor, 404");
    check(&|d| d.kernarg_size = 8, "the bytes of arguments: 8");
    check(&|d| d.properties.set_uses_dynamic_stack(true), "having a dynamic stack: 1");
    check(&|d| d.properties.set_wave32(true), "the wave size: 32");
    check(&|d| d.rsrc1.set_vgpr_blocks(16), "its VGPRs: 68 in its descriptor, 71");
    check(&|d| d.rsrc1.set_sgpr_blocks(0), "its SGPRs: 8");
}

#[test]
fn an_environment_that_libomptarget_would_skip() {
    let lab = Lab::new();
    let current = "__omp_rtl_device_environment";
    for (name, linkage, bytes, expected) in [
        (current, "weak protected", 48, None),
        (
            current,
            "protected",
            24,
            Some("has 24 bytes; libomptarget 22 silently skips it unless it has 48"),
        ),
        (current, "hidden", 48, Some("is local or hidden, so libomptarget silently skips it")),
        (current, "internal", 48, Some("is local or hidden, so libomptarget silently skips it")),
        (
            "omptarget_device_environment",
            "protected",
            48,
            Some("is the name from before LLVM 16, so libomptarget 22 silently skips it"),
        ),
    ] {
        let ir = format!(
            r#"@{name} = {linkage} addrspace(4) global [{bytes} x i8] zeroinitializer
            @llvm.used = appending global [1 x ptr addrspace(4)] [ptr addrspace(4) @{name}], section "llvm.metadata""#
        );
        let expected = Vec::from_iter(expected.map(|text| format!("`{name}` {text}")));
        assert_eq!(findings(&lab.llc("amdhsa", "gfx942", &ir), Criteria::default()), expected);
        assert_eq!(
            findings(&lab.build("a.so", "ld.lld -shared out.o"), Criteria::default()),
            expected
        );
    }
}

#[test]
fn openmp_kernels_that_libomptarget_mistreats_get_a_remark() {
    let lab = Lab::new();
    let environment = "@k_kernel_environment = addrspace(1) constant [48 x i8] zeroinitializer
        declare void @elsewhere()\n";
    let ir = sized("kernel", "k", 0, 40000).replace("ret void", "call void @elsewhere()\nret void")
        + environment;
    let file = lab.llc("amdhsa", "gfx942", &ir);
    let found = findings(&file, Criteria::default());
    assert!(found[0].starts_with("note: kernel `k` has a fixed frame of 40016 bytes"), "{found:?}");
    let found = findings(&patched(&file, 8, &[2]), Criteria::default());
    assert!(found[0].starts_with("note: the image is code object version 4"), "{found:?}");
}

#[test]
fn another_processor_brings_its_own_limits() {
    let lab = Lab::new();
    let file = lab.llc("amdhsa", "gfx950", &sized("kernel", "k", 131_076, 0));
    assert_eq!(findings(&file, on("gfx950")), [""; 0]);
    let expected = [
        "the image is compiled for gfx950, and must be compiled again to run on gfx942",
        "kernel `k` asks for 131076 bytes of LDS; gfx942 allows 65536",
    ];
    assert_eq!(findings(&file, on("gfx942")), expected);

    let hungry =
        sized("kernel", "k", 0, 0).replace("ret", r#"call void asm sideeffect "", "~{v99}"() ret"#);
    let file = lab.llc("amdhsa", "gfx11-generic", &hungry);
    assert_eq!(findings(&file, on("gfx1151")), [""; 0]);
    assert_eq!(
        findings(&file, on("gfx900"))[1],
        "kernel `k` is compiled for wave32, which gfx900 does not have"
    );
    let file = lab.llc("amdhsa", "gfx942", &hungry);
    let expected = "note: kernel `k` takes too many registers for a workgroup of 1024 work-items, which it allows";
    assert_eq!(findings(&file, on("gfx900"))[1], expected);
}

#[test]
fn a_device_picks_its_images_from_each_member() {
    let lab = Lab::new();
    lab.build("both.o", &format!("clang {HIP} -c --offload-arch=gfx90a:xnack+,gfx1100"));
    lab.build("one.o", &format!("clang {HIP} -c --offload-arch=gfx1100"));
    lab.run("llvm-ar rc lib.a both.o one.o");
    let verdicts = |device| {
        let images = inspect(&lab.read("lib.a"), &on(device)).images;
        images
            .into_iter()
            .map(|i| format!("{} {}", i.member.unwrap(), i.problems.len()))
            .collect::<Vec<_>>()
    };
    assert_eq!(verdicts("gfx1100"), ["both.o 0", "one.o 0"]);
    assert_eq!(verdicts("gfx90a"), ["both.o 0", "one.o 2"]);
    assert_eq!(verdicts("gfx90a:xnack-").len(), 3);
}

#[test]
fn budgets_hold_at_the_exact_edge_and_never_pass_what_they_cannot_see() {
    let lab = Lab::new();
    let budget = |less: u32| Criteria {
        device: None,
        max_vgprs: Some(71 - less),
        max_lds_bytes: Some(4100 - less),
        max_stack_bytes: Some(404 - less),
    };
    let file = lab.llc("amdhsa", "gfx900", KERNELS);
    let note = "note: kernel `dynamic` has a dynamic stack, of which only the fixed frame is held to the budget";
    assert_eq!(findings(&file, budget(0)), [note]);
    let expected = [
        "kernel `fixed(float*, int)` asks for 71 VGPRs; the budget is 70",
        "kernel `fixed(float*, int)` asks for 4100 bytes of LDS; the budget is 4099",
        "kernel `fixed(float*, int)` asks for 404 bytes of stack per work-item; the budget is 403",
        note,
    ];
    assert_eq!(findings(&file, budget(1)), expected);

    let bitcode = lab.build("out", &format!("clang {HIP} -c -fgpu-rdc --offload-arch=gfx900"));
    let expected = "the image is LLVM bitcode, and cannot be held to a budget before it is linked";
    assert_eq!(findings(&bitcode, budget(0)), [expected]);
}
