//! `cargo xtask dist`: an archive that needs neither the checkout nor cargo.

use std::fs;
use std::process::Command;

use anyhow::Result;
use harness::gcnrt::{Gcnrt, target_dir};
use toolchain::process::{output, run};
use toolchain::{At, Workspace};

pub fn pack(workspace: &Workspace) -> Result<()> {
    let gcnrt = Gcnrt::build(workspace, true)?;
    let name = format!("gcnrt-{}-{}-linux", env!("CARGO_PKG_VERSION"), std::env::consts::ARCH);
    let dir = target_dir(workspace).join("dist");
    let prefix = dir.join(&name);
    if prefix.exists() {
        fs::remove_dir_all(&prefix).at(&prefix)?;
    }
    let place = |folder: &str| {
        let folder = prefix.join(folder);
        fs::create_dir_all(&folder).at(&folder).map(|()| folder)
    };
    let source = |path: &str| workspace.root.join(path);
    for (file, folder) in [
        (gcnrt.0.clone(), "bin"),
        (gcnrt.0.with_file_name("gcnrt-clang"), "bin"),
        (gcnrt.0.with_file_name("gcnrt-flang"), "bin"),
        // Not in `lib` itself, where they could hide LLVM's runtime and ROCm's from other programs.
        (workspace.build_fortran_host()?, "lib/gcnrt"),
        (workspace.build_host_mends()?, "lib/gcnrt"),
        (workspace.runtime()?, "lib/gcnrt"),
        (workspace.plugin()?, "lib/gcnrt"),
        (workspace.plugin()?.with_file_name(toolchain::workspace::FLANG_PLUGIN_FILE), "lib/gcnrt"),
        (workspace.simulator()?, "lib/gcnrt/simulator"),
        (workspace.build_kernel_driver()?, "lib/gcnrt/driver"),
        (source("cli/cmake/gcnrt-common.cmake"), "lib/cmake/gcnrt"),
        (source("cli/cmake/gcnrt-config.cmake"), "lib/cmake/gcnrt"),
        (source("cli/cmake/gcnrt-toolchain.cmake"), "lib/cmake/gcnrt"),
        (source("device-rtl/include/gcnrt.h"), "include"),
        (source("LICENSE-APACHE"), "share/doc/gcnrt"),
        (source("LICENSE-MIT"), "share/doc/gcnrt"),
    ] {
        fs::copy(&file, place(folder)?.join(file.file_name().unwrap_or_default())).at(&file)?;
    }
    let cxx = prefix.join("bin/gcnrt-clang++");
    std::os::unix::fs::symlink("gcnrt-clang", &cxx).at(&cxx)?;
    let completions = place("share/bash-completion/completions")?.join("gcnrt");
    fs::write(&completions, output(gcnrt.command("completions").arg("bash"))?).at(&completions)?;

    let archive = dir.join(format!("{name}.tar.gz"));
    let mut tar = Command::new("tar");
    tar.args(["--create", "--gzip", "--sort=name", "--owner=0", "--group=0", "--file"]);
    run(tar.arg(&archive).arg("--directory").arg(&dir).arg(name))?;
    println!("{}", archive.display());
    Ok(())
}
