//! Compiles every function that the runtime exports for `$GCNRT_ARCH`, and has cargo put the code
//! object in this crate's archive, which is the file that cargo-binutils shows.

use std::env;
use std::error::Error;
use std::path::PathBuf;

use toolchain::process::{output, run};
use toolchain::workspace::{ARCHIVE_MEMBERS, RUNTIME_FILE};
use toolchain::{DeviceLink, Workspace, default_target};

fn main() -> Result<(), Box<dyn Error>> {
    let workspace = Workspace::here();
    println!("cargo::rerun-if-env-changed=GCNRT_ARCH");
    for name in ARCHIVE_MEMBERS.concat().into_iter().chain(["abi", "device-libs/libc/text"]) {
        println!("cargo::rerun-if-changed={}", workspace.root.join(name).join("src").display());
    }
    let target = match env::var("GCNRT_ARCH") {
        Ok(name) if !name.is_empty() => name.parse().map_err(|why| format!("GCNRT_ARCH: {why}"))?,
        _ => default_target(),
    };

    let driver = workspace.driver()?;
    let mut nm = driver.llvm.command("llvm-nm")?;
    nm.args(["--defined-only", "--extern-only"]).arg(driver.runtime_dir.join(RUNTIME_FILE));
    let symbols = output(&mut nm)?;
    let functions = symbols.lines().filter_map(|line| match Vec::from_iter(line.split(' '))[..] {
        [_, "T", name] | [_, "W", name] if !name.starts_with("__omp_rtl_") => Some(name),
        _ => None,
    });
    let inputs = &[driver.llvm.assemble(&kernel_that_may_call(&Vec::from_iter(functions)))?];

    let dir = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    let image = dir.join("device-rtl.hsaco");
    driver.link_code_object(&DeviceLink {
        inputs,
        target,
        wave64: false,
        level: 3,
        output: &image,
    })?;
    run(driver.llvm.command("llvm-ar")?.arg("rcsD").arg(dir.join("libimage.a")).arg(image))?;
    println!("cargo::rustc-link-search=native={}", dir.display());
    println!("cargo::rustc-link-lib=static=image");
    Ok(())
}

/// A function that no kernel can reach is dropped, or gets a trap in place of each access to LDS.
fn kernel_that_may_call(functions: &[&str]) -> String {
    let declarations =
        String::from_iter(functions.iter().map(|name| format!("declare void @{name}()\n")));
    let table = Vec::from_iter(functions.iter().map(|name| format!("ptr @{name}"))).join(", ");
    format!(
        "{declarations}\
         @every_function = protected addrspace(1) global [{} x ptr] [{table}]\n\
         define protected amdgpu_kernel void @call_any(ptr %function) {{\n\
           call void %function()\n\
           ret void\n\
         }}\n",
        functions.len()
    )
}
