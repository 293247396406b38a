//! Compiles `kernels/` for this machine's GPU, or for the processors that `GCNRT_ARCH` lists.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=kernels");
    println!("cargo::rerun-if-changed=Cargo.lock");
    println!("cargo::rerun-if-env-changed=GCNRT_ARCH");

    let out_dir = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    // Every profile shares one folder, so that `core` is compiled for the device only once.
    let target_dir = out_dir.ancestors().nth(4).unwrap().join("gcnrt");

    let gcnrt = env::var_os("GCNRT").unwrap_or_else(|| "gcnrt".into());
    let mut build = Command::new(&gcnrt);
    build.args(["build", "kernels", "--output"]);
    build.arg(out_dir.join("kernels.hsaco"));
    build.arg("--target-dir").arg(target_dir);
    if let Some(processor) = env::var_os("GCNRT_ARCH").filter(|name| !name.is_empty()) {
        build.arg("--arch").arg(processor);
    }
    match build.status() {
        Ok(status) if status.success() => {}
        // cargo only shows what a build script printed if the script fails.
        Ok(_) => std::process::exit(1),
        Err(error) => println!("cargo::error=cannot run {gcnrt:?}: {error}"),
    }
}
