//! Compiles the C++ files against the headers of the LLVM that will load the plugin.

use std::env;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

const SOURCES: [&str; 3] = ["src/ir/bridge.cpp", "src/ir/notes.cpp", "src/ir/source.cpp"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed=GCNRT_LLVM");
    SOURCES.iter().for_each(|file| println!("cargo::rerun-if-changed={file}"));
    let config = match env::var_os("GCNRT_LLVM").filter(|prefix| !prefix.is_empty()) {
        Some(prefix) => Path::new(&prefix).join("bin/llvm-config"),
        None => "llvm-config-22".into(),
    };
    let ask = |question| -> Result<String, Box<dyn Error>> {
        let answer = Command::new(&config).arg(question).output();
        let answer = answer.map_err(|why| format!("cannot run {}: {why}", config.display()))?;
        Ok(String::from_utf8(answer.stdout)?.trim_end_matches('\n').to_owned())
    };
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
