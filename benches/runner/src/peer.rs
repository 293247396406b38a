//! The peer: stock clang with LLVM's own device runtime, and nothing of gcnrt's.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use toolchain::process::run;
use toolchain::workspace::RUNTIME_FILE;
use toolchain::{At, LLVM_MAJOR, Llvm, TRIPLE, cache, host_runtime, rocm};

use super::peer_sources::{self, RUNTIME};

/// What LLVM's own build passes, to make one bitcode file for every processor.
const RUNTIME_FLAGS: &str = "-O3 -DNDEBUG -flto -fvisibility=hidden -nogpulib -nostdlibinc \
    -fno-rtti -fno-exceptions -fconvergent-functions -mllvm -vectorize-slp=false \
    -Xclang -mcode-object-version=none -DSHARED_SCRATCHPAD_SIZE=512 -r -nostdlib -Wl,--lto-emit-llvm";

pub struct Peer {
    llvm: Llvm,
    runtime_dir: PathBuf,
    /// Changes with the compiler and with the runtime.
    pub digest: String,
}

impl Peer {
    /// Fetches and builds the runtime, unless it is in the cache.
    pub fn get() -> Result<Self> {
        let llvm = Llvm::find()?;
        let dir = cache::dir()?.join(format!("llvm-device-runtime-{LLVM_MAJOR}"));
        let _lock = cache::lock(&dir)?;
        let (sources, archive) = (peer_sources::unpacked(&dir)?, dir.join(RUNTIME_FILE));
        cache::refresh(&archive, (llvm.version(), RUNTIME_FLAGS), |archive| {
            build_runtime(&llvm, &sources, archive)
        })?;
        let digest = cache::digest((llvm.version(), fs::read(&archive).at(&archive)?));
        Ok(Self { llvm, runtime_dir: dir, digest })
    }

    pub fn archive(&self) -> PathBuf {
        self.runtime_dir.join(RUNTIME_FILE)
    }

    /// clang, told only where the runtime, the math library and the host's libraries are.
    pub fn clang(&self) -> Result<Command> {
        let mut clang = self.llvm.command("clang")?;
        clang.arg("-fopenmp");
        clang.arg(format!("--rocm-device-lib-path={}", rocm::device_libraries()?.display()));
        clang.arg("-Xoffload-linker").arg(format!("-L{}", self.runtime_dir.display()));
        let host = host_runtime::folder(&self.llvm).ok();
        for dir in host.into_iter().chain([self.llvm.prefix().join("lib")]) {
            clang.arg(format!("-Wl,-rpath,{}", dir.display()));
        }
        Ok(clang)
    }
}

fn build_runtime(llvm: &Llvm, sources: &Path, archive: &Path) -> toolchain::Result<()> {
    eprintln!("building LLVM {LLVM_MAJOR}'s device runtime");
    let (runtime, bitcode) = (sources.join(RUNTIME), archive.with_file_name("runtime.bc"));
    let dir = runtime.join("src");
    let mut files: Vec<_> =
        fs::read_dir(&dir).at(&dir)?.flatten().map(|entry| entry.path()).collect();
    files.retain(|path| path.extension() == Some("cpp".as_ref()));
    files.sort();

    let mut clang = llvm.command("clang++")?;
    clang.arg(format!("--target={TRIPLE}")).args(RUNTIME_FLAGS.split_whitespace());
    for headers in [runtime.join("include"), sources.join("offload/include"), sources.join("libc")]
    {
        clang.arg("-I").arg(headers);
    }
    run(clang.args(files).arg("-o").arg(&bitcode))?;
    run(llvm.command("llvm-ar")?.arg("rcsD").arg(archive).arg(bitcode))
}
