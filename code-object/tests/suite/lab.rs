//! Building the files that the tests read.

use std::fs;
use std::path::PathBuf;
use std::process::Output;

use code_object::check::{Criteria, inspect};
use gcnrt_abi::processor::{PROCESSORS, Processor};
use tempfile::TempDir;
use toolchain::Llvm;

pub const KERNELS: &str = include_str!("../sources/kernels.ll");
pub const PIPELINE: &str = include_str!("../sources/pipeline.ll");
pub const OPENMP: &str = "regions.c -fopenmp -nogpulib -Xoffload-linker -zundefs -w";
pub const HIP: &str = "-x hip scale.hip -O1 -nogpulib -nogpuinc";

/// The ways to ask llc for each kind of AMDPAL metadata.
pub const LEGACY: &str = "!amdgpu.pal.metadata = !{!0}\n!0 = !{}";
pub const UNVERSIONED: &str = "";
pub const VERSION_2: &str = r#"!amdgpu.pal.metadata.msgpack = !{!0}
    !0 = !{!"\81\AEamdpal.version\92\02\06"}"#;
pub const VERSION_3: &str = r#"!amdgpu.pal.metadata.msgpack = !{!0}
    !0 = !{!"\81\AEamdpal.version\92\03\00"}"#;

/// A scratch folder in which LLVM's tools run.
pub struct Lab {
    folder: TempDir,
    llvm: Llvm,
}

impl Lab {
    pub fn new() -> Self {
        let lab = Self { folder: TempDir::new().unwrap(), llvm: Llvm::find().unwrap() };
        lab.write("regions.c", include_str!("../sources/regions.c"));
        lab.write("scale.hip", include_str!("../sources/scale.hip"));
        lab
    }

    /// The release of its LLVM.
    pub fn major(&self) -> u32 {
        self.llvm.release().major
    }

    /// The processors that it can build for.
    pub fn processors(&self) -> impl Iterator<Item = &'static Processor> {
        PROCESSORS.iter().filter(|it| it.is_retired() || it.is_in_llvm(self.major()))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Runs a line of words: variables, if any, then a tool and its arguments.
    pub fn try_run(&self, line: &str) -> Output {
        let variables = line.split(' ').map_while(|word| word.split_once('='));
        let mut words = line.split_whitespace().skip(variables.clone().count());
        let mut command = self.llvm.command(words.next().unwrap()).unwrap();
        command.envs(variables).args(words).current_dir(&self.folder).output().unwrap()
    }

    /// Runs a line that must succeed, and returns all that it prints.
    pub fn run(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.try_run(line);
        let text = String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned();
        assert!(status.success(), "{line}\n{text}");
        text
    }

    /// Runs a line with `-o name`, and returns that file.
    pub fn build(&self, name: &str, line: &str) -> Vec<u8> {
        self.run(&format!("{line} -o {name}"));
        self.read(name)
    }

    /// Compiles IR to `out.o`, for the OS `amdhsa` or `amdpal`.
    pub fn llc(&self, os: &str, processor: &str, ir: &str) -> Vec<u8> {
        let processor = Processor::from_name(processor).unwrap();
        self.write("in.ll", ir);
        let target = format!("-mtriple=amdgcn-amd-{os} -mcpu={}", in_llvm(processor));
        let mut object = self.build("out.o", &format!("llc in.ll -filetype=obj {target}"));
        if in_llvm(processor) != processor.name {
            object[48] = processor.mach;
            self.write("out.o", &object);
        }
        object
    }

    pub fn assemble(&self, os: &str, processor: &str, source: &str) -> Vec<u8> {
        self.write("in.s", source);
        let target = format!("-triple=amdgcn-amd-{os} -mcpu={processor}");
        self.build("out.o", &format!("llvm-mc in.s -filetype=obj {target}"))
    }
}

/// LLVM 22 has dropped gfx940 and gfx941. Their objects are gfx942's with another number.
pub fn in_llvm(processor: &Processor) -> &'static str {
    if processor.is_retired() { "gfx942" } else { processor.name }
}

pub fn for_each_processor(test: impl Fn(&Lab, &'static Processor)) {
    let lab = Lab::new();
    lab.processors().for_each(|processor| test(&lab, processor));
}

/// What follows `key` on each line of a listing that has it as a word.
pub fn words<'a>(listing: &'a str, key: &str) -> Vec<&'a str> {
    let after_key = |line: &'a str| line.split_whitespace().skip_while(|&word| word != key).nth(1);
    listing.lines().filter_map(after_key).collect()
}

pub fn numbers(listing: &str, key: &str) -> Vec<u32> {
    let number = |word: &str| word.parse().or(word.parse::<bool>().map(u32::from)).unwrap();
    words(listing, key).into_iter().map(number).collect()
}

/// The problems of a readable file, and then its remarks after `note: `.
pub fn findings(file: &[u8], criteria: Criteria) -> Vec<String> {
    let report = inspect(file, &criteria);
    assert!(report.errors.is_empty(), "{:?}", report.errors);
    let problems = report.images.iter().flat_map(|image| &image.problems).map(ToString::to_string);
    let remarks = report.images.iter().flat_map(|image| &image.remarks);
    problems.chain(remarks.map(|remark| format!("note: {remark}"))).collect()
}

/// A copy of `file` with other bytes at `offset`.
pub fn patched(file: &[u8], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    file[offset..][..bytes.len()].copy_from_slice(bytes);
    file
}

/// A function of the calling convention `amdgpu_<kind>` with so many bytes of LDS and of `alloca`.
pub fn sized(kind: &str, name: &str, lds: u32, stack: u32) -> String {
    let use_lds = format!("store volatile i8 1, ptr addrspace(3) @{name}.lds");
    let use_stack = format!(
        "%frame = alloca [{stack} x i8], align 1, addrspace(5)
         store volatile i8 1, ptr addrspace(5) %frame"
    );
    format!(
        "@{name}.lds = addrspace(3) global [{lds} x i8] poison, align 1
         define amdgpu_{kind} void @{name}() {{\n{}\n{}\nret void\n}}\n",
        if lds == 0 { "" } else { &use_lds },
        if stack == 0 { "" } else { &use_stack },
    )
}
