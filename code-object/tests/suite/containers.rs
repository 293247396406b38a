//! The files that images come in.

use code_object::{Binary, ExecutionMode, Visibility, code_objects, demangle, for_each_image};

use crate::lab::{HIP, KERNELS, Lab, OPENMP, patched};

const BOTH: &str = "--offload-arch=gfx90a:xnack-,gfx1100";

/// Each image as `member target kernels`, sorted.
fn images(file: &[u8]) -> Vec<String> {
    let mut found = Vec::new();
    for_each_image(file, |image| {
        let binary = image.parse()?;
        if image.position().compressed_at.is_none() {
            assert!(file[image.position().offset as usize..].starts_with(image.bytes()));
        }
        let contents = match &binary {
            Binary::Hsa(object) => object.kernels.len().to_string(),
            Binary::Pal(_) => "pal".into(),
            Binary::Bitcode(_) => "bitcode".into(),
        };
        let member = image.member().unwrap_or_default();
        found.push(format!("{member} {} {contents}", binary.target().unwrap()).trim().to_owned());
        Ok(())
    })
    .unwrap();
    found.sort();
    found
}

#[test]
fn openmp_programs_libraries_and_objects() {
    let lab = Lab::new();
    for (flags, contents) in [("", "2"), ("-shared -fPIC", "2"), ("-r", "2"), ("-c", "bitcode")] {
        let file = lab.build("out", &format!("clang {OPENMP} {BOTH} {flags}"));
        let expected = [format!("gfx1100 {contents}"), format!("gfx90a:xnack- {contents}")];
        assert_eq!(images(&file), expected, "{flags}");
    }
    assert_eq!(images(&lab.build("out", "clang regions.c")), [""; 0]);
}

#[test]
fn openmp_kernels_have_a_mode_and_the_image_an_environment() {
    let lab = Lab::new();
    let build = |flags| {
        let file = lab.build("out", &format!("clang {OPENMP} --offload-arch=gfx942 {flags}"));
        code_objects(&file).unwrap().remove(0)
    };
    let object = build("-O0");
    let kernels =
        object.kernels.iter().map(|k| (demangle(&k.name).unwrap(), k.execution_mode().unwrap()));
    let expected = [
        ("target region in main, line 9".to_owned(), ExecutionMode::Generic),
        ("target region in main, line 11".to_owned(), ExecutionMode::Spmd),
    ];
    assert_eq!(kernels.collect::<Vec<_>>(), expected);
    assert_eq!(object.kernels[1].environment.unwrap().max_threads, 128);
    let symbol = object.device_environment().unwrap();
    assert_eq!((symbol.size, &*symbol.section, symbol.file_offset), (48, ".bss", None));
    assert_eq!(symbol.visibility, Visibility::Protected);

    assert_eq!(build("-O2").kernels[0].execution_mode(), Some(ExecutionMode::GenericSpmd));
}

#[test]
fn the_mode_is_also_read_where_llvm_17_kept_it() {
    let ir = format!("{KERNELS}@dynamic_exec_mode = weak protected addrspace(1) constant i8 2");
    let kernels = code_objects(&Lab::new().llc("amdhsa", "gfx90a", &ir)).unwrap().remove(0).kernels;
    assert_eq!(
        [0, 1].map(|index| kernels[index].execution_mode()),
        [None, Some(ExecutionMode::Spmd)]
    );
}

#[test]
fn hip_fat_binaries_alone_and_in_host_files() {
    let lab = Lab::new();
    let both = ["gfx1100 1", "gfx90a:xnack- 1"];
    assert_eq!(
        images(&lab.build("out", &format!("clang {HIP} {BOTH} --offload-device-only"))),
        both
    );
    assert_eq!(images(&lab.build("plain.o", &format!("clang {HIP} {BOTH} -c -fPIC"))), both);
    let line = format!("clang {HIP} --offload-arch=gfx906 -c -fPIC --offload-compress -cuid=other");
    assert_eq!(images(&lab.build("packed.o", &line)), ["gfx906 1"]);

    let library = lab.build("out", "ld.lld -shared -zmuldefs packed.o plain.o packed.o");
    assert_eq!(images(&library), ["gfx1100 1", "gfx906 1", "gfx906 1", "gfx90a:xnack- 1"]);

    let separate = lab.build("out", &format!("clang {HIP} {BOTH} -c -fgpu-rdc"));
    assert_eq!(images(&separate), ["gfx1100 bitcode", "gfx90a:xnack- bitcode"]);
}

#[test]
fn compressed_bundles_of_each_version_and_method() {
    let lab = Lab::new();
    let line = format!("clang {HIP} --offload-arch=gfx942 --offload-device-only -cuid=same");
    let version = |number| {
        let file = lab.build(
            "out",
            &format!("COMPRESSED_BUNDLE_FORMAT_VERSION={number} {line} --offload-compress"),
        );
        assert_eq!(file[..8], [b'C', b'C', b'O', b'B', number, 0, 1, 0]);
        file
    };
    let (two, three) = (version(2), version(3));
    // LLVM 22 writes neither version 1, which lacks the total size, nor zlib if it has zstd.
    let one = [&patched(&two[..8], 4, &[1]), &two[12..]].concat();
    let mut zlib = patched(&one[..20], 6, &[0]);
    let plain = lab.build("out", &line);
    std::io::copy(&mut flate2::read::ZlibEncoder::new(&plain[..], Default::default()), &mut zlib)
        .unwrap();

    let in_a_row = [one, zlib, two, three].join(&[0; 7][..]);
    assert_eq!(images(&in_a_row), ["gfx942 1"; 4]);
}

#[test]
fn archives_name_their_members_and_pass_over_foreign_ones() {
    let lab = Lab::new();
    lab.write("a_device_object_with_a_long_name.o", lab.llc("amdhsa", "gfx1201", KERNELS));
    lab.build("host.o", &format!("clang {HIP} --offload-arch=gfx950 -c"));
    for format in ["gnu", "bsd"] {
        let members = "a_device_object_with_a_long_name.o regions.c host.o";
        lab.run(&format!("llvm-ar rc --format={format} {format}.a {members}"));
        let expected = ["a_device_object_with_a_long_name.o gfx1201 2", "host.o gfx950 1"];
        assert_eq!(images(&lab.read(&format!("{format}.a"))), expected);
    }
}

#[test]
fn an_object_may_have_more_sections_than_its_header_can_count() {
    let sections: String = (0..0xff10).map(|n| format!(".section .s{n},\"a\"\n")).collect();
    let source = sections + ".size last.kd,64\nlast.kd: .zero 64";
    let objects = code_objects(&Lab::new().assemble("amdhsa", "gfx900", &source)).unwrap();
    assert_eq!(objects[0].symbol("last.kd").unwrap().section, ".s65295");
}
