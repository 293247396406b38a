//! clang and flang with OpenMP offload and this runtime wired in.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

use gcnrt_abi::hostcall::HEAP_LIMIT_SYMBOL;
use gcnrt_abi::processor::TargetId;

use crate::adapt::Adapted;
use crate::arguments::{Request, WAVE64, lacks_openmp};
use crate::errata::{self, LEAVE_GENERIC_KERNELS, ONE_COMPUTE_UNIT, SOUND_CODE_GENERATOR};
use crate::process::{output, run};
use crate::rocr::Rocr;
use crate::workspace::FLANG_PLUGIN_FILE;
use crate::{Llvm, Result, TRIPLE, host_runtime, probe, rocm};

/// The processor to compile for and to simulate when nothing else decides.
pub fn default_target() -> TargetId {
    "gfx90a".parse().expect("the processor table has gfx90a")
}

/// Makes the link-time code generator use 64 lanes. The runtime's functions name no wave size, so
/// without this those that are not inlined would be compiled for the processor's default.
pub const LINK_WAVE64: &str = "-plugin-opt=-mattr=+wavefrontsize64";

/// For the functions that name no features, such as the runtime's. A pass does the same for the others.
const WHOLE_REGISTERS: &str = "-plugin-opt=-mattr=-real-true16";

/// Makes clang say where each instruction comes from even without `-g`, and write none of that to the
/// object. The passes need it to name lines, and to pair the device's code with the host's. Naming a
/// format for optimisation records has that effect and no other.
pub const TRACK_LINES: [&str; 4] = ["-Xclang", "-opt-record-format", "-Xclang", "yaml"];

/// The passes know a kernel's parameters, and the parts of a loop, by their names in the IR.
const KEEP_NAMES: &str = "-fno-discard-value-names";

/// GNU ld reads all of the libLLVM that libomptarget needs, which doubles a small program's build.
const QUICK_LINKER: &str = "-fuse-ld=lld";

/// `simd` seldom gives vector code on a device or in the host's copy of a region, and clang would say so for each.
/// `-Wpass-failed` brings the warning back.
const QUIET_SIMD: &str = "-Wno-pass-failed";

/// Takes from the device's code what an earlier flag has asked for on the host's behalf.
const HOST_ONLY: [&str; 4] =
    ["-Xarch_device", "-fcf-protection=none", "-Xarch_device", "-fno-sanitize=all"];

/// ROCm 6.0 and 6.1 load no later code object. A flag of the user's comes after this one, and so overrides it.
const VERSION_5: &str = "-mcode-object-version=5";

fn needs_version_5() -> bool {
    Rocr::installed().is_some_and(|rocr| rocr.needs_version_5())
}

/// A source language, which decides the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    /// clang.
    C,
    /// clang++.
    Cxx,
    /// flang.
    Fortran,
}

impl Language {
    /// The name of its [tool](Llvm::tool).
    pub fn compiler(self) -> &'static str {
        match self {
            Self::C => "clang",
            Self::Cxx => "clang++",
            Self::Fortran => "flang",
        }
    }
}

/// The compilers, and the files that they must be told about.
#[derive(Clone, Debug)]
pub struct Driver {
    /// The compilers, and their passes.
    pub llvm: Llvm,
    /// The folder of `libompdevice.a`.
    pub runtime_dir: PathBuf,
    /// The folder of `gcnrt.h`.
    pub include_dir: PathBuf,
    /// Bitcode to link into each image ahead of the runtime.
    pub device_objects: Vec<PathBuf>,
}

impl Driver {
    /// Makes the images that this driver links stop growing their heap at `bytes`.
    pub fn limit_heap(&mut self, bytes: u64) -> Result<()> {
        let ir = format!("@{HEAP_LIMIT_SYMBOL} = protected addrspace(1) global i64 {bytes}");
        self.device_objects.push(self.llvm.assemble(&ir)?);
        Ok(())
    }

    /// The flags for compiling. Those that `request` already holds are not among them.
    pub fn compile_flags(&self, language: Language, request: &Request) -> Result<Vec<OsString>> {
        let mut flags = self.offload_flags(request)?;
        let (path, load) =
            (self.llvm.plugin_to_load()?, |path: &Path| joined("-fpass-plugin=", path));
        let plugin = path.as_deref().map(load);
        if language == Language::Fortran {
            flags.extend(self.leave_generic_kernels());
            flags.extend(self.fortran_header_folder()?.map(|dir| joined("-I", &dir)));
            flags.extend(plugin);
            flags.extend(path.map(|path| load(&path.with_file_name(FLANG_PLUGIN_FILE))));
        } else {
            // An assembler file has no use for these.
            flags.push("--start-no-unused-arguments".into());
            flags.push(joined("-isystem", &self.include_dir));
            flags.push(QUIET_SIMD.into());
            flags.extend(HOST_ONLY.map(OsString::from));
            flags.extend(plugin.iter().flat_map(|_| TRACK_LINES.map(OsString::from)));
            flags.extend(plugin.iter().map(|_| KEEP_NAMES.into()));
            flags.extend(plugin);
            flags.extend(self.work_round(&errata::BARRIER_FENCES, &ONE_COMPUTE_UNIT));
            if request.wave64 {
                flags.extend(["-Xarch_device".into(), WAVE64.into()]);
            }
            flags.push("--end-no-unused-arguments".into());
        }
        Ok(flags)
    }

    /// The flags for linking. Those that `request` already holds are not among them.
    pub fn link_flags(&self, request: &Request) -> Result<Vec<OsString>> {
        Ok([self.offload_flags(request)?, self.link_only_flags(request)?].concat())
    }

    /// The flags for compiling and linking in one command.
    pub fn flags(&self, language: Language, request: &Request) -> Result<Vec<OsString>> {
        let own =
            if language == Language::Fortran { self.fortran_link_flags()? } else { Vec::new() };
        Ok([self.compile_flags(language, request)?, self.link_only_flags(request)?, own].concat())
    }

    /// The compiler's command for `args`, which are its own arguments.
    pub fn command(&self, language: Language, args: &[OsString]) -> Result<Command> {
        let args = Adapted::new(language, args).args;
        let request = Request::read(&args);
        let mut command = self.llvm.command(language.compiler())?;
        command.args(match request.linked_file {
            _ if lacks_openmp(&args) => Vec::new(),
            Some(_) => self.flags(language, &request)?,
            None => self.compile_flags(language, &request)?,
        });
        if language != Language::Fortran && !lacks_openmp(&args) && probe::is_probe(&args) {
            command.args(probe::NO_BUILTINS);
        }
        command.args(args);
        Ok(command)
    }

    /// Links device bitcode with the runtime and the math library into a code object.
    pub fn link_code_object(&self, link: &DeviceLink) -> Result<()> {
        let mut clang = self.llvm.command("clang")?;
        clang.arg(format!("--target={TRIPLE}")).arg(format!("-mcpu={}", link.target));
        clang.args(["-flto", "-nostdlib"]).arg(format!("-O{}", link.level));
        // Rust's bitcode names no version, so the code generator must be told.
        clang.args(needs_version_5().then_some("-Wl,-plugin-opt=-amdhsa-code-object-version=5"));
        let inputs = link.inputs.iter().map(OsString::from);
        for word in inputs.chain(self.device_linker_words(link.wave64, link.level == 0)?) {
            clang.arg("-Xlinker").arg(word);
        }
        // Only what the inputs need is taken from between these.
        clang.args(["-Xlinker", "--start-lib"]);
        for library in rocm::math_libraries(link.target.processor, link.wave64)? {
            clang.arg("-Xlinker").arg(library);
        }
        clang.args(["-Xlinker", "--end-lib", "-lompdevice"]).arg(joined("-L", &self.runtime_dir));
        run(clang.arg("-o").arg(link.output))
    }

    /// Copies bitcode with the math functions that it calls, which a program's own link lacks.
    /// They are those for gfx900, whose instructions every later processor has.
    pub fn bundle_math(&self, bitcode: &Path, output: &Path) -> Result<()> {
        let oldest: TargetId = "gfx900".parse().expect("the processor table has gfx900");
        let mut link = self.llvm.command("llvm-link")?;
        link.args(["--only-needed", "--internalize", "--suppress-warnings"]).arg(bitcode);
        run(link.args(rocm::math_libraries(oldest.processor, false)?).arg("-o").arg(output))
    }

    /// The processor of this machine's first GPU, or else [`default_target`].
    pub fn native_target(&self) -> Result<TargetId> {
        let mut listing = String::new();
        if Path::new("/dev/kfd").exists() {
            // The tool fails when the driver is loaded but has no GPU.
            listing = output(&mut self.llvm.command("amdgpu-arch")?).unwrap_or_default();
        }
        Ok(listing.lines().find_map(|name| name.parse().ok()).unwrap_or_else(default_target))
    }

    /// A folder with only `omp_lib.h`, which flang does not find by itself. Its own folder will not do: flang would take
    /// the modules there for a user's, and `ieee_arithmetic` would not link.
    fn fortran_header_folder(&self) -> Result<Option<PathBuf>> {
        const HEADER: &str = "omp_lib.h";
        let Ok(text) = std::fs::read(self.llvm.prefix().join("include/flang").join(HEADER)) else {
            return Ok(None);
        };
        let dir = crate::cache::dir()?.join(format!("fortran-{}", crate::cache::digest(&text)));
        crate::cache::hold(&dir.join(HEADER), &text)?;
        Ok(Some(dir))
    }

    fn offload_flags(&self, request: &Request) -> Result<Vec<OsString>> {
        let libraries = joined("--rocm-device-lib-path=", &rocm::device_libraries()?);
        let mut flags = vec!["-fopenmp".into(), libraries];
        flags.extend(needs_version_5().then(|| VERSION_5.into()));
        // Without a processor, target regions would be compiled for the host alone, in silence.
        if !request.names_processor {
            flags.push(format!("--offload-arch={}", self.native_target()?).into());
        }
        Ok(flags)
    }

    /// What flang needs, when compiling and when linking, if the pass that reshapes its kernels is off.
    pub fn leave_generic_kernels(&self) -> Vec<OsString> {
        let disabled = self.llvm.disabled();
        match disabled.is_whole_plugin() || disabled.contains(&errata::FLANG_SEQUENTIAL_PART) {
            true => self.work_round(&errata::FLANG_GENERIC_KERNELS, &LEAVE_GENERIC_KERNELS),
            false => Vec::new(),
        }
    }

    /// `flags`, unless the mend for `erratum` is switched off.
    fn work_round(&self, erratum: &errata::Erratum, flags: &[&str]) -> Vec<OsString> {
        let is_on = !self.llvm.disabled().contains(erratum);
        flags.iter().filter(|_| is_on).map(OsString::from).collect()
    }

    /// What lld needs for any image, ahead of the runtime.
    fn device_linker_words(&self, wave64: bool, unoptimised: bool) -> Result<Vec<OsString>> {
        let mut words = Vec::from_iter(self.device_objects.iter().map(OsString::from));
        // The runtime reads those of these that it has a work-round for.
        for name in self.llvm.disabled().names() {
            let switch = format!("@__gcnrt_works_round.{name} = hidden addrspace(1) constant i8 0");
            words.push(self.llvm.assemble(&switch)?.into());
        }
        words.extend(self.llvm.plugin_to_load()?.map(|path| joined("--load-pass-plugin=", &path)));
        words.extend(wave64.then(|| LINK_WAVE64.into()));
        if errata::REGISTER_HALVES.versions[0] <= self.llvm.release().major {
            words.extend(self.work_round(&errata::REGISTER_HALVES, &[WHOLE_REGISTERS]));
        }
        if unoptimised {
            words.extend(self.work_round(&errata::LEVEL_0_CODEGEN, &[SOUND_CODE_GENERATOR]));
        }
        Ok(words)
    }

    fn link_only_flags(&self, request: &Request) -> Result<Vec<OsString>> {
        for (file, _) in crate::llvm::PARTS {
            self.llvm.file(file)?;
        }
        // A plain `-L` does not reach the device's link.
        let mut for_device = vec![joined("-L", &self.runtime_dir)];
        for_device.extend(self.device_linker_words(request.wave64, request.unoptimised)?);
        let mut flags: Vec<_> =
            for_device.into_iter().flat_map(|flag| ["-Xoffload-linker".into(), flag]).collect();
        flags.extend(self.host_mend_flags());
        // The host's version of a region needs it for the same atomic operations as the device's.
        flags.push("-Wl,--push-state,--as-needed,-latomic,--pop-state".into());
        // Most programs also work with an older libomp, so its absence is left to `gcnrt doctor`.
        let mut libraries = Vec::from_iter(host_runtime::folder(&self.llvm).ok());
        libraries.push(self.llvm.prefix().join("lib"));
        libraries.dedup();
        // `-Wl,` would cut a path at its commas.
        flags.extend(libraries.iter().flat_map(|dir| ["-Xlinker".into(), joined("-rpath=", dir)]));
        flags.push(QUICK_LINKER.into());
        Ok(flags)
    }
}

/// What [`Driver::link_code_object`] makes, and from what.
#[derive(Clone, Debug)]
pub struct DeviceLink<'a> {
    /// Bitcode files.
    pub inputs: &'a [PathBuf],
    /// The processor.
    pub target: TargetId,
    /// Whether waves have 64 lanes on a processor that also offers 32.
    pub wave64: bool,
    /// The optimisation level, 0 to 3.
    pub level: u8,
    /// The code object to write.
    pub output: &'a Path,
}

fn joined(option: &str, path: &Path) -> OsString {
    [OsStr::new(option), path.as_os_str()].into_iter().collect()
}
