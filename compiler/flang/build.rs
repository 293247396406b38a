//! Links MLIR's C API, a thin layer over the library that flang has loaded.

use std::env;
use std::error::Error;
use std::path::Path;
use std::process::Command;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=GCNRT_LLVM");
    let config = match env::var_os("GCNRT_LLVM").filter(|prefix| !prefix.is_empty()) {
        Some(prefix) => Path::new(&prefix).join("bin/llvm-config"),
        None => "llvm-config-22".into(),
    };
    let answer = Command::new(&config).arg("--libdir").output();
    let answer = answer.map_err(|why| format!("cannot run {}: {why}", config.display()))?;
    println!("cargo::rustc-link-search=native={}", String::from_utf8(answer.stdout)?.trim_end());
    println!("cargo::rustc-link-lib=static:-bundle=MLIRCAPIIR");
    Ok(())
}
