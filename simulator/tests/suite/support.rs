//! Builds kernels and launches them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use gcnrt_abi::descriptor::KernelDescriptor;
use gcnrt_abi::processor::Processor;
use simulator::{Config, Device, Dispatch, Fault, Image, Memory, Report, check_listing};
use tempfile::TempDir;
use toolchain::Llvm;
use toolchain::process::output;

static LLVM: LazyLock<Llvm> = LazyLock::new(|| Llvm::find().unwrap());

/// Declares `KERNEL`, `THREAD`, `TEAM` and `SHARED` for kernels in C.
const PRELUDE: &str = include_str!("prelude.h");

/// Runs clang on C source, and returns the folder that holds the result and the result's path.
pub fn clang<'a>(source: &str, flags: impl IntoIterator<Item = &'a str>) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let (input, result) = (folder.path().join("kernel.c"), folder.path().join("kernel"));
    std::fs::write(&input, format!("{PRELUDE}#line 1\n{source}")).unwrap();
    let mut command = LLVM.command("clang").unwrap();
    output(command.arg(input).arg("-o").arg(&result).args(flags)).unwrap();
    (folder, result)
}

/// A simulated device with one image.
pub struct Gpu {
    pub device: Device,
    pub image: Arc<Image>,
    file: Vec<u8>,
    /// What `llvm-objdump` makes of the image.
    pub listing: String,
}

impl Gpu {
    /// Compiles C for `target`, which is a processor and then clang's flags, and checks the decoder
    /// on the result.
    pub fn compile(target: &str, source: &str) -> Self {
        Self::compile_with(target, &[], source)
    }

    /// With further flags, which may hold spaces.
    pub fn compile_with(target: &str, flags: &[&str], source: &str) -> Self {
        let gpu = Self::build(target, flags, source);
        if let Err(error) = check_listing(gpu.device.config().processor, &gpu.listing) {
            panic!("{target}: {error}");
        }
        gpu
    }

    /// For code that the simulator is to refuse.
    pub fn compile_unchecked(target: &str, source: &str) -> Self {
        Self::build(target, &[], source)
    }

    fn build(target: &str, extra: &[&str], source: &str) -> Self {
        let mut words = target.split(' ');
        let processor = Processor::from_name(words.next().unwrap()).unwrap();
        let cpu = format!("-mcpu={processor}");
        let flags = ["--target=amdgcn-amd-amdhsa", &cpu, "-nogpulib", "-nostdlib", "-O2"];
        let (_folder, path) =
            clang(source, flags.into_iter().chain(words).chain(extra.iter().copied()));
        let device = Device::new(Memory::discrete(), Config::new(processor)).unwrap();
        let file = std::fs::read(&path).unwrap();
        let image = device.load(&file).unwrap();
        Self {
            device,
            image,
            file,
            listing: disassemble(&path, target.contains("-mwavefrontsize64")),
        }
    }

    /// The same image on a device that is set up otherwise.
    pub fn with(self, change: impl FnOnce(Config) -> Config) -> Self {
        let device = Device::new(Memory::discrete(), change(*self.device.config())).unwrap();
        Self { image: device.load(&self.file).unwrap(), device, ..self }
    }

    /// Copies values to new device memory.
    pub fn upload(&self, values: &[u64]) -> u64 {
        let bytes: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let address = self.device.memory().allocate_device(bytes.len() as u64).unwrap();
        self.device.memory().write(address, &bytes).unwrap();
        address
    }

    pub fn download(&self, address: u64, count: usize) -> Vec<u64> {
        let mut bytes = vec![0; 8 * count];
        self.device.memory().read(address, &mut bytes).unwrap();
        words(&bytes)
    }

    /// Writes a packet, with 1 KiB of stack beyond the fixed frame if the kernel's stack is
    /// dynamic.
    pub fn packet(&self, kernel: &str, teams: u32, threads: u32, arguments: &[u64]) -> u64 {
        let object = self.image.symbol(&format!("{kernel}.kd")).unwrap().address;
        let mut descriptor = [0; KernelDescriptor::SIZE];
        self.device.memory().read(object, &mut descriptor).unwrap();
        let descriptor = KernelDescriptor::from_bytes(&descriptor);
        let stack = descriptor.private_segment_fixed_size
            + 1024 * u32::from(descriptor.properties.uses_dynamic_stack());
        let pair = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        let arguments = self.upload(&[arguments, &[0; 32]].concat());
        let segments = pair(stack, descriptor.group_segment_fixed_size);
        self.upload(&[
            pair(0, 1 << 16 | threads),
            pair(1, teams * threads),
            pair(1, 1),
            segments,
            object,
            arguments,
            0,
            0,
        ])
    }

    pub fn run(
        &self,
        kernel: &str,
        teams: u32,
        threads: u32,
        arguments: &[u64],
    ) -> Result<Report, Fault> {
        let packet = self.packet(kernel, teams, threads, arguments);
        self.device.dispatch(&Dispatch { packet, ..Dispatch::default() })
    }
}

fn disassemble(path: &Path, wave64: bool) -> String {
    let mut command = LLVM.command("llvm-objdump").unwrap();
    output(
        command.arg("--disassemble").args(wave64.then_some("--mattr=+wavefrontsize64")).arg(path),
    )
    .unwrap()
}

pub fn words(bytes: &[u8]) -> Vec<u64> {
    bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
}

/// A seeded generator: xorshift64*.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1)
    }

    pub fn bits(&mut self) -> u64 {
        self.0 ^= self.0 >> 12;
        self.0 ^= self.0 << 25;
        self.0 ^= self.0 >> 27;
        self.0.wrapping_mul(0x2545_f491_4f6c_dd1d)
    }

    pub fn below(&mut self, limit: u64) -> u64 {
        (self.bits() >> 16) % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u64) as usize]
    }
}
