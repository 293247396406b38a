//! Tells the crate the release of the LLVM that will load the plugins.

mod llvm_config;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let version = llvm_config::ask("--version")?;
    println!("cargo::rustc-env=LLVM_MAJOR={}", version.split('.').next().unwrap_or_default());
    Ok(())
}
