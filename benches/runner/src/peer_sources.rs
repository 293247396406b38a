//! The sources of LLVM's device runtime, from Debian's source package.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use harness::apt::PrivateApt;
use toolchain::process::run;
use toolchain::{At, LLVM_MAJOR};

/// Debian 12's archive lacks the tarball, and this release has the same one.
const SUITE: &str = "trixie";

pub const RUNTIME: &str = "openmp/device";
/// The runtime, and the headers that it shares with the host.
const FOLDERS: [&str; 3] = [RUNTIME, "offload/include", "libc/shared"];

/// The root of a partial LLVM tree in `dir`, whose lock the caller holds.
pub fn unpacked(dir: &Path) -> Result<PathBuf> {
    let root = dir.join("source");
    if root.is_dir() {
        return Ok(root);
    }
    let download = dir.join("download");
    let tarball = download_tarball(&download).context("cannot fetch LLVM's sources")?;
    let partial = download.join("source");
    fs::create_dir_all(&partial).at(&partial)?;
    let mut tar = Command::new("tar");
    tar.arg("--extract").arg("--file").arg(tarball).arg("--directory").arg(&partial);
    tar.args(["--strip-components=1", "--wildcards", "--no-wildcards-match-slash"]);
    run(tar.args(FOLDERS.map(|folder| format!("*/{folder}"))))?;
    fs::rename(partial, &root).at(&root)?;
    fs::remove_dir_all(&download).at(&download)?;
    Ok(root)
}

fn download_tarball(dir: &Path) -> Result<PathBuf> {
    let package = format!("llvm-toolchain-{LLVM_MAJOR}");
    eprintln!("downloading Debian's source package {package} (200 MB) into {}", dir.display());
    PrivateApt::new(dir, "deb-src", SUITE)?.get(&[
        "source",
        "--download-only",
        "--tar-only",
        &package,
    ])?;

    let mut files = fs::read_dir(dir).at(dir)?.flatten().map(|entry| entry.path());
    files
        .find(|path| path.to_string_lossy().ends_with(".orig.tar.xz"))
        .context("apt-get left no tarball")
}
