//! LLVM 19's device runtime, from Debian's package, as a `libompdevice.a` to compare with.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use gcnrt_abi::processor::Processor;
use toolchain::process::run;
use toolchain::workspace::RUNTIME_FILE;
use toolchain::{At, Llvm, Workspace, cache};

use crate::gcnrt::target_dir;
use crate::setup;

/// It conflicts with LLVM 22's packages, so it is unpacked and not installed.
const PACKAGE: &str = "libomp-19-dev";

/// Builds the archive for one processor, with `benches/peer/adapter.ll` linked in.
pub fn archive(workspace: &Workspace, processor: &Processor) -> Result<PathBuf> {
    let llvm = Llvm::find()?;
    let bitcode =
        unpacked()?.join(format!("usr/lib/llvm-19/lib/libomptarget-amdgpu-{processor}.bc"));
    anyhow::ensure!(bitcode.is_file(), "LLVM 19 has no runtime for {processor}");
    let dir = target_dir(workspace).join("bench/peer").join(processor.name);
    let _lock = cache::lock(&dir)?;
    let (member, archive) = (dir.join("peer.bc"), dir.join(RUNTIME_FILE));
    let mut link = llvm.command("llvm-link")?;
    link.arg("--suppress-warnings")
        .arg(bitcode)
        .arg(workspace.root.join("benches/peer/adapter.ll"));
    run(link.arg("-o").arg(&member))?;
    run(llvm.command("llvm-ar")?.arg("rcsD").arg(&archive).arg(&member))?;
    Ok(archive)
}

fn unpacked() -> Result<PathBuf> {
    let dir = cache::dir()?.join(PACKAGE);
    let _lock = cache::lock(&dir)?;
    let root = dir.join("root");
    if !root.is_dir() {
        eprintln!("downloading Debian's {PACKAGE} into {}", dir.display());
        let download =
            || run(Command::new("apt-get").args(["download", PACKAGE]).current_dir(&dir));
        if download().is_err() {
            setup::update_package_lists()?;
            download()?;
        }
        let partial = dir.join("partial");
        run(Command::new("dpkg-deb").arg("--extract").arg(package_file(&dir)?).arg(&partial))?;
        fs::rename(partial, &root).at(&root)?;
    }
    Ok(root)
}

fn package_file(dir: &Path) -> Result<PathBuf> {
    let mut files = fs::read_dir(dir).at(dir)?.flatten().map(|entry| entry.path());
    files.find(|path| path.extension() == Some("deb".as_ref())).context("apt-get left no package")
}
