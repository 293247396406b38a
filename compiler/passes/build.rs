//! Compiles the C++ files against the headers of the LLVM that will load the plugin.

use std::error::Error;
use std::path::PathBuf;

use llvm_config::ask;

#[path = "../plugin/llvm_config.rs"]
mod llvm_config;

const SOURCES: [&str; 3] = ["src/ir/bridge.cpp", "src/ir/notes.cpp", "src/ir/source.cpp"];

fn main() -> Result<(), Box<dyn Error>> {
    SOURCES.iter().for_each(|file| println!("cargo::rerun-if-changed={file}"));
    cc::Build::new()
        .cpp(true)
        .compiler(PathBuf::from(ask("--bindir")?).join("clang++"))
        .std("c++17")
        .flags(["-fno-exceptions", "-fno-rtti", "-isystem", &ask("--includedir")?])
        .opt_level(1)
        .debug(false)
        .warnings_into_errors(true)
        .files(SOURCES)
        .try_compile("bridge")?;
    Ok(())
}
