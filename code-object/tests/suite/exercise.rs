//! Everything that `gcnrt inspect` asks of the library, for the mutation tests and the fuzzer.

use std::hint::black_box;

use code_object::Binary;
use code_object::check::{Criteria, Report, inspect};

pub fn exercise(file: &[u8]) -> Report {
    let report = inspect(file, &Criteria { max_stack_bytes: Some(64), ..Criteria::default() });
    assert!(!report.images.is_empty() || !report.errors.is_empty());
    assert!(report.errors.iter().all(|error| error.to_string().starts_with("at offset 0x")));
    for image in &report.images {
        image.problems.iter().for_each(|problem| drop(black_box(problem.to_string())));
        image.remarks.iter().for_each(|remark| drop(black_box(remark.to_string())));
        let launches: Vec<_> = match &image.binary {
            Binary::Hsa(object) => (object.kernels.iter())
                .map(|kernel| (kernel.resources, kernel.max_workgroup_size()))
                .collect(),
            Binary::Pal(object) => (object.stages.iter())
                .map(|stage| (stage.resources, stage.workgroup_size.unwrap_or(1)))
                .collect(),
            Binary::Bitcode(_) => continue,
        };
        let processor = image.binary.target().expect("machine code has a target").processor;
        for (resources, workgroup_size) in launches {
            let occupancy = processor.occupancy(&resources.usage(workgroup_size, 0));
            assert!(occupancy.waves_per_simd <= processor.max_waves_per_simd);
        }
    }
    report
}
