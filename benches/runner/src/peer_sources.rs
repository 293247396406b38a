//! The sources of LLVM's device runtime, from Debian's source package.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use harness::setup;
use toolchain::process::{output, run};
use toolchain::{At, LLVM_MAJOR};

/// Debian 12's archive lacks the tarball, and this release has the same one.
const SUITE: &str = "trixie";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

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

/// Uses a list of sources and an index of its own, so the system's stay as they are.
fn download_tarball(dir: &Path) -> Result<PathBuf> {
    let package = format!("llvm-toolchain-{LLVM_MAJOR}");
    eprintln!("downloading Debian's source package {package} (200 MB) into {}", dir.display());
    let (list, index) = (dir.join("sources.list"), dir.join("lists"));
    fs::create_dir_all(index.join("partial")).at(&index)?;
    let entry = format!("deb-src [signed-by={KEYRING}] {} {SUITE} main\n", mirror()?);
    fs::write(&list, entry).at(&list)?;

    let apt_get = |args: &[&str]| {
        let mut command = Command::new("apt-get");
        for (name, path) in [
            ("Etc::SourceList", list.as_path()),
            ("Etc::SourceParts", Path::new("-")),
            ("State::Lists", &index),
            ("Cache", dir),
        ] {
            command.arg("-o").arg(format!("Dir::{name}={}", path.display()));
        }
        run(command.arg("-qq").args(args).current_dir(dir).stdout(std::io::stderr()))
    };
    apt_get(&["update"])?;
    apt_get(&["source", "--download-only", "--tar-only", &package])?;

    let mut files = fs::read_dir(dir).at(dir)?.flatten().map(|entry| entry.path());
    files
        .find(|path| path.to_string_lossy().ends_with(".orig.tar.xz"))
        .context("apt-get left no tarball")
}

/// The address from which this machine gets Debian's packages.
fn mirror() -> Result<String> {
    let find = || -> Result<Option<String>> {
        let query = ["indextargets", "--format", "$(REPO_URI)", "Label: Debian"];
        Ok(output(Command::new("apt-get").args(query))?.lines().next().map(String::from))
    };
    if let Some(address) = find()? {
        return Ok(address);
    }
    setup::update_package_lists()?;
    find()?.context("`apt-get indextargets` names no mirror of Debian")
}
