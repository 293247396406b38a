//! Links MLIR's C API, a thin layer over the library that flang has loaded.

#[path = "../plugin/llvm_config.rs"]
mod llvm_config;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rustc-link-search=native={}", llvm_config::ask("--libdir")?);
    println!("cargo::rustc-link-lib=static:-bundle=MLIRCAPIIR");
    Ok(())
}
